"""Root finding."""

from collections.abc import Callable

from flint import arb

from .errors import Unsettled
from .vectors import sign

# A simple root takes tens of steps. A multiple one gains about a bit a step.
MAX_STEPS = 2000


def find_root(f: Callable[[arb], arb], a: arb, b: arb, bits: int) -> arb:
    """A root to within 2^-bits, by the Illinois method. f(a) and f(b) must differ in sign."""
    fa, fb = f(a).mid(), f(b).mid()
    for _ in range(MAX_STEPS):
        if sign(fb) == 0 or abs(b - a).mid() < arb(2) ** -bits:
            return b
        x = (b - fb * (b - a) / (fb - fa)).mid()
        fx = f(x).mid()
        a, fa = (b, fb) if sign(fx) * sign(fb) < 0 else (a, (fa / 2).mid())
        b, fb = x, fx
    raise Unsettled("the search for a root does not converge")
