# Gearbox dragster
# One line a frame on standard input: dt, then the keys that are down.

import sys

GEARS = [(12.0, 9.0), (8.5, 18.0), (6.0, 40.0)]  # pull, top speed
SHIFT_TIME, AERO = 0.2, 0.003
distance = speed = shifting = 0.0
gear = 0

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    pull, top = GEARS[gear]
    accel = -AERO * speed * speed
    if shifting > 0:
        shifting -= dt
    elif "gas" in keys:
        accel += pull
        if speed >= top and gear < len(GEARS) - 1:
            gear += 1
            shifting = SHIFT_TIME
            print("shift up")
    speed = max(0.0, speed + accel * dt)
    distance += speed * dt
    print(f"distance={distance:.2f}m speed={speed * 3.6:.0f}kph gear={gear + 1}")
