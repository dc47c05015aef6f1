# Copter cave
# One line a frame on standard input: dt, then the keys that are down.

import sys

SINK, LIFT, SCROLL = 120, -180, 150
CEILING, FLOOR = -400, 900
x, y, vy = 0.0, 240.0, 0
crashed = False

def step(dt, keys):
    global x, y, vy, crashed
    accel = LIFT if "space" in keys else SINK
    vy = vy + accel * dt
    y += vy * dt
    x += SCROLL * dt
    if not CEILING < y < FLOOR:
        crashed = True
        print("Game over")

print("x;y")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    if not crashed:
        step(dt, keys)
    print(f"{x:.2f};{y:.2f}")
