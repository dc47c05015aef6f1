"""Follows the body from stretch to stretch."""

from collections import deque
from collections.abc import Iterable, Sequence

from flint import arb, ctx

from ..errors import Unsupported
from ..scenario import COMMON_KEYS, Ball, Scenario, Segment
from ..solution import Solution, round_solutions
from ..vectors import sign
from .contacts import World
from .crossings import first_crossing
from .instants import apply_inputs, initial_state, resolve_impact
from .stretch import Stretch, begin_stretch

KEYS = (
    COMMON_KEYS
    | {"size", "spin", "inertia", "lift", "angular_drag"}
    | {"spring.stiffness", "spring.damping", "spring.anchor", "spring.velocity"}
    | {"wall.friction", "wall.velocity"}
    | {"obstacle.ball", "obstacle.segment", "obstacle.box", "obstacle.velocity"}
    | {"obstacle.restitution", "obstacle.friction", "obstacle.breaks"}
    | {"input.impulse", "input.scale", "input.when", "input.slower_than"}
    | {"control.at", "control.until", "control.when", "control.slower_than"}
    | {"control.gravity_scale", "control.toward", "control.rate", "control.acceleration"}
)
LAWS = ("none", "linear", "fading", "quadratic")

# The bits to which the two runs sum series.
PRECISIONS = (185, 230)
# Arithmetic carries this many times those bits, which is more than roots are found to.
WORKING_FACTOR = 3
# The coarser run takes 2^-140 for 0. This leaves room for such a residue to grow.
ZERO_BELOW = 2.0**-120
# In seconds. It bounds a stretch whose series ends, and so the cells in which roots are sought.
MAX_LENGTH = 0.5
# It ends a run that stalls, as on endless bounces in a finite time.
MAX_STRETCHES = 6000


def solve(scenario: Scenario, times: Sequence[float]) -> Solution[float]:
    """The states at the times, and each `impact` and `rest`."""
    _check_limits(scenario)
    coarse, fine = (_run(scenario, times, bits) for bits in PRECISIONS)
    return round_solutions(coarse, fine, ZERO_BELOW)


def _check_limits(scenario: Scenario) -> None:
    if scenario.drag.law not in LAWS:
        raise Unsupported(f"this folder's solver does not model the law `{scenario.drag.law}`")
    for press in scenario.inputs:
        if press.until is not None and (press.velocity or press.impulse or press.scale):
            raise Unsupported("an input with `until` may only accelerate")
        if press.acceleration and (press.when or press.slower_than is not None):
            raise Unsupported("an input that accelerates may have no condition")
    for surface in scenario.surfaces:
        if isinstance(surface.shape, Segment) and scenario.radius == 0:
            raise Unsupported("a segment needs a body with a radius")
        if isinstance(surface.shape, Ball | Segment) and any(map(sign, scenario.size)):
            raise Unsupported("a body with a size meets only walls and boxes")


def _run(scenario: Scenario, times: Sequence[float], bits: int) -> Solution[arb]:
    ctx.prec = WORKING_FACTOR * bits
    world, pending = World(scenario, bits), deque(map(arb, times))
    state = initial_state(world)
    solution: Solution[arb] = Solution()
    for _ in range(MAX_STRETCHES):
        state = resolve_impact(world, state, solution.events)
        state = apply_inputs(world, state)
        # An input may drive the body into a surface.
        state = resolve_impact(world, state, solution.events)

        stretch = begin_stretch(world, state)
        until = _end_of(stretch, world, pending)
        while pending and pending[0] < until:
            solution.samples.append(stretch.state_at(pending.popleft()))
        if not pending:
            return solution
        state = stretch.state_at(until)
    raise Unsupported(f"the motion has more than {MAX_STRETCHES} stretches")


def _end_of(stretch: Stretch, world: World, sample_times: Iterable[arb]) -> arb:
    """When a guard fails, an input or control switches, or the series stop being accurate."""
    stop = world.scenario.next_switch(stretch.start, (stretch.start + MAX_LENGTH).mid())
    length = stretch.accurate_length(world.tolerance.bits, (stop - stretch.start).mid())
    for guard in stretch.guards:
        crossing = first_crossing(guard, length, world.tolerance)
        if crossing is not None:
            length = crossing
    # An end within noise of a switch or a sample is at it, so that the sample follows the event.
    end = (stretch.start + length).mid()
    for exact in [stop, *sample_times]:
        if world.tolerance.is_zero(end - exact):
            end = exact
    return end
