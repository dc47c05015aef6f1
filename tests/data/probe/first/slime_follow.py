# Slime follow
import json
import sys

SPEED = 210.0
RESPONSE, CAMERA_RATE = 7.0, 4.0

def lerp(a, b, t):
    return a + (b - a) * t

pos, vel, cam = [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]

def update(dt, keys):
    wish = (("right" in keys) - ("left" in keys), ("down" in keys) - ("up" in keys))
    for i in (0, 1):
        vel[i] = lerp(vel[i], wish[i] * SPEED, RESPONSE * dt)
        pos[i] += vel[i] * dt
        cam[i] = lerp(cam[i], pos[i], CAMERA_RATE * dt)

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    update(dt, keys)
    print(json.dumps({
        "player": {"x": round(pos[0], 2), "y": round(pos[1], 2)},
        "camera": {"x": round(cam[0], 2), "y": round(cam[1], 2)},
    }))
