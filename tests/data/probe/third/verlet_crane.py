# Verlet crane
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

STEP, CABLE = 1 / 120, 150.0
trolley = 100.0
load, old = [100.0, CABLE], [100.0, CABLE]
behind = 0.0

def step(keys):
    global trolley, load, old
    trolley += (("right" in keys) - ("left" in keys)) * 1.0
    nx = load[0] + (load[0] - old[0]) * 0.997
    ny = load[1] + (load[1] - old[1]) * 0.997 + 800 * STEP * STEP
    length = math.hypot(nx - trolley, ny)
    old, load = load, [trolley + (nx - trolley) * CABLE / length, ny * CABLE / length]

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    behind = min(behind + dt, 0.2)
    while behind >= STEP:
        step(keys)
        behind -= STEP
    print(f"trolley={trolley:.1f} load_x={load[0]:.2f}")
