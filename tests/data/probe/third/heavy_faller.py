# Heavy faller
# One line a frame on standard input: dt, then the keys that are down.

import sys

JUMP_HEIGHT, TIME_TO_PEAK, TIME_TO_FALL = 96.0, 0.5, 0.35
JUMP = 2 * JUMP_HEIGHT / TIME_TO_PEAK
RISE_G = 2 * JUMP_HEIGHT / TIME_TO_PEAK ** 2
FALL_G = 2 * JUMP_HEIGHT / TIME_TO_FALL ** 2
x = y = vx = vy = buffered = 0.0
was_down = False

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    down = "jump" in keys
    buffered = 0.12 if down and not was_down else buffered - dt
    if was_down and not down and vy > 0:
        vy *= 0.5
    was_down = down
    if buffered > 0 and y == 0:
        vy, buffered = JUMP, 0.0
    goal = 200.0 * (("right" in keys) - ("left" in keys))
    vx += (goal - vx) * (10 if y == 0 else 4) * dt
    g = RISE_G if vy > 0 else FALL_G
    x += vx * dt
    y += vy * dt - g * dt * dt / 2
    vy -= g * dt
    if y <= 0:
        y = vy = 0.0
    print(f"position=({x:.2f}, {y:.2f})")
