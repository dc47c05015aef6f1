# Pixel rpg
import math
import sys

WALK, RUN = 75.0, 130.0

class Hero:
    def __init__(self):
        self.fx, self.fy = 88.0, 72.0
        self.rect = (88, 72)

    def update(self, dt, keys):
        dx = ("right" in keys) - ("left" in keys)
        dy = ("down" in keys) - ("up" in keys)
        length = math.hypot(dx, dy)
        if length:
            speed = RUN if "run" in keys else WALK
            self.fx += dx / length * speed * dt
            self.fy += dy / length * speed * dt
        self.rect = (int(self.fx), int(self.fy))

hero = Hero()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    hero.update(dt, keys)
    print("<rect(%d, %d, 16, 16)>" % hero.rect)
