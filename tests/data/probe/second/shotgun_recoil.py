# Shotgun recoil
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

WALK, RECOIL = 140.0, 24000.0

class Gunner:
    def __init__(self):
        self.x, self.kick = 300.0, 0.0
        self.reload, self.shells = 0.0, 6

    def update(self, dt, keys):
        self.reload = max(0.0, self.reload - dt)
        if "fire" in keys and self.reload == 0 and self.shells:
            self.kick -= RECOIL * dt
            self.reload = 0.8
            self.shells -= 1
            print("BANG")
        walk = (("d" in keys) - ("a" in keys)) * WALK
        self.x += (walk + self.kick) * dt
        self.kick *= math.exp(-3.0 * dt)

g = Gunner()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    g.update(dt, keys)
    print(f"x: {g.x:.2f} | shells: {g.shells}")
