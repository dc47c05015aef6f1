# Barrel drop
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY, ROLL = 24000.0, 150.0

class Body:
    def __init__(self, x, y):
        self.x, self.y = x, y
        self.vx = self.vy = self.fx = self.fy = 0.0

    def apply_force(self, fx, fy):
        self.fx += fx
        self.fy += fy

    def update(self, dt, keys):
        self.apply_force(0, GRAVITY * dt)
        if "right" in keys:
            self.apply_force(ROLL, 0)
        self.vx += self.fx * dt
        self.vy += self.fy * dt
        self.x += self.vx * dt
        self.y += self.vy * dt
        self.fx = self.fy = 0.0
        floor = 100 if self.x < 80 else 500
        if self.y > floor:
            self.y, self.vy = floor, 0.0

barrel = Body(40.0, 100.0)
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    barrel.update(dt, keys)
    print(f"Body(x={barrel.x:.2f}, y={barrel.y:.2f})")
