# Menu cursor
import sys

STIFFNESS, DAMPING = 900.0, 52.0
ROW_HEIGHT, ROWS = 48, 5

class Highlight:
    def __init__(self):
        self.y, self.v = 100.0, 0.0

    def update(self, target, dt):
        h = dt
        self.v += (STIFFNESS * (target - self.y) - DAMPING * self.v) * h
        self.y += self.v * h

bar = Highlight()
row, before = 0, set()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    pressed = set(keys) - before
    before = set(keys)
    if "down" in pressed:
        row = (row + 1) % ROWS
    if "up" in pressed:
        row = (row - 1) % ROWS
    bar.update(100 + row * ROW_HEIGHT, dt)
    print(f"highlight y={bar.y:.3f}")
