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
class Surface:
    """In 2D: a round peg that the body's centre stays `reach` from, or with no centre the floor y = 0."""

    restitution: float
    center: tuple[float, float] | None = None
    reach: float = 0.0

    def gap(self, state: Sequence[Number], number: Callable[[float], Number]) -> Number:
        """It falls through zero at an impact."""
        if self.center is None:
            return state[1]
        x, y = state[0] - number(self.center[0]), state[1] - number(self.center[1])
        return x * x + y * y - number(self.reach * self.reach)

    def rebound(self, state: Sequence[Number]) -> list[Number]:
        """The velocity just after an impact."""
        x, y, vx, vy = state
        if self.center is None:
            return [vx, -self.restitution * vy]
        x, y = x - self.center[0], y - self.center[1]
        kick = (1 + self.restitution) * (x * vx + y * vy) / (x * x + y * y)
        return [vx - kick * x, vy - kick * y]


@dataclass(frozen=True)
class Motion:
    """`start` is the position, the velocity, then any spin."""

    name: str
    start: Sequence[float]
    hz: float
    equation: Equation
    surfaces: Sequence[Surface] = ()


def fading(library: ModuleType, number: Callable[[float], Number]) -> Slope:
    gravity, log_retain = number(-9.81), library.log(number(0.5))

    def slope(t: Number, state: Sequence[Number]) -> list[Number]:
        _, _, vx, vy = state
        drag = log_retain * library.exp(log_retain * t)
        return [vx, vy, drag * vx, gravity + drag * vy]

    return slope


def quadratic(coefficient: float) -> Equation:
    def equation(library: ModuleType, number: Callable[[float], Number]) -> Slope:
        gravity, factor = number(-9.81), number(-coefficient)

        def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
            _, _, vx, vy = state
            drag = factor * library.sqrt(vx * vx + vy * vy)
            return [vx, vy, drag * vx, gravity + drag * vy]

        return slope

    return equation


def falling(_library: ModuleType, number: Callable[[float], Number]) -> Slope:
    acceleration = [number(0.0), number(-9.81)]
    return lambda _t, state: [state[2], state[3], *acceleration]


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


def tumbling(_library: ModuleType, number: Callable[[float], Number]) -> Slope:
    """The spin about the world's axes, and a quaternion. The moments are 1, 2 and 3."""
    one, half, third = number(1.0), number(0.5), number(1.0) / number(3.0)

    def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
        wx, wy, wz, x, y, z, w = state
        rotation = [
            [one - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), one - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), one - 2 * (x * x + y * y)],
        ]
        a, b, c = (i * wx + j * wy + k * wz for i, j, k in zip(*rotation))
        own = [-b * c, c * a, -third * a * b]
        turning = [
            wx * w + wy * z - wz * y,
            wy * w + wz * x - wx * z,
            wz * w + wx * y - wy * x,
            -(wx * x + wy * y + wz * z),
        ]
        spin = [i * own[0] + j * own[1] + k * own[2] for i, j, k in rotation]
        return [*spin, *(half * part for part in turning)]

    return slope


def double_pendulum(_library: ModuleType, number: Callable[[float], Number]) -> Slope:
    """Masses of 2 and 1 on rods of length 1, whose pulls are Lagrange multipliers."""
    gravity, half = number(-9.81), number(0.5)

    def slope(_t: Number, state: Sequence[Number]) -> list[Number]:
        x, y, vx, vy, bx, by, bvx, bvy = state
        dx, dy, ux, uy = x - bx, y - by, vx - bvx, vy - bvy
        coupling = half * (x * dx + y * dy)
        first, second = vx * vx + vy * vy + gravity * y, ux * ux + uy * uy
        determinant = number(0.75) - coupling * coupling
        upper = (number(1.5) * first - coupling * second) / determinant
        lower = (half * second - coupling * first) / determinant
        ax, ay = -half * (upper * x + lower * dx), gravity - half * (upper * y + lower * dy)
        return [vx, vy, ax, ay, bvx, bvy, lower * dx, gravity + lower * dy]

    return slope


PEGS = [
    Surface(0.75, (2.0 * column + row % 2 - 5, 10.0 - 2 * row), 0.75)
    for row in range(6)
    for column in range(6)
]

MOTIONS = [
    Motion("fading", [0.0, 10.0, 12.0, 8.0], 60, fading),
    Motion("quadratic", [0.0, 10.0, 12.0, 8.0], 60, quadratic(0.05)),
    Motion("golf-drive", [0.0, 0.0, 0.0, 65.0, 14.0, 0.0, 0.0, 30.0, 280.0], 100, golf_drive),
    Motion("pendulum", [0.0, -1.0, 4.0, 0.0], 150, pendulum),
    Motion("bounces", [0.0, 10.0, 12.0, 8.0], 5.83, quadratic(0.01), [Surface(1.0)]),
    Motion("pegs", [0.3, 12.0, 0.5, 0.0], 100, falling, PEGS),
    Motion("tumbling", [0.125, 4.0, 0.125, 0.0, 0.0, 0.0, 1.0], 100, tumbling),
    Motion("double-pendulum", [1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0], 120, double_pendulum),
]
