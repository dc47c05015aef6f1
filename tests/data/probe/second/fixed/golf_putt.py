# Golf putt
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

FRICTION = 90.0
PUTT, AIM = 3.6, math.radians(20)
x = y = speed = 0.0
strokes = 0

def roll(dt):
    global x, y, speed
    drop = FRICTION / 60
    speed = max(0.0, speed - drop * dt)
    x += math.cos(AIM) * speed * dt
    y += math.sin(AIM) * speed * dt

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if "hit" in keys and speed == 0:
        speed = PUTT
        strokes += 1
    roll(dt)
    print(f"ball x={x:.3f} y={y:.3f} strokes={strokes}")
