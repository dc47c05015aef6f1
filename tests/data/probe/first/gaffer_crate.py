# Gaffer crate
import sys

STEP = 0.02
state = {"x": 0.0, "y": 0.0, "vx": 0.0, "vy": 0.0}
previous = dict(state)
accumulator = 0.0

def integrate(s, keys):
    if "right" in keys:
        s["vx"] += 12 * STEP
    if "up" in keys and s["y"] <= 0:
        s["vy"] = 5.5
    s["vx"] *= 0.96
    s["vy"] -= 9.81 * STEP
    s["x"] += s["vx"] * STEP
    s["y"] += s["vy"] * STEP
    if s["y"] < 0:
        s["y"] = s["vy"] = 0.0

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    accumulator += min(dt, 0.25)
    while accumulator >= STEP:
        previous = dict(state)
        integrate(state, keys)
        accumulator -= STEP
    alpha = accumulator / STEP
    print(*(state[k] * alpha + previous[k] * (1 - alpha) for k in "xy"))
