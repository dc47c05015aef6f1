"""Checks of one's own step function.

`step(position, velocity, dt)` gets two NumPy arrays. It changes them in place, or returns the new
position and velocity. A loop with state of its own must give `engine` instead to be run at several
rates: `engine(hz)` makes a fresh step function for each.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ._arrays import Floats
from ._commands import Limits
from ._results import Record, Result, output_of, result_of
from ._scenario import Scenario

if TYPE_CHECKING:
    from typing_extensions import Unpack

Step: TypeAlias = Callable[[Floats, Floats, float], Sequence[Iterable[float]] | None]
Engine: TypeAlias = Callable[[float], Step]


def check_step(scenario: Scenario, step: Step, **limits: Unpack[Limits]) -> Result:
    """Runs a step function from the start, measures it as `check` does, and explains a failure."""
    claim = {"follows": {name: _number(limit) for name, limit in limits.items()}}
    return result_of(_judge(scenario, claim, step, None))


def assert_follows(
    scenario: Scenario, tolerance: float, step: Step | None = None, *, engine: Engine | None = None
) -> None:
    """Asserts that a step function stays within the distance `tolerance` of the exact path."""
    __tracebackhide__ = True
    _demand(_judge(scenario, {"follows": {"tolerance": _number(tolerance)}}, step, engine))


def assert_order(
    scenario: Scenario, order: float, step: Step | None = None, *, engine: Engine | None = None
) -> None:
    """Asserts that the largest error falls as `dt` to the power `order`, give or take 0.25."""
    __tracebackhide__ = True
    _demand(_judge(scenario, {"order": _number(order)}, step, engine))


def assert_frame_rate_independent(
    scenario: Scenario, tolerance: float, step: Step | None = None, *, engine: Engine | None = None
) -> None:
    """Asserts that runs at half, once, twice and four times `hz` stay this near one another."""
    __tracebackhide__ = True
    _demand(_judge(scenario, {"frame_rate_independent": _number(tolerance)}, step, engine))


def _number(value: object) -> object:
    """JSON has no NaN or infinity; as text, the library refuses them by name."""
    if value is None or isinstance(value, str):
        return value
    number = float(value)  # type: ignore[arg-type]
    return number if math.isfinite(number) else str(number)


def _demand(verdict: Record) -> None:
    __tracebackhide__ = True
    if verdict.status != 0:
        raise AssertionError(verdict.text)


def _judge(scenario: Scenario, claim: object, step: Step | None, engine: Engine | None) -> Record:
    __tracebackhide__ = True
    solved = scenario._solved

    def make(hz: float) -> Callable[[Floats, float], list[float]]:
        if step and not engine:
            return _on_rows(step, solved.dimensions())
        if engine and not step:
            return _on_rows(engine(hz), solved.dimensions())
        raise TypeError("give either `step` or `engine`")

    return output_of(solved.judge(json.dumps(claim), engine is None, make))


def _on_rows(step: Step, axes: int) -> Callable[[Floats, float], list[float]]:
    """The step on a position and a velocity that are end to end."""

    def advance(row: Floats, dt: float) -> list[float]:
        returned = step(row[:axes], row[axes:], dt)
        vectors = [row[:axes], row[axes:]] if returned is None else returned
        parts = [list(vector)[:axes] for vector in vectors if isinstance(vector, Iterable)]
        if [len(part) for part in parts] != [axes, axes]:
            raise TypeError(f"a step returns None, or (position, velocity) with {axes} axes each")
        return parts[0] + parts[1]

    return advance
