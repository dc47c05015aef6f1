"""Lists the modes that may follow an instant, the more constrained first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product
from typing import TypeVar

from flint import arb

from ..scenario import Control, Surface
from ..solution import State
from ..vectors import Field, Scalar, basis, cross, dot
from .conditions import thresholds
from .contacts import Touch, World
from .geometry import Region

Key = TypeVar("Key")


class Grip(Enum):
    FRICTIONLESS = auto()
    STICK = auto()
    SLIP_FORWARD = auto()  # In 2D, along `tangent`.
    SLIP_BACKWARD = auto()
    SLIP = auto()  # In 3D, where the direction turns.


@dataclass(frozen=True)
class Contact:
    surface: Surface
    region: Region
    grip: Grip


@dataclass(frozen=True)
class Mode:
    contacts: list[Contact]
    controls: list[Control]  # Those whose span has this instant. Their conditions may yet fail.
    # For each threshold of a condition, the sign of the velocity along gravity minus it.
    threshold_sides: Mapping[float, int]
    # For each control and axis, the sign of the target minus the velocity. At 0, it is held there.
    target_sides: Mapping[tuple[Control, int], int]
    capped: bool  # Whether the body is held at `max_fall_speed`.


def tangent(normal: Field) -> Field:
    """In 2D, the normal turned by a right angle."""
    return cross(basis(2), normal)


def candidate_modes(world: World, state: State[arb]) -> Iterator[Mode]:
    def sides(x: Scalar, if_zero: list[int]) -> list[int]:
        side = world.tolerance.sign(x)
        return [side] if side else if_zero

    scenario, fall_speed = world.scenario, dot(state.velocity, world.down)
    contacts: dict[Surface, list[Contact]] = {}
    for touch in world.resting_touches(state):
        contacts.setdefault(touch.surface, []).extend(
            Contact(touch.surface, touch.region, grip) for grip in _grips(world, touch, state)
        )
    controls = [control for control in scenario.controls if control.spans(state.time)]
    speeds = sorted({speed for control in controls for speed in thresholds(control)})
    threshold_sides = {speed: sides(fall_speed - speed, [1, -1]) for speed in speeds}
    target_sides = {
        (control, axis): sides(target - state.velocity[axis], [0, 1, -1])
        for control in controls
        if control.rate is None
        for axis, target in control.toward.items()
    }
    cap = scenario.max_fall_speed
    at_cap = cap is not None and world.tolerance.is_zero(cap - fall_speed)

    # None is the choice to leave a surface.
    for chosen in product(*([*options, None] for options in contacts.values())):
        for at_thresholds, at_targets, capped in product(
            _combinations(threshold_sides),
            _combinations(target_sides),
            [True, False] if at_cap else [False],
        ):
            yield Mode([it for it in chosen if it], controls, at_thresholds, at_targets, capped)


def _grips(world: World, touch: Touch, state: State[arb]) -> list[Grip]:
    if touch.surface.friction == 0 or world.scenario.dimensions == 1:
        return [Grip.FRICTIONLESS]
    slip = world.slip(touch.surface, touch.normal, state.velocity, state.spin)
    if world.scenario.dimensions == 3:
        return [Grip.STICK if world.tolerance.is_zero_vector(slip) else Grip.SLIP]
    direction = world.tolerance.sign(dot(slip, tangent(touch.normal)))
    if direction == 0:
        return [Grip.STICK, Grip.SLIP_FORWARD, Grip.SLIP_BACKWARD]
    return [Grip.SLIP_FORWARD if direction > 0 else Grip.SLIP_BACKWARD]


def _combinations(options: Mapping[Key, Sequence[int]]) -> list[dict[Key, int]]:
    return [dict(zip(options, chosen)) for chosen in product(*options.values())]
