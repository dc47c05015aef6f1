# Brick wall
import sys

W, TOP, PADDLE_Y = 400, 60, 420
bx, by, vx, vy = 200.0, 300.0, 130.0, -230.0
paddle = 200.0
PADDLE_HALF, PADDLE_SPEED = 70, 100

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    paddle += (("right" in keys) - ("left" in keys)) * PADDLE_SPEED * dt
    paddle = max(PADDLE_HALF, min(W - PADDLE_HALF, paddle))
    bx += vx * dt
    by += vy * dt
    if bx > W:
        bx, vx = W, -abs(vx)
    elif bx < 0:
        bx, vx = 0, abs(vx)
    if by < TOP:
        by, vy = TOP, abs(vy) * 1.05
        print("brick destroyed")
    if vy > 0 and PADDLE_Y < by < PADDLE_Y + 30 and abs(bx - paddle) < PADDLE_HALF:
        by, vy = PADDLE_Y, -vy
    print(f"ball=({bx:.1f}, {by:.1f}) paddle={paddle:.1f}")
