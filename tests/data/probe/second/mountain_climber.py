# Mountain climber
# One line a frame on standard input: dt, then the keys that are down.

import sys

class Actor:
    """Whole-pixel movement that carries its remainder."""

    def __init__(self):
        self.pos = [8, 160]
        self.rest = [0.0, 0.0]

    def move(self, axis, amount, limit):
        self.rest[axis] += amount
        whole = round(self.rest[axis])
        self.rest[axis] -= whole
        self.pos[axis] += whole
        if self.pos[axis] > limit:
            self.pos[axis], self.rest[axis] = limit, 0.0
            return True
        return False

def approach(v, goal, step):
    return min(v + step, goal) if v < goal else max(v - step, goal)

me, vx, vy = Actor(), 0.0, 0.0
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    vx = approach(vx, 90 * (("right" in keys) - ("left" in keys)), 1000 * dt)
    if "jump" in keys and me.pos[1] == 160 and vy >= 0:
        vy = -260.0
    vy = approach(vy, 280, 500 * dt)
    if me.move(0, vx * dt, 300):
        vx = 0.0
    if me.move(1, vy * dt, 160):
        vy = 0.0
    print(f"{{X:{me.pos[0]} Y:{me.pos[1]}}}")
