"""The motions that are timed, as differential equations. `worker.rs` has the same scenarios."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

# A float, an mpmath number or a heyoka expression.
Number = Any
Slope = Callable[[Number, Sequence[Number]], list[Number]]
# The right-hand side, with one library's exp, log and sqrt and in its numbers.
Equation = Callable[[ModuleType, Callable[[float], Number]], Slope]

SAMPLES = 601


@dataclass(frozen=True)
class Motion:
    """`start` is the position, the velocity, then any spin."""

    name: str
    start: Sequence[float]
    hz: int
    equation: Equation


def fading(library: ModuleType, number: Callable[[float], Number]) -> Slope:
    gravity, log_retain = number(-9.81), library.log(number(0.5))

    def slope(t: Number, state: Sequence[Number]) -> list[Number]:
        _, _, vx, vy = state
        drag = log_retain * library.exp(log_retain * t)
        return [vx, vy, drag * vx, gravity + drag * vy]

    return slope


def quadratic(library: ModuleType, number: Callable[[float], Number]) -> Slope:
    gravity, coefficient = number(-9.81), number(0.05)

    def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
        _, _, vx, vy = state
        drag = -coefficient * library.sqrt(vx * vx + vy * vy)
        return [vx, vy, drag * vx, gravity + drag * vy]

    return slope


def golf_drive(library: ModuleType, number: Callable[[float], Number]) -> Slope:
    """Quadratic drag in a wind, and the lift of a spin that dies away."""
    gravity, coefficient, lift, angular_drag = map(number, [-9.81, 0.005, 0.0005, 0.04])
    wind_x, wind_z = number(-2.0), number(1.0)

    def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
        vx, vy, vz, wx, wy, wz = state[3:]
        ux, uy, uz = vx - wind_x, vy, vz - wind_z
        drag = -coefficient * library.sqrt(ux * ux + uy * uy + uz * uz)
        acceleration = [
            drag * ux + lift * (wy * uz - wz * uy),
            drag * uy + lift * (wz * ux - wx * uz) + gravity,
            drag * uz + lift * (wx * uy - wy * ux),
        ]
        return [vx, vy, vz, *acceleration, *(-angular_drag * part for part in (wx, wy, wz))]

    return slope


def pendulum(_library: ModuleType, number: Callable[[float], Number]) -> Slope:
    """A body on the inside of the unit circle, whose push is a Lagrange multiplier."""
    gravity = number(-10.0)

    def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
        x, y, vx, vy = state
        push = vx * vx + vy * vy + gravity * y
        return [vx, vy, -push * x, gravity - push * y]

    return slope


MOTIONS = [
    Motion("fading", [0.0, 10.0, 12.0, 8.0], 60, fading),
    Motion("quadratic", [0.0, 10.0, 12.0, 8.0], 60, quadratic),
    Motion("golf-drive", [0.0, 0.0, 0.0, 65.0, 14.0, 0.0, 0.0, 30.0, 280.0], 100, golf_drive),
    Motion("pendulum", [0.0, -1.0, 4.0, 0.0], 150, pendulum),
]
