# Millisecond skater
# One line a frame on standard input: dt, then the keys that are down.

import sys

# Units are pixels and milliseconds, as clock.tick() gives them.
PUSH, ROLLING, TOP = 0.0004, 0.00008, 0.4
GRAVITY, OLLIE = 0.0009, 0.42
x = y = vx = vy = 0.0

def update(ms, keys):
    global x, y, vx, vy
    ms = min(ms, 50)
    if y == 0:
        if "push" in keys:
            vx = min(TOP, vx + PUSH * ms)
        else:
            vx = max(0.0, vx - ROLLING * ms)
        if "ollie" in keys:
            vy = OLLIE
    x += vx * ms
    y += vy * ms
    vy -= GRAVITY * ms
    if y <= 0:
        y = vy = 0.0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    update(dt * 1000, keys)
    print(f"[{x:.2f}, {y:.2f}]")
