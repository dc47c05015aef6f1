# Grid snake
# One line a frame on standard input: dt, then the keys that are down.

import sys

MOVE_EVERY = 0.04
TURNS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

class Snake:
    def __init__(self):
        self.head, self.dir = (5, 5), (1, 0)
        self.timer = 0.0

    def update(self, dt, keys):
        for key in keys:
            d = TURNS.get(key)
            if d and d != (-self.dir[0], -self.dir[1]):
                self.dir = d
        self.timer += dt
        while self.timer >= 0.05:
            self.timer -= 0.05
            self.head = (self.head[0] + self.dir[0], self.head[1] + self.dir[1])

snake = Snake()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    snake.update(dt, keys)
    print("col=%d row=%d" % snake.head)
