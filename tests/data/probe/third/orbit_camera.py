# Orbit camera
# One line a frame on standard input: dt, then the keys that are down.

import json
import math
import sys

SPIN_ACCEL, SPIN_DRAG = 600.0, 3.0
ZOOM_PER_SECOND = 0.4
yaw, spin = 200.0, 0.0
distance = wanted = 12.0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    push = (("left" in keys) - ("right" in keys)) * SPIN_ACCEL
    spin += (push - spin * SPIN_DRAG) * dt
    if abs(spin) < 0.1:
        spin = 0.0
    yaw = (yaw + spin * dt) % 360
    if "zoom_in" in keys:
        wanted = max(2.0, wanted * ZOOM_PER_SECOND ** dt)
    if "zoom_out" in keys:
        wanted = min(40.0, wanted / ZOOM_PER_SECOND ** dt)
    distance += (wanted - distance) * (1 - math.exp(-9 * dt))
    print(json.dumps({"yaw": round(yaw, 2), "distance": round(distance, 3)}))
