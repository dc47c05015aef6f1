# Factory belt
# One line a frame on standard input: dt, then the keys that are down.

import sys

WALK, GRAVITY, JUMP = 160.0, 1000.0, 480.0
BELT = (100.0, 900.0)
BELT_PUSH = 1.0

class Worker:
    x = y = vy = 0.0

    def update(self, dt, keys):
        self.x += (("right" in keys) - ("left" in keys)) * WALK * dt
        if self.y == 0:
            if BELT[0] < self.x < BELT[1]:
                self.x += BELT_PUSH * 60 * dt
            if "jump" in keys:
                self.vy = JUMP
        self.y += self.vy * dt
        self.vy -= GRAVITY * dt
        if self.y <= 0:
            self.y = self.vy = 0.0

w = Worker()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    w.update(dt, keys)
    print(f"x={round(w.x)} y={round(w.y)}")
