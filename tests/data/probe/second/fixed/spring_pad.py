# Spring pad
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY, PAD_LAUNCH, RUN = 900.0, 450.0, 130.0
UPDRAFT = 0.45
PAD = (40.0, 60.0)
LEDGE_END, VALLEY = 90.0, -1800.0
x = y = vy = 0.0

print("x y")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    if "right" in keys:
        x += RUN * dt
    floor = 0.0 if x < LEDGE_END else VALLEY
    if y <= floor and PAD[0] < x < PAD[1]:
        vy = PAD_LAUNCH
    y += vy * dt
    vy -= GRAVITY * dt
    vy += UPDRAFT * 60 * dt
    if y <= floor:
        y, vy = floor, 0.0
    print(round(x, 3), round(y, 3))
