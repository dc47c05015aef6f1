"""A faulty loop for each kind of fix that `diff` prints. Lengths are pixels, and y is down."""

from dataclasses import replace

from .game import Game

FLOOR = """
        if p.y > 0: p.y = v.y = 0
"""
MOVE = """
        p.x += v.x * dt  #! p.x
        p.y += v.y * dt  #! p.y
"""

NO_DT = Game(
    "no dt anywhere",
    "missing-dt",
    r"""
        v.x = 0
        if held(0.25, 2.5):
            v.x = 3  #! v.x =
        if pressed(0.5, 1.75):
            v.y = -12  #! v.y =
        v.y += 0.4  #! v.y \+=
        p.x += v.x  #! p.x
        p.y += v.y  #! p.y
    """
    + FLOOR,
)
FACTOR = Game(
    "a factor once a frame",
    "damping-per-step",
    """
        if pressed(0.25, 1.75): v.x = 400
        v.x *= 0.95  #!
    """
    + MOVE,
)

GAMES = [
    Game(
        "x += 2",
        "missing-dt",
        """
        if held(0.5, 2):
            x += 2  #!
        """,
        axes="x",
    ),
    Game(
        "a move without dt",
        "missing-dt",
        """
        v.x = v.y = 0
        if held(0.25, 1.25):
            v.x = 4  #! v.x =
        if held(1.5, 2.5):
            v.y = 3  #! v.y =
        p.x += v.x  #! p.x
        p.y += v.y  #! p.y
        """,
    ),
    NO_DT,
    replace(NO_DT, name="no dt anywhere, tuned at 144 Hz", tuned_hz=144),
    Game(
        "flaps, with gravity that has dt",
        "missing-dt",
        r"""
        if pressed(0.5, 1.25, 1.75, 2.5):
            v = -6  #! v =
        v += 18 * dt  #! v \+=
        y += v  #! [py]
        """,
        axes="y",
    ),
    Game(
        "gravity once a frame",
        "missing-dt",
        """
        if pressed(0.25, 1.5): v.y = -500
        v.y += 20  #!
        """
        + MOVE
        + FLOOR,
    ),
    Game(
        "thrust once a frame",
        "missing-dt",
        """
        if held(0.5, 1.5):
            v.x += 4  #!
        """
        + MOVE,
    ),
    Game(
        "a ramp once a frame",
        "missing-dt",
        """
        if held(0.5, 3):
            v.x = min(v.x + 5, 240)  #!
        """
        + MOVE,
    ),
    FACTOR,
    replace(FACTOR, name="a factor, tuned at 30 Hz", tuned_hz=30),
    Game(
        "a factor on the ground of a 3D game",
        "damping-per-step",
        """
        if pressed(0.25, 1.75): v.x, v.z = 8, -5
        v.x *= 0.95; v.z *= 0.95  #!
        p.x += v.x * dt
        p.z += v.z * dt
        """,
        axes="xz",
    ),
    Game(
        "a lerp of the velocity",
        "damping-per-step",
        """
        if held(0.5, 3):
            v.x += (220 - v.x) * 0.08  #!
        """
        + MOVE,
    ),
    Game(
        "a lerp of the position",
        "damping-per-step",
        """
        if held(0.5, 3):
            x += (300 - x) * 0.06  #!
        """,
        start="target = 300",
        axes="x",
    ),
    Game(
        "a camera that lerps on both axes",
        "damping-per-step",
        """
        if pressed(0.25): target = vec(300, 120)
        if pressed(1.75): target = vec(-100, 400)
        p.x += (target.x - p.x) * 0.08; p.y += (target.y - p.y) * 0.08  #!
        """,
        start="target = vec()",
    ),
    Game(
        "a car that steers once a frame",
        "missing-dt",
        """
        if held(0.5, 1.25) or held(2, 2.5):
            heading += 0.03  #!
        p.x += 200 * math.cos(heading) * dt
        p.y += 200 * math.sin(heading) * dt
        """,
        start="heading = 0",
    ),
    Game(
        "a jump times dt",
        "extra-dt",
        """
        if pressed(0.25, 1.5):
            v.y = -30000 * dt  #!
        v.y += 1200 * dt
        """
        + MOVE
        + FLOOR,
    ),
    Game(
        "a lerp's target times dt",
        "extra-dt",
        """
        if held(0.5, 3):
            v.x += (12000 * dt - v.x) * 5 * dt  #!
        """
        + MOVE,
    ),
    Game(
        "a factor times dt",
        "extra-dt",
        """
        if pressed(0.25, 1.75): v.x = 400
        v.x *= 56 * dt  #!
        """
        + MOVE,
        rates=(60, 75),
    ),
    Game(
        "whole-pixel positions",
        "truncated-position",
        r"""
        v.x = 0
        if held(0.5, 2.5):
            v.x = 200  #! v.x =
        p.x = int(p.x + v.x * dt)  #! p\.|sprite
        """,
    ),
    Game(
        "a whole-number velocity",
        "truncated-velocity",
        """
        if pressed(0.25, 1.75): v.y = -250
        v.y = math.floor(v.y + 400 * dt)  #!
        """
        + MOVE
        + FLOOR,
        seconds=3.5,
    ),
    Game(
        "a force that is kept",
        "force-not-cleared",
        """
        force += 5  #-
        v.x += force * dt  #!
        """
        + MOVE,
        start="force = 0",
        keeps_feel=False,
    ),
    Game(
        "a timer in frames",
        "frame-timer",
        """
        if pressed(0.5, 1.75):
            timer = 24  #! timer =
        v.x = 500 if timer > 0 else 0
        timer -= 1  #! timer -=
        """
        + MOVE,
        start="timer = 0",
    ),
    Game(
        "a fixed step that drops its remainder",
        "wrong-rate",
        """
        accumulator += dt
        while accumulator >= step - 1e-9:
            v.y += 600 * step
            p.x += v.x * step
            p.y += v.y * step
            accumulator = 0  #!
        """,
        start="accumulator, step, v = 0, 1 / 60, vec(120, -600)",
        seconds=2,
    ),
    Game(
        "a spring once a frame",
        "missing-dt",
        r"""
        v.x += 0.5 * (anchor.x - p.x)  #!
        v.x -= 1.5 * v.x * dt  #! v.x \*=
        """
        + MOVE,
        start="anchor = vec(100, 0)",
    ),
    Game(
        "an unstable spring",
        "unstable-step",
        """
        v.x += (1700 * (anchor.x - p.x) - 2 * v.x) * dt  #!
        p.x += v.x * dt  #-
        """,
        start="anchor = vec(100, 0)",
        seconds=1,
        rates=(20, 144),
        keeps_feel=False,
    ),
    Game(
        "an unstable drag",
        "unstable-step",
        """
        if pressed(0.5, 1.5): v.x = 900
        v.x -= 36 * v.x * dt  #!
        """
        + MOVE,
        rates=(20, 144),
        keeps_bias=True,
    ),
    Game(
        "the bias of gravity",
        "rule-bias",
        """
        v.y += 1200 * dt  #!
        p.x += v.x * dt; p.y += v.y * dt  #-
        """,
        start="v = vec(100, -700)",
        seconds=1.25,
        rates=(30, 144),
    ),
    Game(
        "the bias of any force",
        "rule-bias",
        """
        acceleration = vec(-0.5 * v.x, 1200 - 0.5 * v.y)
        v.x += acceleration.x * dt; v.y += acceleration.y * dt  #!
        p.x += v.x * dt; p.y += v.y * dt  #-
        """,
        start="v = vec(300, -900)",
        seconds=1.25,
        rates=(30, 144),
    ),
    Game(
        "a wall that a slow frame passes",
        "tunnelling",
        """
        if abs(p.x - point.x) < radius and v.x > 0: bounce()  #!
        """
        + MOVE,
        start="""
        v, point, n, radius = vec(600, 0), vec(910, 0), vec(-1, 0), 6
        def bounce(): v.x = -abs(v.x)
        """,
        seconds=2,
        rates=(30, 144),
    ),
]
