# Smooth damp cam
import sys

def smooth_damp(current, target, velocity, smooth_time, dt):
    omega = 2.0 / smooth_time
    x = omega * dt
    decay = 1.0 / (1.0 + x + 0.48 * x * x + 0.235 * x * x * x)
    change = current - target
    temp = (velocity + omega * change) * dt
    velocity = (velocity - omega * temp) * decay
    out = target + (change + temp) * decay
    if (target - current > 0) == (out > target):
        out, velocity = target, 0.0
    return out, velocity

player = cam = cam_v = t = 0.0
SPEED = 6.0

for line in sys.stdin:
    dt, *keys = line.split()
    dt = float(dt)
    t += dt
    axis = ("right" in keys) - ("left" in keys)
    player += axis * SPEED * dt
    cam, cam_v = smooth_damp(cam, player, cam_v, 0.3, dt)
    print(f"time={t:.3f} player={player:.3f} cam={cam:.3f}")
