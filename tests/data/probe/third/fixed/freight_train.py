# Freight train
# One line a frame on standard input: dt, then the keys that are down.

import sys

TRACTION, BRAKES = 6.0, 12.0
LINE_SPEED = 30.0

class Train:
    def __init__(self):
        self.position, self.speed = 0.0, 0.0

    def update(self, dt, keys):
        accel = 0.0
        if "power" in keys:
            accel += TRACTION
        if "brake" in keys:
            accel -= BRAKES
        self.speed = self.speed + accel * dt
        self.speed = max(0.0, min(LINE_SPEED, self.speed))
        self.position += self.speed * dt

train = Train()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    train.update(dt, keys)
    print(f"position: {train.position:.2f}  speed: {train.speed:.1f}")
