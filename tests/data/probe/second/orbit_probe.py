# Orbit probe
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

GM, THRUST = 2.0e6, 25.0
x, y = 200.0, 0.0
vx, vy = 0.0, 100.0

def accel(x, y):
    r3 = math.hypot(x, y) ** 3
    return -GM * x / r3, -GM * y / r3

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if "burn" in keys:
        speed = math.hypot(vx, vy)
        vx += vx / speed * THRUST * dt
        vy += vy / speed * THRUST * dt
    ax, ay = accel(x, y)
    x += vx * dt + 0.5 * ax * dt * dt
    y += vy * dt + 0.5 * ay * dt * dt
    bx, by = accel(x, y)
    vx += 0.5 * (ax + bx) * dt
    vy += 0.5 * (ay + by) * dt
    print([x, y])
