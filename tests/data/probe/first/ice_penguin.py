# Ice penguin
import sys

PUSH, SLIDE, TOP = 200, 100, 320
RINK = 2000

class Penguin:
    def __init__(self):
        self.x, self.vx = 50.0, 0

    def update(self, dt, keys):
        push = ("right" in keys) - ("left" in keys)
        if push:
            self.vx += push * PUSH * dt
        elif self.vx > 0:
            self.vx = max(0, self.vx - SLIDE * dt)
        else:
            self.vx = min(0, self.vx + SLIDE * dt)
        self.vx = max(-TOP, min(TOP, self.vx))
        self.vx = int(self.vx)
        self.x = max(0, min(RINK, self.x + self.vx * dt))

p, frame = Penguin(), 0
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    frame += 1
    p.update(dt, keys)
    print(f"frame {frame}: x={p.x:.2f} vx={p.vx:g}")
