# Laser heat
# One line a frame on standard input: dt, then the keys that are down.

import sys

HEAT_RATE, COOL_RATE, RESUME_AT = 70.0, 45.0, 20.0

class Mech:
    def __init__(self):
        self.x = self.heat = self.damage = 0.0
        self.overheated = False

    def update(self, dt, keys):
        firing = "fire" in keys and not self.overheated
        if firing:
            self.heat += HEAT_RATE * dt
            self.damage += 32 * dt
            if self.heat >= 100:
                self.heat, self.overheated = 100.0, True
                print("WARNING: overheated")
        else:
            self.heat = max(0.0, self.heat - COOL_RATE * dt)
            self.overheated = self.overheated and self.heat > RESUME_AT
        if "right" in keys:
            self.x += (40 if firing else 90) * dt

mech = Mech()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    mech.update(dt, keys)
    print(f"x={mech.x:.2f} heat={mech.heat:.0f}% damage={mech.damage:.1f}")
