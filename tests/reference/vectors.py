"""Vectors of numbers or of power series. In one and two dimensions, the other components are 0."""

from collections.abc import Sequence
from typing import TypeVar

from flint import arb, arb_series

# A number, or a function of time as a power series about the present instant.
Scalar = arb | arb_series
Vector = Sequence[arb]
Field = Sequence[Scalar]
# Numbers alone give a number; with a series among them, the result may be a series.
S = TypeVar("S", arb, Scalar)

AXES = "xyz"
XYZ = range(3)
ZERO = arb(0)
ORIGIN: Vector = (ZERO, ZERO, ZERO)


def sign(x: arb) -> int:
    """The sign of the ball's midpoint."""
    middle = x.mid()
    return (middle > 0) - (middle < 0)


def midpoints(a: Vector) -> Vector:
    """Drops the error bounds, which grow far faster than the error. See `rounding` for the check."""
    return [x.mid() for x in a]


def basis(axis: int) -> Vector:
    return [arb(int(i == axis)) for i in XYZ]


def add(a: Sequence[S], b: Sequence[S]) -> Sequence[S]:
    return [x + y for x, y in zip(a, b)]


def subtract(a: Sequence[S], b: Sequence[S]) -> Sequence[S]:
    return [x - y for x, y in zip(a, b)]


def scale(a: Sequence[S], factor: S) -> Sequence[S]:
    return [x * factor for x in a]


def dot(a: Sequence[S], b: Sequence[S]) -> S:
    total: S = ZERO
    for x, y in zip(a, b):
        total = total + x * y
    return total


def cross(a: Sequence[S], b: Sequence[S]) -> Sequence[S]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(a: Sequence[S]) -> Sequence[S]:
    return scale(a, 1 / dot(a, a).sqrt())


def reject(a: Sequence[S], direction: Sequence[S]) -> Sequence[S]:
    """The part of `a` that is perpendicular to a unit vector."""
    return subtract(a, scale(direction, dot(a, direction)))


def with_component(a: Vector, axis: int, value: arb) -> Vector:
    return [value if i == axis else x for i, x in enumerate(a)]
