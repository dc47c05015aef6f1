"""Checks of one's own step function.

`step(position, velocity, dt)` gets two NumPy arrays. It changes them in place, or returns the new
position and velocity. A loop with state of its own must give `engine` instead to be run at several
rates: `engine(hz)` makes a fresh step function for each.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias, cast

from . import _native
from ._arrays import Floats
from ._requests import request_of
from ._results import response_of, result_of
from ._scenario import Scenario, ScenarioLike, scenario_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._generated.requests import CheckStepRequest
    from ._result_types import Checked

Step: TypeAlias = Callable[[Floats, Floats, float], Sequence[Iterable[float]] | None]
Engine: TypeAlias = Callable[[float], Step]
_RowStep: TypeAlias = Callable[[Floats, float], list[float]]


def check_step(scenario: ScenarioLike, step: Step, **limits: Unpack[CheckStepRequest]) -> Checked:
    """Runs a step function from the start, measures it as `check` does, and explains a failure."""
    scenario = scenario_of(scenario)
    request = request_of(dict(limits, scenario=scenario._source()))
    response = _native.check_step(request, _engine_on_rows(scenario, step, None))
    return cast("Checked", result_of(response_of(response)))


def assert_follows(
    scenario: ScenarioLike,
    tolerance: float,
    step: Step | None = None,
    *,
    engine: Engine | None = None,
) -> None:
    """Asserts that a step function stays within the distance `tolerance` of the exact path."""
    __tracebackhide__ = True
    _demand(_native.check_step, scenario, step, engine, tolerance=tolerance)


def assert_order(
    scenario: ScenarioLike, order: float, step: Step | None = None, *, engine: Engine | None = None
) -> None:
    """Asserts that the largest error falls as `dt` to the power `order`, give or take 0.25."""
    __tracebackhide__ = True
    _demand(_native.check_rates, scenario, step, engine, order=order, is_shared=engine is None)


def assert_frame_rate_independent(
    scenario: ScenarioLike,
    tolerance: float,
    step: Step | None = None,
    *,
    engine: Engine | None = None,
) -> None:
    """Asserts that runs at half, once, twice and four times `hz` stay this near one another."""
    __tracebackhide__ = True
    claim = {"tolerance": tolerance, "is_shared": engine is None}
    _demand(_native.check_rates, scenario, step, engine, **claim)


def _demand(
    judge: Callable[[str, Callable[[float], _RowStep]], str],
    scenario: ScenarioLike,
    step: Step | None,
    engine: Engine | None,
    **claim: object,
) -> None:
    __tracebackhide__ = True
    scenario = scenario_of(scenario)
    request = request_of(dict(claim, scenario=scenario._source()))
    response = response_of(judge(request, _engine_on_rows(scenario, step, engine)))
    if response["status"] != 0:
        raise AssertionError(response["text"])


def _engine_on_rows(
    scenario: Scenario, step: Step | None, engine: Engine | None
) -> Callable[[float], _RowStep]:
    axes = scenario._solved.dimensions()
    if step and not engine:
        return lambda _: _on_rows(step, axes)
    if engine and not step:
        return lambda hz: _on_rows(engine(hz), axes)
    raise TypeError("give either `step` or `engine`")


def _on_rows(step: Step, axes: int) -> _RowStep:
    """The step on a position and a velocity that are end to end."""

    def advance(row: Floats, dt: float) -> list[float]:
        returned = step(row[:axes], row[axes:], dt)
        vectors = [row[:axes], row[axes:]] if returned is None else returned
        parts = [list(vector)[:axes] for vector in vectors if isinstance(vector, Iterable)]
        if [len(part) for part in parts] != [axes, axes]:
            raise TypeError(f"a step returns None, or (position, velocity) with {axes} axes each")
        return parts[0] + parts[1]

    return advance
