# Zombie chase
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

class Zombie:
    SPEED = 0.9

    def __init__(self):
        self.x, self.y = -500.0, -120.0

    def chase(self, tx, ty, dt):
        dx, dy = tx - self.x, ty - self.y
        dist = math.hypot(dx, dy)
        if dist > 24:
            step = self.SPEED
            self.x += dx / dist * step
            self.y += dy / dist * step

px, py, zombie = 200.0, 200.0, Zombie()
print("player_x,player_y,zombie_x,zombie_y")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    px += (("d" in keys) - ("a" in keys)) * 150 * dt
    py += (("s" in keys) - ("w" in keys)) * 150 * dt
    zombie.chase(px, py, dt)
    print(f"{px:.1f},{py:.1f},{zombie.x:.1f},{zombie.y:.1f}")
