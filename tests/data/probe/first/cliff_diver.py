# Cliff diver
import sys

GRAVITY, JUMP, RUN = 800.0, 400.0, 120.0
CLIFF_EDGE, CLIFF_TOP, SEA = 60.0, 0.0, -2500.0
x, y, vy = 0.0, CLIFF_TOP, 0.0
on_ground = True

def ground_at(x):
    return CLIFF_TOP if x < CLIFF_EDGE else SEA

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if "right" in keys:
        x += RUN * dt
    if "jump" in keys and on_ground:
        vy = JUMP
    vy -= GRAVITY * dt
    vy *= 0.999
    y += vy * dt
    on_ground = y <= ground_at(x)
    if on_ground:
        y, vy = ground_at(x), 0.0
    print("x=%.3f y=%.3f" % (x, y))
