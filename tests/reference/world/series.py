"""Power series in the time since the present instant, and what counts as 0 in them."""

from flint import arb, arb_series

from ..vectors import ZERO, Field, Scalar, dot

# The bits that may be lost over a whole motion, through its many steps and impacts.
NOISE_BITS = 45
# A sign is decided by this many terms. What vanishes to that order is taken to stay 0.
SIGN_TERMS = 6


def terms(x: Scalar) -> list[arb]:
    """The coefficients, without error bounds. Trailing zeros may be left off."""
    return [c.mid() for c in x.coeffs()] if isinstance(x, arb_series) else [x.mid()]


def value(x: Scalar) -> arb:
    """At the present instant."""
    return (x[0] if isinstance(x, arb_series) else x).mid()


class Tolerance:
    """Decisions about quantities that are known to about 2^-bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.noise = arb(2) ** (NOISE_BITS - bits)

    def is_zero(self, x: Scalar) -> bool:
        """At the present instant."""
        return abs(value(x)) <= self.noise

    def is_zero_vector(self, u: Field) -> bool:
        return value(dot(u, u)) <= self.noise**2

    def leading_power(self, coefficients: list[arb]) -> int | None:
        """That of the first term that is not noise."""
        return next((n for n, c in enumerate(coefficients) if abs(c) > self.noise), None)

    def sign(self, x: Scalar) -> int:
        """Just after the present instant."""
        coefficients = terms(x)[:SIGN_TERMS]
        power = self.leading_power(coefficients)
        if power is None:
            return 0
        return 1 if coefficients[power] > 0 else -1

    def norm(self, u: Field) -> Scalar:
        """|u| as t^n |u / t^n|, which has a series even where u starts from 0."""
        components = [terms(x) for x in u]
        powers = [n for c in components if (n := self.leading_power(c)) is not None]
        if not powers:
            return ZERO
        n = min(powers)
        reduced: Field = [arb_series(c[n:]) for c in components]
        return dot(reduced, reduced).sqrt() * arb_series([0] * n + [1])
