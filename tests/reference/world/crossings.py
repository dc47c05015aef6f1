"""Finds where a guard first turns negative."""

from flint import arb, arb_poly

from ..roots import find_root
from ..vectors import ZERO
from .series import Tolerance

# A guard is taken to turn at most once in each of this many cells of a stretch.
CELLS = 256
# Estimates in f64 rule out most guards and cells. They must clear 0 by this share of the guard's
# size, which is more than it can dip within a cell.
MARGIN = 1e-3
# A root is found to twice the bits, so that the guard there is well within noise, however steep.
ROOT_BITS_FACTOR = 2


def first_crossing(guard: list[arb], length: arb, tolerance: Tolerance) -> arb | None:
    """The first time in (0, length] at which a guard, given by its terms, turns negative."""
    # To divide by a power of t removes the root at 0, and keeps the others.
    guard = guard[tolerance.leading_power(guard) :]
    scaled = [float(c * length**n) for n, c in enumerate(guard)]
    variation = sum(map(abs, scaled[1:]))
    if scaled[0] > (1 + MARGIN) * variation:
        return None

    f, bits = arb_poly(guard), ROOT_BITS_FACTOR * tolerance.bits
    slope, near_zero = f.derivative(), MARGIN * (abs(scaled[0]) + variation)
    left = ZERO
    for cell in range(1, CELLS + 1):
        right = (length * cell / CELLS).mid()
        if _horner(scaled, cell / CELLS) < near_zero:
            dips = slope(left).mid() < 0 < slope(right).mid()
            for point in [find_root(slope, left, right, bits), right] if dips else [right]:
                if f(point).mid() < -tolerance.noise:
                    return find_root(f, left, point, bits)
            if f(right).mid() <= 0:
                return right
        left = right
    return None


def _horner(coefficients: list[float], x: float) -> float:
    total = 0.0
    for c in reversed(coefficients):
        total = total * x + c
    return total
