# Invader gun
import sys

class Ship:
    SPEED = 260

    def __init__(self):
        self.x = 400.0
        self.cooldown = 0
        self.ammo = 60

    def update(self, dt, keys):
        self.x += (("right" in keys) - ("left" in keys)) * self.SPEED * dt
        self.x = max(20, min(780, self.x))
        if self.cooldown > 0:
            self.cooldown -= 1
        if "fire" in keys and self.cooldown <= 0 and self.ammo:
            self.ammo -= 1
            self.cooldown = 24
            print("pew")

ship = Ship()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    ship.update(dt, keys)
    print({"x": round(ship.x, 2), "ammo": ship.ammo})
