"""Long decimal expansions, by mpmath."""

from collections.abc import Callable

import mpmath
from mpmath import mpf

from .errors import Unsettled

# Two runs carry this many digits more than they print, and must print the same.
GUARD_DIGITS = (5, 10)

# The throw of tests/common/mod.rs. Its numbers are f64, so gravity is not quite -9.81.
START_X, START_Y = 0.0, 10.0
START_VX, START_VY = 12.0, 8.0
GRAVITY = -9.81
RETAIN, FADING_TIME = 0.5, 0.5
COEFFICIENT, QUADRATIC_TIME = 0.05, 2.0


def ei(argument: str, digits: int) -> str:
    """Ei of an exact decimal. Near Ei's root, as many digits cancel as the argument has."""
    return _decimal(lambda: mpmath.ei(mpf(argument)), digits, cancelled=len(argument))


def fading_vy(digits: int) -> str:
    return _decimal(lambda: _fading_velocity(mpf(FADING_TIME)), digits)


def fading_y(digits: int) -> str:
    return _decimal(lambda: START_Y + mpmath.quad(_fading_velocity, [0, FADING_TIME]), digits)


def quadratic_x(digits: int) -> str:
    start = [mpf(START_X), mpf(START_VX), mpf(START_VY)]
    return _decimal(lambda: mpmath.odefun(_quadratic_rates, 0, start)(QUADRATIC_TIME)[0], digits)


def _fading_velocity(t: mpf) -> mpf:
    """Solves v' = g - k u v, where u = e^(-k t), by the integrating factor e^-u."""
    k = -mpmath.log(RETAIN)
    u = mpmath.exp(-k * t)
    gained = GRAVITY / k * (mpmath.ei(-1) - mpmath.ei(-u))
    return mpmath.exp(u) * (START_VY / mpmath.e + gained)


def _quadratic_rates(_time: mpf, state: list[mpf]) -> list[mpf]:
    """The derivatives of (x, vx, vy) under v' = g - c |v| v."""
    _, vx, vy = state
    rate = COEFFICIENT * mpmath.hypot(vx, vy)
    return [vx, -rate * vx, GRAVITY - rate * vy]


def _decimal(compute: Callable[[], mpf], digits: int, cancelled: int = 0) -> str:
    texts: list[str] = []
    for guard in GUARD_DIGITS:
        with mpmath.workdps(digits + cancelled + guard):
            texts.append(mpmath.nstr(compute(), digits, strip_zeros=False).replace("e+", "e"))
    if texts[0] != texts[1]:
        raise Unsettled(f"one precision gives {texts[0]}, and the other {texts[1]}")
    return texts[0]
