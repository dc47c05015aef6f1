# Harbour boat
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

PROP, WATER_DRAG = 7.0, 0.8
RUDDER, YAW_DRAG = 0.5, 2.5
CURRENT = (0.3, -0.2)
x = y = speed = yaw = yaw_rate = 0.0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    dt = min(dt, 0.1)
    if "throttle" in keys:
        speed += PROP * dt
    speed /= 1 + WATER_DRAG * dt
    helm = ("port" in keys) - ("starboard" in keys)
    yaw_rate += helm * RUDDER * speed * dt
    yaw_rate *= max(0.0, 1 - YAW_DRAG * dt)
    yaw += yaw_rate * dt
    x += (speed * math.cos(yaw) + CURRENT[0]) * dt
    y += (speed * math.sin(yaw) + CURRENT[1]) * dt
    print(f"pos=<{x:.3f}, {y:.3f}> yaw={math.degrees(yaw):.1f}")
