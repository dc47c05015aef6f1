# Boss health bar
# One line a frame on standard input: dt, then the keys that are down.

import sys

class Boss:
    def __init__(self):
        self.hp = self.bar = 500.0
        self.invulnerable = 0.0

    def hurt(self, amount):
        if self.invulnerable <= 0:
            self.hp -= amount
            self.invulnerable = 0.6
            print("The boss roars!")

    def update(self, dt):
        self.invulnerable -= dt
        self.hp = min(500.0, self.hp + 5 * dt)
        self.bar += (self.hp - self.bar) / 20

boss = Boss()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if "hit" in keys:
        boss.hurt(140)
    boss.update(dt)
    print(f"hp={boss.hp:.1f} bar={boss.bar:.1f}")
