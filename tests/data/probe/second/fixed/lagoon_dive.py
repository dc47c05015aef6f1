# Lagoon dive
# One line a frame on standard input: dt, then the keys that are down.

import json
import sys

GRAVITY, BUOYANCY, JUMP = 9.8, 12.0, 4.8
BOARD_END, BOARD_Y = 1.0, 3.0
x, y, vy, t = 0.0, BOARD_Y, 0.0, 0.0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    t += dt
    if "right" in keys:
        x += 2.0 * dt
    on_board = x < BOARD_END and y <= BOARD_Y
    if on_board and "jump" in keys:
        vy = JUMP
    vy -= GRAVITY * dt
    if y < 0:
        vy += BUOYANCY * dt
        vy *= 0.94 ** (dt * 60)
    y += vy * dt
    if x < BOARD_END and y < BOARD_Y:
        y, vy = BOARD_Y, 0.0
    print(json.dumps({"t": round(t, 4), "x": x, "y": y}))
