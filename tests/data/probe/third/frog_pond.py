# Frog pond
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY, HOP, FORWARD = 900.0, 7.5, 110.0
x = y = vx = vy = 0.0
sitting = True

def land():
    global y, vx, vy, sitting
    y = vx = vy = 0.0
    sitting = True

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if sitting and "hop" in keys:
        vy = HOP / dt
        vx = FORWARD
        sitting = False
        print("ribbit")
    if not sitting:
        x += vx * dt
        y += vy * dt - GRAVITY * dt * dt / 2
        vy -= GRAVITY * dt
        if y <= 0:
            land()
    print("x = %.2f, y = %.2f" % (x, y))
