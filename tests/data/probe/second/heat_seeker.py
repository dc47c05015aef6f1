# Heat seeker
# One line a frame on standard input: dt, then the keys that are down.

import math
import sys

TURN_RATE, BOOST, TOP = 1.6, 160.0, 260.0
plane = [700.0, 300.0]
mx, my, heading, speed = 0.0, 500.0, -1.2, 80.0

def wrap(a):
    return (a + math.pi) % math.tau - math.pi

print("plane_x,plane_y,missile_x,missile_y")
for raw in sys.stdin:
    words = raw.split()
    dt = float(words[0])
    keys = set(words[1:])
    plane[0] += 90 * dt
    plane[1] += (("down" in keys) - ("up" in keys)) * 120 * dt
    error = wrap(math.atan2(plane[1] - my, plane[0] - mx) - heading)
    heading += max(-TURN_RATE * dt, min(TURN_RATE * dt, error))
    speed = min(TOP, speed + BOOST * dt)
    mx += math.cos(heading) * speed * dt
    my += math.sin(heading) * speed * dt
    print("%.2f,%.2f,%.2f,%.2f" % (*plane, mx, my))
