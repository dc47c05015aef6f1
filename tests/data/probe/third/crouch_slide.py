# Crouch slide
# One line a frame on standard input: dt, then the keys that are down.

import sys

RUN, ACCEL, STOP = 9.0, 30.0, 25.0
STAND_EYE, CROUCH_EYE = 1.7, 0.9
distance, speed, eye = 0.0, 0.0, STAND_EYE

def move_towards(a, b, step):
    return a + max(-step, min(step, b - a))

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    if "crouch" in keys:
        speed -= speed * 0.025
        eye = move_towards(eye, CROUCH_EYE, 3 * dt)
    else:
        if "w" in keys:
            speed = move_towards(speed, RUN, ACCEL * dt)
        else:
            speed = move_towards(speed, 0.0, STOP * dt)
        eye = move_towards(eye, STAND_EYE, 3 * dt)
    distance += speed * dt
    print(f"({distance:.3f}, {eye:.3f}, 0.000)")
