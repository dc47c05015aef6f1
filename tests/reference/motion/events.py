"""The events that can end a stretch, and the search for the first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from flint import arb

from ..roots import find_root
from ..scenario import Scenario
from ..solution import Event, State
from ..vectors import XYZ, ZERO, add, dot, midpoints, scale, sign, with_component
from .stretch import Stretch, fall_axis, noise
from .walls import Wall

# In seconds. A guard is taken to turn at most once in this time.
SCAN_STEP = 1 / 64


@dataclass(frozen=True)
class Guard:
    """An event happens where `level` falls through 0."""

    level: Callable[[arb], arb]
    respond: Callable[[State[arb]], Event[arb]]
    slope: Callable[[arb], arb] | None = None  # If the level may dip and rise within a step.
    wall: Wall | None = None


def guards_of(scenario: Scenario, walls: list[Wall], stretch: Stretch) -> Iterator[Guard]:
    yield from (_impact(scenario, stretch, it) for it in walls if it not in stretch.supports)
    down = fall_axis(scenario)
    if down is not None:
        yield Guard(
            level=lambda t: -dot(scenario.gravity, stretch.flight(t).velocity),
            respond=lambda state: Event("apex", state),
        )
    for axis in XYZ:
        direction = sign(stretch.start.velocity[axis])
        if sign(scenario.drag.deceleration[axis]) and direction and axis not in stretch.steady_axes:
            yield _reaching("stop", stretch, axis, ZERO, -direction)
    if down is not None and scenario.max_fall_speed is not None and down not in stretch.steady_axes:
        direction = sign(scenario.gravity[down])
        yield _reaching("cap", stretch, down, scenario.max_fall_speed * direction, direction)


def _impact(scenario: Scenario, stretch: Stretch, wall: Wall) -> Guard:
    def respond(state: State[arb]) -> Event[arb]:
        speed = -dot(state.velocity, wall.normal)
        kind, rebound = "impact", wall.restitution * speed
        if rebound.mid() < scenario.rest_speed or wall.crosses(stretch.held_axes):
            kind, rebound = "rest", ZERO
        velocity = midpoints(add(state.velocity, scale(wall.normal, speed + rebound)))
        return Event(kind, State(state.time, state.position, velocity))

    return Guard(
        level=lambda t: wall.gap(stretch.flight(t).position),
        respond=respond,
        slope=lambda t: dot(wall.normal, stretch.flight(t).velocity),
        wall=wall,
    )


def _reaching(kind: str, stretch: Stretch, axis: int, target: arb, direction: int) -> Guard:
    """The velocity on one axis reaches a target, from below if `direction` is 1."""
    return Guard(
        level=lambda t: (target - stretch.flight(t).velocity[axis]) * direction,
        respond=lambda state: Event(
            kind, State(state.time, state.position, with_component(state.velocity, axis, target))
        ),
    )


def first_event(guards: list[Guard], start: arb, stop: arb, bits: int) -> tuple[arb, Guard] | None:
    """The first guard to fall through 0 in (start, stop], and when."""

    def crossing(guard: Guard, low: arb, high: arb) -> arb | None:
        cuts = [low, high]
        if guard.slope and sign(guard.slope(low)) * sign(guard.slope(high)) < 0:
            cuts.insert(1, find_root(guard.slope, low, high, bits))
        for a, b in pairwise(cuts):
            # The event that began the stretch has left its guard within noise of 0.
            above = guard.level(a).mid() > (noise(bits) if a == start else 0)
            if above and sign(guard.level(b)) <= 0:
                return find_root(guard.level, a, b, bits)
        return None

    low = start
    while low < stop:
        high = min((low + SCAN_STEP).mid(), stop)
        found = [(t, guard) for guard in guards if (t := crossing(guard, low, high)) is not None]
        if found:
            return min(found, key=lambda pair: pair[0])
        low = high
    return None
