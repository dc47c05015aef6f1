# Hold to soar
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY, LIFT_OFF, RUN = 700.0, 280.0, 140.0
MAX_HOLD = 18

class Kid:
    def __init__(self):
        self.x = self.y = self.vy = 0.0
        self.hold = None
        self.pressed = False

    def update(self, dt, keys):
        self.x += RUN * dt * (("right" in keys) - ("left" in keys))
        if "jump" in keys and not self.pressed and self.y == 0:
            self.hold = 0
        self.pressed = "jump" in keys
        if self.pressed and self.hold is not None and self.hold < MAX_HOLD:
            self.vy = LIFT_OFF
            self.hold += 1
        else:
            self.hold = None
            self.vy -= GRAVITY * dt
        self.y = max(0.0, self.y + self.vy * dt)
        if self.y == 0:
            self.vy = 0.0

kid = Kid()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    kid.update(dt, keys)
    print({"x": kid.x, "y": kid.y})
