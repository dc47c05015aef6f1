# Hedgehog ticks
# One line a frame on standard input: dt, then the keys that are down.

import sys

TICK = 1.0 / 60
ACC, FRICTION, TOP = 12, 12, 1536   # subpixels: 256 to a pixel
GRAVITY, JUMP = 56, 1664
x = y = gsp = ysp = 0
bank = 0.0

def tick(keys):
    global x, y, gsp, ysp
    if "right" in keys:
        gsp = min(TOP, gsp + ACC)
    elif y == 0:
        gsp -= min(gsp, FRICTION)
    if "jump" in keys and y == 0:
        ysp = JUMP
    x += gsp
    y = max(0, y + ysp)
    ysp = ysp - GRAVITY if y else 0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    bank += dt
    ticks = int(bank / TICK)
    bank -= ticks * TICK
    for _ in range(ticks):
        tick(keys)
    print(x >> 8, y >> 8)
