"""Follows the body from event to event."""

from collections import deque
from collections.abc import Sequence

from flint import arb, ctx

from ..errors import Unsupported
from ..scenario import COMMON_KEYS, Scenario
from ..solution import Event, Solution, State, round_solutions
from ..vectors import ZERO, midpoints, sign
from .events import first_event, guards_of
from .stretch import begin_stretch
from .walls import Wall, walls_of

KEYS = COMMON_KEYS | {"drag.deceleration"}
# Without the keys that cause events.
FLIGHT_KEYS = {
    key for key in COMMON_KEYS if not key.startswith(("wall.", "input.", "max_fall_speed"))
}
LAWS = ("none", "linear", "fading", "launch", "quadratic", "brake")

# The bits to which the two runs find roots and sum series.
PRECISIONS = (150, 210)
# Arithmetic carries this many times those bits, as the closed forms cancel when drag is faint.
WORKING_FACTOR = 4
# What should be 0 at an event is left near 2^-150 by the coarser run.
ZERO_BELOW = 2.0**-130


def solve_flight(scenario: Scenario, times: Sequence[float]) -> Solution[float]:
    """One stretch. No root is sought, so a tiny value is no residue, and is kept."""
    _check_limits(scenario)

    def run(bits: int) -> Solution[arb]:
        ctx.prec = WORKING_FACTOR * bits
        start = State(ZERO, scenario.position, scenario.velocity)
        flight = begin_stretch(scenario, [], start, bits).flight
        return Solution([flight(arb(t)) if t else start for t in times])

    coarse, fine = map(run, PRECISIONS)
    return round_solutions(coarse, fine, zero_below=0.0)


def solve(scenario: Scenario, times: Sequence[float]) -> Solution[float]:
    """The states at the times, and every event."""
    _check_limits(scenario)
    coarse, fine = (_run(scenario, times, bits) for bits in PRECISIONS)
    return round_solutions(coarse, fine, ZERO_BELOW)


def _check_limits(scenario: Scenario) -> None:
    if scenario.drag.law not in LAWS:
        raise Unsupported(f"there is no drag law `{scenario.drag.law}`")
    if scenario.max_fall_speed is not None and sum(abs(sign(g)) for g in scenario.gravity) != 1:
        raise Unsupported("`max_fall_speed` needs gravity along one axis")


def _run(scenario: Scenario, times: Sequence[float], bits: int) -> Solution[arb]:
    ctx.prec = WORKING_FACTOR * bits
    walls, pending = walls_of(scenario), deque(map(arb, times))
    end = max(scenario.duration, pending[-1])
    state = State(ZERO, scenario.position, scenario.velocity)
    supports: set[Wall] = set()
    solution: Solution[arb] = Solution()
    while True:
        stretch = begin_stretch(scenario, walls, state, bits)
        solution.events.extend(Event("leave", stretch.start) for _ in supports - stretch.supports)
        supports = set(stretch.supports)

        stop = scenario.next_switch(state.time, end)
        found = first_event(list(guards_of(scenario, walls, stretch)), state.time, stop, bits)
        until = found[0] if found else stop
        is_last = not found and stop == end
        while pending and (is_last or pending[0] < until):
            t = pending.popleft()
            solution.samples.append(stretch.start if t == state.time else stretch.flight(t))
        if is_last:
            return solution

        reached = stretch.flight(until)
        state = State(until, midpoints(reached.position), midpoints(reached.velocity))
        if found:
            guard = found[1]
            event = guard.respond(state)
            solution.events.append(event)
            state = event.after
            if event.kind == "rest" and guard.wall:
                supports.add(guard.wall)
