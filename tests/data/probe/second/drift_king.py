# Drift king
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

POWER, AIR, TURN = 340.0, 0.9, 2.2
x, y, vx, vy, angle = 100.0, 500.0, 0.0, 0.0, 0.0

def update(dt, keys):
    global x, y, vx, vy, angle
    angle += (("right" in keys) - ("left" in keys)) * TURN * dt
    c, s = math.cos(angle), math.sin(angle)
    ahead = vx * c + vy * s
    side = -vx * s + vy * c
    if "up" in keys:
        ahead += POWER * dt
    ahead *= math.exp(-AIR * dt)
    side *= 0.96
    vx, vy = ahead * c - side * s, ahead * s + side * c
    x += vx * dt
    y += vy * dt

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    update(dt, keys)
    print(f"x={x:.2f} y={y:.2f} angle={math.degrees(angle):.2f}")
