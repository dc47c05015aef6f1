# Quake walk
import sys

MAX_SPEED, STOP_SPEED = 320.0, 100.0
ACCELERATE, FRICTION, GRAVITY, JUMP = 10.0, 4.0, 800.0, 270.0
x = z = vx = vz = 0.0

def accelerate(v, wish, cap, dt):
    add = min(wish, cap) - v
    if add <= 0:
        return v
    return v + min(add, ACCELERATE * wish * dt)

for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    on_ground = z <= 0
    if on_ground and "jump" in keys:
        vz, on_ground = JUMP, False
    if on_ground and vx > 0:
        vx = max(0.0, vx - max(vx, STOP_SPEED) * FRICTION * dt)
    if "forward" in keys:
        vx = accelerate(vx, MAX_SPEED, MAX_SPEED if on_ground else 30, dt)
    vz -= GRAVITY * dt / 2
    x += vx * dt
    z += vz * dt
    vz -= GRAVITY * dt / 2
    if z <= 0:
        z = vz = 0.0
    print(f"x={x:.3f} z={z:.3f} speed={vx:.1f}")
