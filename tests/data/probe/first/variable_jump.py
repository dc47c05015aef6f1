# Variable jump
import sys

GRAVITY, JUMP, RUN = 1100.0, 560.0, 180.0
COYOTE = 0.1
x = y = vx = vy = 0.0
air_time, was_down = 0.0, False

print("x,y,vx,vy")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    want = RUN * (("right" in keys) - ("left" in keys))
    vx += max(-1200 * dt, min(1200 * dt, want - vx))
    down = "jump" in keys
    if down and not was_down and air_time < COYOTE:
        vy, air_time = JUMP, COYOTE
    was_down = down
    if vy > 0 and not down:
        vy *= 0.93
    y += vy * dt - 0.5 * GRAVITY * dt * dt
    vy -= GRAVITY * dt
    x += vx * dt
    air_time += dt
    if y <= 0:
        y = vy = air_time = 0.0
    print(f"{x:.2f},{y:.2f},{vx:.2f},{vy:.2f}")
