"""Running a physics engine through the suite.

`engine(scenario)` steps a new world at `scenario.hz`, for `scenario.duration`. It returns a row for each
step under `scenario.columns`, or a log's text, or `None` to skip the scenario.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias, cast

from numpy.typing import ArrayLike

from . import _native
from ._arrays import floats
from ._requests import request_of
from ._results import response_of, result_of
from ._scenario import Scenario, ScenarioLike, source_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._generated.requests import SuiteRequest
    from ._result_types import SuiteReport

Engine: TypeAlias = Callable[[Scenario], ArrayLike | str | None]


def suite(
    engine: Engine,
    /,
    *,
    scenarios: Mapping[str, ScenarioLike] | None = None,
    baseline: Mapping[str, str] | os.PathLike[str] | str | None = None,
    **options: Unpack[SuiteRequest],
) -> SuiteReport:
    """Says whether an engine converges to the exact motion as its step shrinks.

    `scenarios` are run in place of the suite's. `baseline` gives the known failures and skips, as in
    `{"tumbling": "fail"}`, or is the path of a file of them.
    """

    def run(keys: str) -> str | None:
        scenario = Scenario(**json.loads(keys))
        rows = engine(scenario)
        return rows if rows is None or isinstance(rows, str) else _log(scenario, rows)

    own = [dict(source_of(it) or {}, name=name) for name, it in (scenarios or {}).items()]
    request = request_of(dict(options, scenarios=own, baseline=_baseline(baseline)))
    return cast("SuiteReport", result_of(response_of(_native.suite(request, run))))


def _baseline(known: Mapping[str, str] | os.PathLike[str] | str | None) -> dict[str, str] | None:
    if not isinstance(known, Mapping):
        return None if known is None else {"path": os.fspath(known)}
    lines = (
        " = ".join(json.dumps(it, ensure_ascii=False) for it in pair) for pair in known.items()
    )
    return {"name": "baseline", "text": "\n".join(lines)}


def _log(scenario: Scenario, rows: ArrayLike) -> str:
    """A row may stop short of the last columns."""
    table, columns = floats(rows), scenario.columns
    if table.ndim != 2 or table.shape[1] > len(columns):
        raise ValueError(f"an engine must return rows under the columns {', '.join(columns)}")
    lines = [columns[: table.shape[1]], *table.tolist()]
    return "\n".join(",".join(map(str, line)) for line in lines)
