# Blink mage
# One line a frame on standard input: dt, then the keys that are down.

import sys

WALK, BLINK, COOLDOWN = 95.0, 120.0, 1.0
COST, REGEN = 35.0, 9.0

class Mage:
    def __init__(self):
        self.x, self.mana = 0.0, 100.0
        self.clock, self.ready_at = 0.0, 0.0

    def update(self, dt, keys):
        self.clock += dt
        if "right" in keys:
            self.x += WALK * dt
        if "blink" in keys and self.clock >= self.ready_at and self.mana >= COST:
            self.x += BLINK
            self.mana -= COST
            self.ready_at = self.clock + COOLDOWN
            print("* blink *")
        self.mana = min(100.0, self.mana + REGEN * dt)

mage = Mage()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    mage.update(dt, keys)
    print(f"Mage x={mage.x:.2f} mana={int(mage.mana)}")
