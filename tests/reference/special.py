"""Ei and its kin, each from its definition in ball arithmetic."""

from collections.abc import Callable

from flint import arb, ctx

from .errors import Unsupported
from .rounding import round_enclosures

# The definition of phi2 cancels 2 × 1074 bits at the smallest f64, and the others cancel less.
PRECISIONS = (2400, 3000)


def e1(x: arb) -> arb:
    """For x < 0, the principal value."""
    return -(-x).ei()


FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    "ei": lambda x: x.ei(),
    "e1": e1,
    "ei-scaled": lambda x: (-x).exp() * x.ei(),
    "e1-scaled": lambda x: x.exp() * e1(x),
    "ein": lambda x: e1(x) + arb.const_euler() + abs(x).log(),
    "phi1": lambda x: x.expm1() / x,
    "phi2": lambda x: (x.expm1() - x) / (x * x),
}


def evaluate(name: str, x: float) -> float:
    """The f64 nearest to the function's value at a finite x other than 0."""
    if name not in FUNCTIONS:
        raise Unsupported(f"there is no function `{name}`")
    balls = []
    for bits in PRECISIONS:
        ctx.prec = bits
        balls.append(FUNCTIONS[name](arb(x)))
    return round_enclosures(*balls)
