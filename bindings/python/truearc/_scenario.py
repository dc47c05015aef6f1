"""A scenario and its exact motion."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, floats
from ._keys import Keys
from ._plot import Plot, plot_of
from ._requests import call

# By the first letter of a column, and by that of a field's type.
_PARTS = {"v": "velocity", "s": "spin", "a": "orientation", "q": "orientation"}
_LACKING = {"i": -1, "f": math.nan, "U": ""}


class State(NamedTuple):
    """Where a body is, and how fast it moves. For many times, each vector has a row a time."""

    t: Floats
    position: Floats
    velocity: Floats
    spin: Floats
    """One component in 2D and three in 3D; none without `spin`, `inertia` or `moments`."""


class BodyState(NamedTuple):
    """A `State`, with an orientation."""

    t: Floats
    position: Floats
    velocity: Floats
    spin: Floats
    orientation: Floats
    """An angle in 2D and a quaternion x, y, z, w in 3D; nothing without `moments`."""


class Scenario(Keys):
    """One body or several, and the forces and surfaces that they meet.

    The keywords are the keys of a scenario file. A table is a dict, and a `[[table]]` is a list of
    dicts. `None` leaves a key out. Each key is an attribute too.
    """

    def __init__(self, **keys: Any) -> None:
        __tracebackhide__ = True
        self._solved = _native.Solved.from_keys(json.dumps(_plain(keys)))

    @classmethod
    def from_toml(cls, text: str) -> Scenario:
        """From a scenario file's text."""
        return cls._of(_native.Solved.from_toml(text, "scenario"))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Scenario:
        """From a scenario file."""
        text = _native.decode(Path(path).read_bytes())
        return cls._of(_native.Solved.from_toml(text, os.fspath(path)))

    @classmethod
    def from_catalogue(cls, name: str) -> Scenario:
        """The standard scenario of this name."""
        return cls._of(_native.Solved.from_catalogue(name))

    @classmethod
    def _of(cls, solved: _native.Solved) -> Scenario:
        scenario = cls.__new__(cls)
        scenario._solved = solved
        return scenario

    def _source(self) -> dict[str, str]:
        return {"name": "scenario", "text": self.to_toml()}

    @property
    def columns(self) -> list[str]:
        """The names of a row's values, such as t, x, y, vx, vy."""
        return self._solved.columns()

    def to_toml(self) -> str:
        """The text of a scenario file."""
        return self._solved.toml()

    def to_dict(self) -> dict[str, Any]:
        """The keys, less those at their defaults."""
        return dict(json.loads(self._solved.keys()))

    def replace(self, **keys: Any) -> Scenario:
        """A copy with some keys changed."""
        return type(self)(**(self.to_dict() | keys))

    def samples(self) -> Floats:
        """The exact rows of `truearc trace`, under `columns`."""
        return self._solved.samples().reshape(-1, len(self.columns))

    def state_at(self, time: ArrayLike) -> State:
        """The exact state at a time, or at each of many. A time may be past the duration."""
        if (count := len(self._layout())) > 1:
            raise ValueError(f"`state_at` needs one body, and there are {count}; use `bodies_at`")
        (state,) = self.bodies_at(time).values()
        return State(state.t, state.position, state.velocity, state.spin)

    def bodies_at(self, time: ArrayLike) -> dict[str, BodyState]:
        """As `state_at`, for each body by its name. With no `body` tables, that name is ""."""
        times, columns = floats(time), self.columns
        rows = self._solved.states_at(times.ravel()).reshape(*times.shape, len(columns))
        return {
            name: BodyState(rows[..., 0][()], *(rows[..., it] for it in parts.values()))
            for name, parts in self._layout().items()
        }

    def _layout(self) -> dict[str, dict[str, list[int]]]:
        """For each body, the columns of each of its vectors."""
        layout: dict[str, dict[str, list[int]]] = {}
        for index, column in list(enumerate(self.columns))[1:]:
            name, _, own = column.rpartition(".")
            parts = layout.setdefault(name, {part: [] for part in BodyState._fields[1:]})
            parts[_PARTS.get(own[0], "position")].append(index)
        return layout

    def events(self) -> NDArray[np.void]:
        """Each apex, impact, rest and other event, with the exact state just after it.

        The fields are `kind`, `t`, `position`, `velocity`, `spin`, and the index of the `wall` or
        the `obstacle` involved, which is -1 for none. With `moments` there is an `orientation`.
        With `body` tables there are the index of a `link`, and the names of the `body` and of any
        `other`. A vector that only another body has is NaN.
        """
        layout = self._layout()
        widths = {
            part: max(len(parts[part]) for parts in layout.values())
            for part in BodyState._fields[1:]
        }
        fields: list[tuple[str, str, tuple[int, ...]]] = [("kind", "U16", ()), ("t", "f8", ())]
        fields += [(part, "f8", (n,)) for part, n in widths.items() if n or part != "orientation"]
        fields += [("wall", "i8", ()), ("obstacle", "i8", ())]
        if "" not in layout:
            fields += [("link", "i8", ()), ("body", "U31", ()), ("other", "U31", ())]
        events = call("events", {"scenario": self._source()})["result"]["events"]
        rows = [tuple(it.get(name, _LACKING[kind[0]]) for name, kind, _ in fields) for it in events]
        return np.array(rows, fields)

    def plot(self) -> Plot:
        """The exact path, with the surfaces and the events."""
        # The chart covers the duration, whichever rows are asked for.
        request = {"scenario": self._source(), "at": self.duration, "charts": True}
        return plot_of(call("trace", request)["charts"])

    def golden(self) -> str:
        """The text of the golden JSON file."""
        return self._solved.golden()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self.to_toml() == other.to_toml()

    def __hash__(self) -> int:
        return hash(self.to_toml())

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{key}={it!r}' for key, it in self.to_dict().items())})"

    def __reduce__(self) -> tuple[Callable[[str], Scenario], tuple[str]]:
        return type(self).from_toml, (self.to_toml(),)


ScenarioLike: TypeAlias = Scenario | str | os.PathLike[str]
"""A scenario, or the path of its file."""


def scenario_of(scenario: ScenarioLike) -> Scenario:
    if isinstance(scenario, Scenario):
        return scenario
    if not isinstance(scenario, str | os.PathLike):
        raise TypeError(f"a scenario is a `Scenario` or a path, not {type(scenario).__name__}")
    return Scenario.from_file(scenario)


def source_of(scenario: ScenarioLike | None) -> dict[str, str] | None:
    """A file goes under its own name, by which `check` knows a golden one."""
    if isinstance(scenario, str | os.PathLike):
        return {"name": os.fspath(scenario), "text": _native.decode(Path(scenario).read_bytes())}
    return None if scenario is None else scenario_of(scenario)._source()


def catalogue(tag: str | None = None) -> dict[str, Scenario]:
    """The standard scenarios by name, or those with a tag."""
    entries = call("catalogue", {"tag": tag})["result"]["scenarios"]
    return {entry["name"]: Scenario.from_toml(entry["toml"]) for entry in entries}


def _plain(value: Any) -> Any:
    """The value in JSON's types, from NumPy's or any engine's vectors. Null is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(it) for key, it in value.items() if it is not None}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(it) for it in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
