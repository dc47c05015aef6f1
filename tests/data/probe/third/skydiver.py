# Skydiver
# One line a frame on standard input: dt, then the keys that are down.

import sys

GRAVITY = 9.81
BODY_DRAG, CHUTE_DRAG, OPENING = 0.004, 0.15, 1.2
x, vx, altitude, fall = 0.0, 0.0, 900.0, 10.0
canopy, pulled, t = 0.0, False, 0.0

print("time,x,altitude,fall_speed")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    t += dt
    if "chute" in keys and not pulled:
        pulled = True
        print("# canopy out")
    if pulled:
        canopy = min(1.0, canopy + dt / OPENING)
    k = BODY_DRAG + CHUTE_DRAG * canopy ** 2
    fall += (GRAVITY - k * fall * fall) * dt
    vx += ((("right" in keys) - ("left" in keys)) * 5 - 0.9 * vx) * dt
    altitude -= fall * dt
    x += vx * dt
    print(f"{t:.4f},{x:.2f},{altitude:.2f},{fall:.2f}")
