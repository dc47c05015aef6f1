# Balloon wind
import sys

class Mover:
    def __init__(self):
        self.x, self.vx, self.ax = 100.0, 0.0, 0.0
        self.mass = 2.0

    def apply_force(self, fx):
        self.ax += fx / self.mass

    def update(self, dt):
        self.vx += self.ax * dt
        self.vx -= self.vx * 0.8 * dt
        self.x += self.vx * dt

FAN = 6.0
balloon = Mover()
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    if "right" in keys:
        balloon.apply_force(FAN)
    if "left" in keys:
        balloon.apply_force(-FAN)
    balloon.update(dt)
    print(f"x={balloon.x} vx={balloon.vx}")
