# Cannon arc
import math
import sys

GRAVITY, MUZZLE, DRAG = 9.8, 22.0, 0.008
angle = 25.0
x, y, vx, vy = 0.0, 1.0, 0.0, 0.0
state = "aim"

print("angle,x,y")
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    if state == "aim":
        if "up" in keys:
            angle = min(80.0, angle + 30 * dt)
        if "fire" in keys:
            vx = MUZZLE * math.cos(math.radians(angle))
            vy = MUZZLE * math.sin(math.radians(angle))
            state = "fly"
    if state == "fly":
        x += vx * dt
        y += vy * dt
        speed = math.hypot(vx, vy)
        vx -= DRAG * speed * vx * dt
        vy -= (GRAVITY + DRAG * speed * vy) * dt
        if y <= 0:
            y, state = 0.0, "landed"
    print(f"{angle:.2f},{x:.3f},{y:.3f}")
