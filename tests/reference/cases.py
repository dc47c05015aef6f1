"""Which files are generated, from which inputs, and by which solver."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from . import digits, motion, special, world
from .errors import Failure
from .formats import events_text, read_column, read_numbers, samples_text, table_text
from .scenario import read_scenario
from .store import Files

# Computes the files of one case. It writes nothing.
Case = Callable[[], Files]

# The digits that the tests of MPFR and of precision ask for.
FADING_VY_DIGITS, FADING_Y_DIGITS, QUADRATIC_X_DIGITS = 1000, 60, 40


def find_cases(data: Path, names: Sequence[str]) -> dict[str, Case]:
    """The cases with these names or in these folders. With no names, all of them."""
    cases: dict[str, Case] = {
        "ei": partial(_ei, data / "ei.csv"),
        "special": partial(_special, data / "special.csv"),
        "digits": partial(_digits, data / "digits.json"),
    }
    folders = {"flight": _flight, "motion": _motion, "control": _world, "world": _world}
    for folder, generate in folders.items():
        for path in sorted((data / folder).glob("*.toml")):
            cases[f"{folder}/{path.stem}"] = partial(generate, path)

    chosen: dict[str, Case] = {}
    for name in names:
        found = {key: case for key, case in cases.items() if name in (key, key.split("/")[0])}
        if not found:
            raise Failure(f"there is no case or folder `{name}`; see --help")
        chosen |= found
    return chosen or cases


def _ei(path: Path) -> Files:
    rows = [(x, special.evaluate("ei", x)) for x in read_numbers(path, "x")]
    return {path: table_text(["x", "ei"], rows)}


def _special(path: Path) -> Files:
    calls = zip(read_column(path, "function"), read_numbers(path, "x"))
    rows = [(name, x, special.evaluate(name, x)) for name, x in calls]
    return {path: table_text(["function", "x", "value"], rows)}


def _digits(path: Path) -> Files:
    try:
        calls = [(x, count) for x, count, *_ in json.loads(path.read_bytes())["ei"]]
    except (KeyError, TypeError, ValueError) as error:
        raise Failure(f"{path.name} needs a list `ei` of [argument, digits]: {error}") from error
    values = {
        "ei": [[x, count, digits.ei(x, count)] for x, count in calls],
        "fading_vy": digits.fading_vy(FADING_VY_DIGITS),
        "fading_y": digits.fading_y(FADING_Y_DIGITS),
        "quadratic_x": digits.quadratic_x(QUADRATIC_X_DIGITS),
    }
    return {path: json.dumps(values, indent=1)}


def _flight(path: Path) -> Files:
    scenario = read_scenario(path, motion.FLIGHT_KEYS)
    solution = motion.solve_flight(scenario, _times(path))
    return {path.with_suffix(".csv"): samples_text(scenario, solution.samples)}


def _motion(path: Path) -> Files:
    scenario = read_scenario(path, motion.KEYS)
    solution = motion.solve(scenario, _times(path))
    return {
        path.with_suffix(".csv"): samples_text(scenario, solution.samples),
        path.with_suffix(".events.json"): events_text(scenario, solution.events),
    }


def _world(path: Path) -> Files:
    scenario = read_scenario(path, world.KEYS)
    solution = world.solve(scenario, _times(path))
    impacts = events_text(scenario, solution.events) if solution.events else None
    return {
        path.with_suffix(".csv"): samples_text(scenario, solution.samples),
        path.with_suffix(".impacts.json"): impacts,
    }


def _times(scenario_path: Path) -> list[float]:
    path = scenario_path.with_suffix(".csv")
    times = read_numbers(path, "t")
    if times[0] < 0 or times != sorted(times):
        raise Failure(f"{path.name}: the times must ascend from 0 or later")
    return times
