# Fps controller
import math
import sys

SPEED = 300.0
GRAVITY = -9.81
JUMP_HEIGHT = 1.4
x = y = z = vy = 0.0

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    ix = ("d" in keys) - ("a" in keys)
    iz = ("w" in keys) - ("s" in keys)
    if ix and iz:
        ix, iz = ix * 0.7071, iz * 0.7071
    vx = ix * SPEED * dt
    vz = iz * SPEED * dt
    if y <= 0 and "space" in keys:
        vy = math.sqrt(JUMP_HEIGHT * -2 * GRAVITY)
    vy += GRAVITY * dt
    x += vx * dt
    y += vy * dt
    z += vz * dt
    if y < 0:
        y = vy = 0.0
    print(f"Player x: {x:.3f}, y: {y:.3f}, z: {z:.3f}")
