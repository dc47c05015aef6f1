"""Sets up a stretch: the motion from one event to the next, under forces that do not change."""

from dataclasses import dataclass

from flint import arb

from ..errors import Unsupported
from ..scenario import Scenario
from ..solution import State
from ..vectors import XYZ, ZERO, Vector, dot, midpoints, reject, sign
from .closed_forms import Flight, closed_form
from .quadratic import QuadraticFlight
from .walls import Wall

# An event's time is known to 2^-bits. This many bits above that allow for the speeds.
NOISE_BITS = 20


@dataclass(frozen=True)
class Stretch:
    start: State[arb]  # After the inputs and walls have acted.
    flight: Flight
    supports: set[Wall]  # The walls that the body rests on.
    held_axes: set[int]  # Those whose velocity an input holds.
    steady_axes: set[int]  # Those whose velocity an input, the brake or the cap holds.


def noise(bits: int) -> arb:
    """A gap or a speed no larger than this is 0."""
    return arb(2) ** (NOISE_BITS - bits)


def fall_axis(scenario: Scenario) -> int | None:
    return next((i for i in XYZ if sign(scenario.gravity[i])), None)


def begin_stretch(scenario: Scenario, walls: list[Wall], state: State[arb], bits: int) -> Stretch:
    velocity, acceleration, held_axes = _apply_inputs(scenario, state)

    wind, supports = scenario.wind, set()
    for wall in walls:
        if abs(wall.gap(state.position)).mid() > noise(bits):
            continue
        speed = dot(velocity, wall.normal).mid()
        driven_in = speed < 0 and wall.crosses(held_axes)
        leaning = abs(speed) <= noise(bits) and sign(dot(acceleration, wall.normal)) <= 0
        if driven_in or leaning:
            supports.add(wall)
            velocity, acceleration, wind = (
                midpoints(reject(vector, wall.normal)) for vector in (velocity, acceleration, wind)
            )

    acceleration, stuck_axes = _apply_brake(scenario, velocity, acceleration)
    steady_axes = held_axes | stuck_axes | _capped_axes(scenario, velocity)
    acceleration, rates = (
        [ZERO if i in steady_axes else vector[i] for i in XYZ]
        for vector in (acceleration, scenario.drag.rates())
    )

    start, drag = State(state.time, state.position, velocity), scenario.drag
    flight: Flight
    if drag.law != "quadratic":
        flight = closed_form(drag.law, start, acceleration, wind, rates)
    elif steady_axes or any(sign(k - rates[0]) for k in rates[: scenario.dimensions]):
        raise Unsupported("quadratic drag with a held or capped velocity, or a rate for each axis")
    else:
        flight = QuadraticFlight(start, acceleration, wind, rates[0], drag.coefficient, bits)
    return Stretch(start, flight, supports, held_axes, steady_axes)


def _apply_inputs(scenario: Scenario, state: State[arb]) -> tuple[Vector, Vector, set[int]]:
    """The velocity, the acceleration and the held axes."""
    velocity, acceleration = list(state.velocity), list(scenario.gravity)
    held_axes: set[int] = set()
    for press in scenario.inputs:
        if not press.spans(state.time):
            continue
        if press.until is not None:
            held_axes.update(press.velocity)
        if press.until is not None or press.at == state.time:
            for axis, value in press.velocity.items():
                velocity[axis] = value
        for axis, value in press.acceleration.items():
            acceleration[axis] += value
    return velocity, acceleration, held_axes


def _apply_brake(
    scenario: Scenario, velocity: Vector, acceleration: Vector
) -> tuple[Vector, set[int]]:
    """Dry friction on each axis: the acceleration with it, and the axes that it keeps still."""
    braked, stuck_axes = list(acceleration), set()
    for axis, deceleration in enumerate(scenario.drag.deceleration):
        if sign(deceleration):
            if sign(velocity[axis]) == 0 and abs(acceleration[axis]).mid() <= deceleration:
                stuck_axes.add(axis)
            braked[axis] -= (sign(velocity[axis]) or sign(acceleration[axis])) * deceleration
    return braked, stuck_axes


def _capped_axes(scenario: Scenario, velocity: Vector) -> set[int]:
    axis, cap = fall_axis(scenario), scenario.max_fall_speed
    if axis is None or cap is None:
        return set()
    return {axis} if velocity[axis] * sign(scenario.gravity[axis]) >= cap else set()
