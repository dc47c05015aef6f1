# Farm walk
import math
import sys

SPEED = 200
WORLD = (1280, 720)

class Farmer:
    def __init__(self):
        self.x, self.y = 320, 180

    def move(self, dx, dy):
        self.x += int(dx)
        self.y += int(dy)
        self.x = min(max(self.x, 0), WORLD[0])
        self.y = min(max(self.y, 0), WORLD[1])

    def update(self, dt, keys):
        ix = ("right" in keys) - ("left" in keys)
        iy = ("down" in keys) - ("up" in keys)
        size = math.hypot(ix, iy)
        if size:
            speed = SPEED
            self.move(ix / size * speed * dt, iy / size * speed * dt)

farmer = Farmer()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    farmer.update(dt, keys)
    print((round(farmer.x), round(farmer.y)))
