"""The text of the data files. A float is written as the shortest decimal that reads back as it."""

import csv
import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from .errors import Failure
from .scenario import Scenario
from .solution import Event, State
from .vectors import AXES


def read_column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        cells = [row.get(name) or "" for row in csv.DictReader(file)]
    if not cells or not all(cells):
        raise Failure(f"{path.name} needs a column `{name}`, filled in every row")
    return cells


def read_numbers(path: Path, name: str) -> list[float]:
    try:
        numbers = [float(cell) for cell in read_column(path, name)]
    except ValueError as error:
        raise Failure(f"{path.name}: {error}") from error
    if not all(map(math.isfinite, numbers)):
        raise Failure(f"{path.name}: the column `{name}` must be finite")
    return numbers


def table_text(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])


def samples_text(scenario: Scenario, samples: Iterable[State[float]]) -> str:
    n = scenario.dimensions
    spin_columns = {2: "spin"} if n == 2 else {i: f"spin_{name}" for i, name in enumerate(AXES)}
    if scenario.spin is None:
        spin_columns = {}
    return table_text(
        ["t", *AXES[:n], *(f"v{name}" for name in AXES[:n]), *spin_columns.values()],
        (
            [it.time, *it.position[:n], *it.velocity[:n], *(it.spin[i] for i in spin_columns)]
            for it in samples
        ),
    )


def events_text(scenario: Scenario, events: Iterable[Event[float]]) -> str:
    """JSON with one event a line."""
    objects = (
        {
            "kind": event.kind,
            "t": event.after.time,
            "position": event.after.position[: scenario.dimensions],
            "velocity": event.after.velocity[: scenario.dimensions],
        }
        for event in events
    )
    return '{"events": [' + ",".join(f"\n  {json.dumps(it)}" for it in objects) + "\n]}\n"
