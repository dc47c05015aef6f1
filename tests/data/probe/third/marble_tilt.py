# Marble tilt
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

TILT, CRUISE = 5.0, 3.0
x = y = vx = vy = 0.0

def lerp(a, b, t):
    return a + (b - a) * t

print("x,y,vx,vy")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    vx += (("right" in keys) - ("left" in keys)) * TILT * dt
    vy += (("down" in keys) - ("up" in keys)) * TILT * dt
    speed = math.hypot(vx, vy)
    if speed > CRUISE:
        k = lerp(speed, CRUISE, 0.04) / speed
        vx *= k
        vy *= k
    x += vx * dt
    y += vy * dt
    print(",".join(f"{v:.3f}" for v in (x, y, vx, vy)))
