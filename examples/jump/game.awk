# A platformer for `truearc probe`, whose friction is applied once a frame.
{
    dt = $1
    vx = /right/ ? 200 : vx * 0.9
    if (/jump/ && y == 0) vy = -600
    vy += 1500 * dt
    x += vx * dt
    y += vy * dt
    if (y > 0) y = vy = 0
    printf "x=%f y=%f\n", x, y
}
