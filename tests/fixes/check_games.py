"""Faulty loops for the fixes that only `check` prints. Lengths are metres, and y is up."""

from .game import Game

BALL = """
position = [0, 2]
velocity = [3, 0]
gravity = [0, -10]
duration = 2
hz = 60
radius = 0.25
[[wall]]
point = [0, 0]
normal = [0, 1]
restitution = 0.8
"""
BALL_START = """
p, v, point, n, radius = vec(0, 2), vec(3, 0), vec(0, 0), vec(0, 1), 0.25
def bounce(): v.y = 0.8 * abs(v.y)
"""
MOVE = """
        p.x += v.x * dt; p.y += v.y * dt; p.z += v.z * dt
"""
FALL = (
    """
        v.y -= 10 * dt
"""
    + MOVE
)


def ball(name: str, cause: str, frame: str, hz: int = 240) -> Game:
    return Game(name, cause, frame, BALL_START, seconds=2, rates=(hz, 480), scenario=BALL)


def shot(name: str, cause: str, frame: str, start: str, scenario: str, axes: str = "xy") -> Game:
    scenario = f"position = {[0] * len(axes)}\nduration = 2\nhz = 60\n{scenario}"
    return Game(name, cause, frame + FALL, start, axes, 2, (144, 240), scenario=scenario)


GAMES = [
    ball(
        "another restitution",
        "wrong-restitution",
        FALL
        + """
        if p.y < radius and v.y < 0:
            p.y = radius
            v.y *= -0.5  #!
        """,
    ),
    ball(
        "a bounce that slows both axes",
        "contact-friction",
        FALL
        + """
        if p.y < radius and v.y < 0:
            p.y = radius
            v.x *= 0.8; v.y *= -0.8  #!
        """,
    ),
    ball(
        "another radius",
        "wrong-radius",
        FALL
        + """
        if p.y < 0.5: bounce()  #!
        """,
    ),
    ball(
        "no floor",
        "tunnelling",
        FALL
        + """
        pass  #!
        """,
    ),
    ball(
        "a bounce after the whole step",
        "late-bounce",
        """
        v.y -= 10 * dt
        gap = p.y - radius
        if gap + v.y * dt < 0:
            p.x += v.x * dt; p.y = radius; bounce()  #!
        else:
            p.x += v.x * dt; p.y += v.y * dt
        """,
        hz=30,
    ),
    shot(
        "quadratic drag once a frame",
        "missing-dt",
        """
        f = 1 + 0.05 / 60 * math.hypot(v.x, v.y); v.x /= f; v.y /= f  #!
        """,
        "v = vec(20, 15)",
        'velocity = [20, 15]\ngravity = [0, -10]\ndrag = { law = "quadratic", coefficient = 0.05 }',
    ),
    shot(
        "lift once a frame",
        "missing-dt",
        """
        k = 0.01 / 60 * spin; v.x, v.y = v.x - k * v.y, v.y + k * v.x  #!
        """,
        "v, spin = vec(20, 5), 30",
        "velocity = [20, 5]\ngravity = [0, -10]\nspin = 30\nlift = 0.01\nradius = 0.1",
    ),
    shot(
        "lift once a frame, in 3D",
        "missing-dt",
        """
        k = 0.01 / 60 * spin.y; v.x, v.z = v.x + k * v.z, v.z - k * v.x  #!
        """,
        "v, spin = vec(20, 5, 2), vec(0, 30, 0)",
        "velocity = [20, 5, 2]\ngravity = [0, -10, 0]\nspin = [0, 30, 0]\nlift = 0.01\nradius = 0.1",
        axes="xyz",
    ),
]
