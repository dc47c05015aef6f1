# Bullet time
# One line a frame on standard input: dt, then the keys that are down.

import json
import sys

SLOW_SCALE, BLEND = 0.25, 6.0
RUN, BULLET_SPEED = 5.0, 14.0
scale = 1.0
runner, bullet = 0.0, 40.0
frame = 0

def blend(a, b, dt):
    return a + (b - a) * min(1.0, BLEND * dt)

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    frame += 1
    scale = blend(scale, SLOW_SCALE if "slow" in keys else 1.0, dt)
    world_dt = dt * scale
    if "right" in keys:
        runner += RUN * world_dt
    bullet -= BULLET_SPEED * world_dt
    state = dict(frame=frame, runner=round(runner, 3), bullet=round(bullet, 3), timescale=round(scale, 3))
    print(json.dumps(state))
