# Hot air
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

AMBIENT, BURNER, COOLING, VENT = 15.0, 70.0, 0.3, 1.2
LIFT, WEIGHT, DRAG = 0.16, 9.0, 0.7
temp, height, climb, drift = 70.0, 20.0, 0.0, 0.0

def wind(h):
    return 1.5 * math.log(1 + max(0.0, h))

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    loss = COOLING + (VENT if "vent" in keys else 0.0)
    temp += (AMBIENT - temp) * loss * dt
    if "burner" in keys:
        temp += BURNER * dt
    height += climb * dt
    climb += (LIFT * (temp - AMBIENT) - WEIGHT - DRAG * climb) * dt
    if height < 0:
        height = climb = 0.0
    drift += wind(height) * dt
    print(f"height={height} drift={drift} temp={temp}")
