# Hover drone
# One line a frame on standard input: dt, then the keys that are down.

import sys

KP, KD, GRAVITY, MAX_THRUST = 14.0, 6.0, 9.81, 25.0
CLIMB, SIDE_ACCEL, SIDE_DRAG = 2.5, 6.0, 1.8
x, vx = 0.0, 0.0
alt, climb, setpoint = 1.0, 0.0, 1.0

print("Drone armed.")
print("x,altitude,climb")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    setpoint += (("up" in keys) - ("down" in keys)) * CLIMB * dt
    thrust = GRAVITY + KP * (setpoint - alt) - KD * climb
    thrust = max(0.0, min(MAX_THRUST, thrust))
    climb += (thrust - GRAVITY) * dt
    alt += climb * dt
    push = ("right" in keys) - ("left" in keys)
    vx += (push * SIDE_ACCEL - SIDE_DRAG * vx) * dt
    if not push and abs(vx) < 0.01:
        vx = 0.0
    x += vx * dt
    print(f"{x:.3f},{alt:.3f},{climb:.3f}")
