# Void drifter
import math
import sys

W, H = 640, 480
THRUST, TURN, TOP = 300.0, 150.0, 380.0
x, y, vx, vy, angle = 500.0, 400.0, 0.0, 0.0, 10.0

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    angle += (("right" in keys) - ("left" in keys)) * TURN * dt
    angle %= 360
    if "up" in keys:
        vx += math.cos(math.radians(angle)) * THRUST * dt
        vy += math.sin(math.radians(angle)) * THRUST * dt
    keep = 0.995 ** (dt * 60)
    vx *= keep
    vy *= keep
    speed = math.hypot(vx, vy)
    if speed > TOP:
        vx, vy = vx * TOP / speed, vy * TOP / speed
    x = (x + vx * dt) % W
    y = (y + vy * dt) % H
    print(f"x={x:.1f} y={y:.1f} angle={angle:.1f}")
