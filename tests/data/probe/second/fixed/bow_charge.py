# Bow charge
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

DRAW_RATE, MAX_POWER, GRAVITY = 0.8, 100.0, 20.0
ANGLE = math.radians(35)
power, flying, drawn = 0.0, False, False
x, y, vx, vy = 0.0, 1.5, 0.0, 0.0

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if "draw" in keys and not flying:
        power = min(MAX_POWER, power + DRAW_RATE * 60 * dt)
        drawn = True
    elif drawn:
        vx, vy = 0.6 * power * math.cos(ANGLE), 0.6 * power * math.sin(ANGLE)
        flying, drawn = True, False
        print("arrow released")
    if flying:
        vy -= GRAVITY * dt
        x += vx * dt
        y += vy * dt
        if y <= 0:
            y, flying = 0.0, False
    print(f"power={power:.1f} arrow_x={x:.2f} arrow_y={y:.2f}")
