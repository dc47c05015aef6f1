"""The commands as functions. Each keyword is the flag of that name: `to_hz` is `--to-hz`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats
from ._errors import error_in
from ._results import Record, Result, output_of, result_of
from ._scenario import Scenario

if TYPE_CHECKING:
    from typing_extensions import Unpack

Log: TypeAlias = str | bytes | os.PathLike[str] | ArrayLike
"""A path, a log's bytes or rows, or its text. A string is text if it has a line break."""

File: TypeAlias = tuple[str, bytes]


class Reading(TypedDict, total=False):
    """Overrides of the log reader's guesses."""

    hz: float
    time_column: str
    time_unit: Literal["s", "ms", "us", "ns", "frames", "dt", "dt-ms"]
    start: float
    position_columns: str | Sequence[str]
    velocity_columns: str | Sequence[str]
    columns: str | Sequence[str]
    shape: str
    axes: str | Sequence[str]
    scale: float
    body: str
    lines: str
    delimiter: str
    decimal: Literal["point", "comma"]
    skip_bad_rows: bool
    skip_idle: bool


class Limits(TypedDict, total=False):
    """What a check allows, and the rule to measure against in place of the exact motion."""

    tolerance: float
    velocity_tolerance: float
    spin_tolerance: float
    apex_tolerance: float
    impact_time_tolerance: float
    rule: str


class Checking(Limits, Reading, total=False):
    strict: bool


class Stepping(TypedDict, total=False):
    """How a rule is run."""

    float: Literal["f32", "f64"]
    substeps: int
    collision: Literal["reflect", "time-of-impact", "stop-short", "least-overlap"]


def check(scenario: Scenario, log: Log, **options: Unpack[Checking]) -> Result:
    """Measures a log against the exact motion, and explains a failure."""
    return _verdict(_run("check", [*_files_of(scenario), _log_file(log, "log")], options))


def diff(
    *logs: Log,
    tolerance: float | None = None,
    rates: Sequence[float] | None = None,
    **reading: Unpack[Reading],
) -> Result:
    """Compares logs of one game at several frame rates, and says why they differ."""
    files = [_log_file(log, f"log {number}") for number, log in enumerate(logs, 1)]
    return _verdict(_run("diff", files, dict(reading, tolerance=tolerance, rates=rates)))


def identify(
    log: Log,
    *,
    gravity: ArrayLike | None = None,
    noise: float | None = None,
    **reading: Unpack[Reading],
) -> Result:
    """A log's `phases`, and the `candidates` that could have made it, best first."""
    options = dict(reading, gravity=gravity, noise=noise)
    return _verdict(_run("identify", [_log_file(log, "log")], options))


def compare(
    scenario: Scenario,
    *,
    rule: str | Sequence[str] | None = None,
    hz: ArrayLike | None = None,
    tolerance: float | None = None,
    seed: int | None = None,
    **stepping: Unpack[Stepping],
) -> Result:
    """Measures rules against the exact motion, over frame rates."""
    options = dict(stepping, rule=rule, hz=hz, tolerance=tolerance, seed=seed)
    return result_of(_succeeded(_run("compare", _files_of(scenario), options)))


def simulate(
    scenario: Scenario,
    rule: str,
    *,
    hz: float | None = None,
    damping: float | None = None,
    **stepping: Unpack[Stepping],
) -> Floats:
    """A rule's own steps, as rows under the scenario's `columns`."""
    options = dict(stepping, rule=rule, hz=hz, damping=damping, json=True)
    output = _succeeded(_run("simulate", _files_of(scenario), options))
    return floats(json.loads(output.text)["samples"])


def convert(
    *,
    hz: float,
    to_hz: float | None = None,
    from_: str | None = None,
    to: str | None = None,
    damping: float | None = None,
    project_damping: float | None = None,
    scenario: Scenario | None = None,
    step_speed: float | None = None,
    step_gravity: float | None = None,
    step_factor: float | None = None,
    lerp: float | None = None,
) -> Result:
    """Carries a damping number, a lerp or per-step constants to another rule or frame rate."""
    flags = _flags(dict(locals(), scenario=scenario and "scenario"))
    return result_of(_succeeded(output_of(_native.run(["convert", *flags], _files_of(scenario)))))


def aim(
    scenario: Scenario | None = None,
    *,
    target: ArrayLike | None = None,
    target_velocity: ArrayLike | None = None,
    speed: float | None = None,
    time: float | None = None,
    angle: float | None = None,
    apex: float | None = None,
    height: float | None = None,
    rule: str | None = None,
    hz: float | None = None,
    project_damping: float | None = None,
) -> Result:
    """The `solutions` that reach a `target`, or the constants of a jump of this `height`."""
    options = dict(locals(), scenario=None)
    return result_of(_succeeded(_run("aim", _files_of(scenario), options)))


def _run(command: str, files: list[File], options: Mapping[str, object]) -> Record:
    arguments = [command, *_flags(options), "--", *(name for name, _ in files)]
    return output_of(_native.run(arguments, files))


def _flags(options: Mapping[str, object]) -> list[str]:
    return [
        "--" + name.strip("_").replace("_", "-") + ("" if value is True else f"={_text(value)}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _text(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value)


def _files_of(scenario: Scenario | None) -> list[File]:
    return [] if scenario is None else [("scenario", scenario.to_toml().encode())]


def _log_file(log: Log, name: str) -> File:
    if isinstance(log, bytes):
        return name, log
    if isinstance(log, str) and ("\n" in log or not log):
        return name, log.encode()
    if isinstance(log, str | os.PathLike):
        # A whole path cannot be taken for the name of the scenario.
        return str(Path(log).absolute()), Path(log).read_bytes()
    return name, "".join(f"{_text(row)}\n" for row in floats(log)).encode()


def _succeeded(output: Record) -> Record:
    if output.status != 0:
        raise error_in(output)
    return output


def _verdict(output: Record) -> Result:
    """A failed or inconclusive check is an answer, and no error."""
    if output.json is None:
        raise error_in(output)
    return result_of(output)
