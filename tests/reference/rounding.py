"""Rounding to f64. A value is accepted only if two precisions give the same f64."""

import math
from fractions import Fraction

from flint import arb

from .errors import Unsettled

# Every f64 but 0 lies well between 2^-1100 and 2^1100. Far outside, a fraction fills the memory.
EXPONENT_LIMIT = 1100
# A value this close to halfway between two f64, relatively, is an exact tie, as is common where
# motion is polynomial. It is far above the error of each solver's higher precision.
TIE_WIDTH = Fraction(1, 2**170)


def nearest(x: arb, factor: Fraction = Fraction(1)) -> float:
    """The f64 nearest to the ball's midpoint, times a positive factor near 1."""
    if not x.mid().is_finite():
        raise Unsettled("a value is not finite")
    mantissa, exponent = (int(n) for n in x.mid().man_exp())
    magnitude = exponent + mantissa.bit_length()
    direction = -1.0 if mantissa < 0 else 1.0
    if abs(magnitude) > EXPONENT_LIMIT:
        return direction * (math.inf if magnitude > 0 else 0.0)
    try:
        return float(mantissa * Fraction(2) ** exponent * factor)
    except OverflowError:
        return direction * math.inf


def round_enclosures(*balls: arb) -> float:
    """The f64 to which every point of the balls rounds. This proves the rounding."""
    ends = [nearest(end) for ball in balls for end in (ball.lower(), ball.upper())]
    if len({end.hex() for end in ends}) > 1:
        raise Unsettled(f"a value may round to any of {ends}")
    return ends[0]


def round_estimates(coarse: arb, fine: arb, zero_below: float) -> float:
    """The f64 that both estimates give. Ties go to even, and zeros have no sign."""
    first, second = nearest(coarse), nearest(fine)
    if max(abs(first), abs(second)) < zero_below:
        return 0.0
    inner, outer = nearest(fine, 1 - TIE_WIDTH), nearest(fine, 1 + TIE_WIDTH)
    if first not in (inner, outer):
        raise Unsettled(f"one precision gives {first!r}, and the other {second!r}")
    # Unless this is a tie, the two are equal. If it is, `float` rounds their mean to even.
    return float((Fraction(inner) + Fraction(outer)) / 2)
