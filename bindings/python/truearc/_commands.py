"""The commands as functions. Each keyword is the flag of that name: `to_hz` is `--to-hz`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats
from ._errors import error_in
from ._requests import call
from ._results import Record, result_of
from ._scenario import ScenarioLike, source_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._generated import requests
    from ._result_types import Aimed, Checked, Conversion, Difference, Identification, Survey

Log: TypeAlias = str | bytes | os.PathLike[str] | IO[str] | IO[bytes] | ArrayLike
"""A path, an open file, or a log's bytes, rows or text. A string is text if it has a line break."""


def check(scenario: ScenarioLike, log: Log, **options: Unpack[requests.CheckRequest]) -> Checked:
    """Measures a log against the exact motion, and explains a failure."""
    request = dict(options, scenario=source_of(scenario), log=_source(log, "log"))
    return cast("Checked", result_of(call("check", request)))


def diff(*logs: Log, **options: Unpack[requests.DiffRequest]) -> Difference:
    """Compares logs of one game at several frame rates, and says why they differ."""
    sources = [_source(log, f"log {number}") for number, log in enumerate(logs, 1)]
    return cast("Difference", result_of(call("diff", dict(options, logs=sources))))


def identify(
    log: Log, *, scenario: ScenarioLike | None = None, **options: Unpack[requests.IdentifyRequest]
) -> Identification:
    """A log's `phases` and `candidates`, best first; or the `launcher` of a table of test shots."""
    request = dict(options, scenario=source_of(scenario), log=_source(log, "log"))
    return cast("Identification", result_of(call("identify", request)))


def compare(scenario: ScenarioLike, **options: Unpack[requests.CompareRequest]) -> Survey:
    """Measures rules against the exact motion, over frame rates."""
    return cast("Survey", result_of(_solve("compare", scenario, options)))


def simulate(
    scenario: ScenarioLike, rule: str, **options: Unpack[requests.SimulateRequest]
) -> Floats:
    """A rule's own steps, as rows under the scenario's `columns`."""
    return floats(_solve("simulate", scenario, dict(options, rule=rule))["result"]["samples"])


def convert(
    *, scenario: ScenarioLike | None = None, **options: Unpack[requests.ConvertRequest]
) -> Conversion:
    """Carries a damping number, a lerp or per-step constants to another rule or frame rate."""
    return cast("Conversion", result_of(_solve("convert", scenario, options)))


def aim(scenario: ScenarioLike | None = None, **options: Unpack[requests.AimRequest]) -> Aimed:
    """The `solutions` that reach a `target`, or the constants of a jump of this `height`."""
    return cast("Aimed", result_of(_solve("aim", scenario, options)))


def _solve(operation: str, scenario: ScenarioLike | None, options: Mapping[str, object]) -> Record:
    """For an operation whose result is of no use if it falls short."""
    response = call(operation, dict(options, scenario=source_of(scenario)))
    if response["shortfall"]:
        raise error_in(response["shortfall"])
    return response


def _source(log: Log, name: str) -> dict[str, str]:
    if hasattr(log, "read"):
        content, path = log.read(), getattr(log, "name", None)
        name = path if isinstance(path, str) else name
        text = content if isinstance(content, str) else _native.decode(content)
    elif isinstance(log, bytes):
        text = _native.decode(log)
    elif isinstance(log, str) and ("\n" in log or not log):
        text = log
    elif isinstance(log, str | os.PathLike):
        # Read here, so that a missing file raises Python's own error.
        name, text = str(Path(log).absolute()), _native.decode(Path(log).read_bytes())
    else:
        rows = floats(log).tolist()
        cells = (row if isinstance(row, list) else [row] for row in rows)
        text = "".join(f"{','.join(map(str, row))}\n" for row in cells)
    return {"name": name, "text": text}
