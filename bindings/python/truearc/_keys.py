"""A scenario's keys as attributes."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from typing import Any, Generic, NoReturn, TypeVar

T = TypeVar("T")
Table = dict[str, Any]
Vector = list[float]


class Key(Generic[T]):
    """Reads the key of its own name, or gives what leaving that key out means."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, scenario: Keys | None, owner: type) -> T:
        given = {} if scenario is None else scenario.to_dict()
        value: T = given.get(self._name, copy.copy(self._default))
        return value

    def __set__(self, scenario: Keys, value: NoReturn) -> None:
        raise AttributeError(f"a scenario cannot change; use `replace({self._name}=...)`")


class Keys(ABC):
    """The keys of a scenario file. Each read gives a copy."""

    description = Key("")
    tags = Key[list[str]]([])
    position = Key[Vector | None](None)
    velocity = Key[Vector | None](None)
    gravity = Key[Vector]([])
    duration = Key(0.0)
    hz = Key(0.0)
    wind = Key[Vector | None](None)
    radius = Key(0.0)
    size = Key[Vector | None](None)
    rest_speed = Key(1e-6)
    max_fall_speed = Key[float | None](None)
    mass = Key[float | None](None)
    moments = Key[float | Vector | None](None)
    orientation = Key[float | Vector | None](None)
    inertia = Key[float | None](None)
    spin = Key[float | Vector | None](None)
    angular_drag = Key(0.0)
    lift = Key(0.0)
    drag = Key[Table | None](None)
    spring = Key[Table | None](None)
    collision = Key[Table | None](None)
    wall = Key[list[Table]]([])
    obstacle = Key[list[Table]]([])
    input = Key[list[Table]]([])
    control = Key[list[Table]]([])
    force = Key[list[Table]]([])
    body = Key[list[Table]]([])
    link = Key[list[Table]]([])

    @abstractmethod
    def to_dict(self) -> Table: ...
