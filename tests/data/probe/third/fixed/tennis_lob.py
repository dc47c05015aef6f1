# Tennis lob
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY = 9.81
LOB = (9.0, 9.5)
BOUNCE = 0.7
x, y, vx, vy = 0.0, 1.0, 0.0, 0.0
in_play = False

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    if "swing" in keys and not in_play:
        vx, vy = LOB
        in_play = True
    if in_play:
        vy -= GRAVITY * dt
        vx *= 0.9993 ** (dt * 60)
        vy *= 0.9993 ** (dt * 60)
        x += vx * dt
        y += vy * dt
        if y < 0:
            y, vy = -y * BOUNCE, -vy * BOUNCE
    print(f"x={x:.3f} y={y:.3f}")
