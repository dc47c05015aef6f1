# Fruit basket
# One line a frame on standard input: dt, then the keys that are down.

import sys

SPEED, WIDTH = 300, 900

class Basket:
    def __init__(self):
        self.x, self.vx = 500, 0

    def update(self, dt, keys):
        self.vx = SPEED * (("right" in keys) - ("left" in keys))
        self.x = int(self.x + self.vx * dt)
        self.x = max(0, min(WIDTH, self.x))

class Apple:
    y, vy = 0.0, 30.0

    def update(self, dt):
        self.vy = min(220.0, self.vy + 120 * dt)
        self.y += self.vy * dt

basket, apple = Basket(), Apple()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    basket.update(dt, keys)
    apple.update(dt)
    print(f"basket={basket.x:.0f} apple={apple.y:.1f}")
