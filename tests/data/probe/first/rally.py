# Rally
import math
import sys

ENGINE, DRAG, TOP = 260.0, 0.7, 300.0
TURN = 2.2

class Car:
    x = y = 0.0
    speed = 0.0
    heading = 0.0

    def update(self, dt, keys):
        if "up" in keys:
            self.speed += ENGINE * dt
        self.speed = min(TOP, self.speed - self.speed * DRAG * dt)
        steer = ("right" in keys) - ("left" in keys)
        grip = min(1.0, abs(self.speed) / 100)
        self.heading += steer * TURN * grip
        a = math.radians(self.heading)
        self.x += math.cos(a) * self.speed * dt
        self.y += math.sin(a) * self.speed * dt

car, t = Car(), 0.0
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    t += dt
    car.update(dt, keys)
    print(f"t={t:.4f} x={car.x:.2f} y={car.y:.2f} heading={car.heading:.1f}")
