# Robot hop
import json
import sys

SPEED, ACCEL = 5.0, 24.0
GRAVITY = 18.0
JUMP_FORCE = 540.0
pos, vel = [0.0, 0.0], [0.0, 0.0]
grounded = True

def move_toward(a, b, step):
    if abs(b - a) <= step:
        return b
    return a + step if b > a else a - step

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    axis = ("right" in keys) - ("left" in keys)
    vel[0] = move_toward(vel[0], axis * SPEED, ACCEL * dt)
    if grounded and "jump" in keys:
        vel[1] = JUMP_FORCE * dt
    vel[1] -= GRAVITY * dt
    pos[0] += vel[0] * dt
    pos[1] += vel[1] * dt
    grounded = pos[1] <= 0
    if grounded:
        pos[1] = vel[1] = 0.0
    print(json.dumps({"x": round(pos[0], 3), "y": round(pos[1], 3)}))
