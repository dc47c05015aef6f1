# Cave runner
import sys

ACCEL, MAX_RUN = 900.0, 220.0
GRAVITY, JUMP = 980.0, -480.0
FLOOR = 400.0

class Player:
    def __init__(self):
        self.x, self.y = 64.0, FLOOR
        self.vx = self.vy = 0.0
        self.held = False

    def update(self, dt, keys):
        move = ("right" in keys) - ("left" in keys)
        if move:
            self.vx = max(-MAX_RUN, min(MAX_RUN, self.vx + move * ACCEL * dt))
        else:
            self.vx *= 0.9
        if "jump" in keys and not self.held and self.y >= FLOOR:
            self.vy = JUMP
        self.held = "jump" in keys
        self.vy += GRAVITY * dt
        self.x += self.vx * dt
        self.y += self.vy * dt
        if self.y > FLOOR:
            self.y, self.vy = FLOOR, 0.0

print("pygame 2.5.2 (SDL 2.28.3, Python 3.11.7)")
print("Hello from the pygame community. https://www.pygame.org/contribute.html")
player = Player()
for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    player.update(dt, keys)
    print(f"x={player.x:.2f} y={player.y:.2f}")
