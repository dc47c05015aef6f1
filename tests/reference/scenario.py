"""Reads a scenario file. Each number is exactly the f64 nearest to what the file says."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli
from flint import arb

from .errors import Failure, Unsupported
from .vectors import AXES, ORIGIN, Vector, sign

Table = Mapping[str, Any]
# Numbers for some of the axes, as in `{ y = 3 }`.
ByAxis = Mapping[int, arb]

DEFAULT_REST_SPEED = 1e-6  # The scenario format's default.

# The keys that both solvers model.
COMMON_KEYS = frozenset(
    {"position", "velocity", "gravity", "wind", "duration", "hz"}
    | {"radius", "rest_speed", "max_fall_speed"}
    | {"drag.law", "drag.rate", "drag.retain", "drag.coefficient"}
    | {"wall.point", "wall.normal", "wall.restitution"}
    | {"input.at", "input.until", "input.velocity", "input.acceleration"}
)


@dataclass(frozen=True)
class Drag:
    law: str
    rate: Vector
    retain: Vector | None
    coefficient: arb
    deceleration: Vector

    def rates(self) -> Vector:
        """k on each axis, at the working precision: to retain b each second is k = -ln b."""
        return self.rate if self.retain is None else [-b.log() for b in self.retain]


@dataclass(frozen=True)
class Spring:
    stiffness: Vector
    damping: Vector
    anchor: Vector
    velocity: Vector


@dataclass(frozen=True)
class Plane:
    point: Vector
    normal: Vector  # Of any length.


@dataclass(frozen=True)
class Ball:
    center: Vector
    radius: arb
    hollow: bool


@dataclass(frozen=True)
class Segment:
    start: Vector
    end: Vector


@dataclass(frozen=True)
class Box:
    low: Vector
    high: Vector


Shape = Plane | Ball | Segment | Box


@dataclass(frozen=True, eq=False)
class Surface:
    """A wall or an obstacle."""

    shape: Shape
    velocity: Vector
    restitution: arb
    friction: arb
    breaks: bool


@dataclass(frozen=True, eq=False)
class Action:
    """What inputs and controls share: a span of time, and conditions on the body."""

    at: arb
    until: arb | None
    when: list[str]
    slower_than: float | None

    def spans(self, time: arb) -> bool:
        return self.at <= time and (self.until is None or time < self.until)


@dataclass(frozen=True, eq=False)
class Input(Action):
    velocity: ByAxis
    impulse: ByAxis
    scale: ByAxis
    acceleration: ByAxis


@dataclass(frozen=True, eq=False)
class Control(Action):
    gravity_scale: arb
    toward: ByAxis
    rate: arb | None  # If it is None, the target is approached at a constant `acceleration`.
    acceleration: arb


@dataclass(frozen=True)
class Scenario:
    dimensions: int
    duration: arb
    position: Vector
    velocity: Vector
    gravity: Vector
    wind: Vector
    drag: Drag
    spring: Spring
    radius: arb
    size: Vector
    rest_speed: arb
    max_fall_speed: arb | None
    spin: Vector | None  # None if the body does not turn. In 2D it is about z.
    inertia: arb | None  # I / (m r²).
    lift: arb
    angular_drag: arb
    surfaces: list[Surface]
    inputs: list[Input]
    controls: list[Control]

    def next_switch(self, time: arb, limit: arb) -> arb:
        """When an input or a control next starts or ends, or `limit` if that is sooner."""
        actions: list[Action] = [*self.inputs, *self.controls]
        switches = [t for action in actions for t in (action.at, action.until) if t is not None]
        return min([t for t in switches if t > time] + [limit])


def read_scenario(path: Path, modelled_keys: Collection[str]) -> Scenario:
    """Refuses any other key, since to ignore one would give the motion of another scenario."""
    try:
        table = tomli.loads(path.read_text(encoding="utf-8"))
        if others := set(_keys(table)).difference(modelled_keys):
            raise Unsupported(f"this folder's solver does not model {', '.join(sorted(others))}")
        return _scenario(table)
    except KeyError as error:
        raise Failure(f"the scenario lacks the key {error}") from error
    except (TypeError, ValueError) as error:
        raise Failure(f"the scenario is malformed: {error}") from error


def _keys(table: Table) -> Iterator[str]:
    """The keys in use, such as `gravity` and `wall.normal`."""
    for key, value in table.items():
        for item in value if isinstance(value, list) else [value]:
            yield from (f"{key}.{inner}" for inner in item) if isinstance(item, dict) else [key]


def _scenario(table: Table) -> Scenario:
    dimensions = len(table["position"])

    def per_axis(source: Table, key: str, default: float = 0) -> Vector:
        """A vector, where one number stands for every axis."""
        value = source.get(key, default)
        return _vector(value if isinstance(value, list) else [value] * dimensions, default)

    drag, spring = table.get("drag", {}), table.get("spring", {})
    return Scenario(
        dimensions=dimensions,
        duration=_number(table["duration"]),
        position=_vector(table["position"]),
        velocity=_vector(table["velocity"]),
        gravity=_vector(table["gravity"]),
        wind=per_axis(table, "wind"),
        drag=Drag(
            law=drag.get("law", "none"),
            rate=per_axis(drag, "rate"),
            retain=per_axis(drag, "retain", default=1) if "retain" in drag else None,
            coefficient=_number(drag.get("coefficient", 0)),
            deceleration=per_axis(drag, "deceleration"),
        ),
        spring=Spring(
            stiffness=per_axis(spring, "stiffness"),
            damping=per_axis(spring, "damping"),
            anchor=per_axis(spring, "anchor"),
            velocity=per_axis(spring, "velocity"),
        ),
        radius=_number(table.get("radius", 0)),
        size=per_axis(table, "size"),
        rest_speed=_number(table.get("rest_speed", DEFAULT_REST_SPEED)),
        max_fall_speed=_optional(table, "max_fall_speed"),
        spin=_spin(table),
        inertia=_optional(table, "inertia"),
        lift=_number(table.get("lift", 0)),
        angular_drag=_number(table.get("angular_drag", 0)),
        surfaces=[_surface(item) for item in table.get("wall", []) + table.get("obstacle", [])],
        inputs=[_input(item) for item in table.get("input", [])],
        controls=[_control(item) for item in table.get("control", [])],
    )


def _spin(table: Table) -> Vector | None:
    if "spin" not in table:
        return ORIGIN if "inertia" in table else None
    spin = table["spin"]
    return _vector(spin if isinstance(spin, list) else [0, 0, spin])


def _surface(table: Table) -> Surface:
    return Surface(
        shape=_shape(table),
        velocity=_vector(table.get("velocity", [])),
        restitution=_number(table["restitution"]),
        friction=_number(table.get("friction", 0)),
        breaks=table.get("breaks", False),
    )


def _shape(table: Table) -> Shape:
    if ball := table.get("ball"):
        return Ball(_vector(ball["center"]), _number(ball["radius"]), ball.get("hollow", False))
    if segment := table.get("segment"):
        return Segment(_vector(segment["from"]), _vector(segment["to"]))
    if box := table.get("box"):
        return Box(_vector(box["min"]), _vector(box["max"]))
    normal = _vector(table["normal"])
    if not any(map(sign, normal)):
        raise ValueError("a wall's normal is zero")
    return Plane(_vector(table["point"]), normal)


def _input(table: Table) -> Input:
    return Input(
        *_span_and_conditions(table),
        velocity=_by_axis(table, "velocity"),
        impulse=_by_axis(table, "impulse"),
        scale=_by_axis(table, "scale"),
        acceleration=_by_axis(table, "acceleration"),
    )


def _control(table: Table) -> Control:
    return Control(
        *_span_and_conditions(table),
        gravity_scale=_number(table.get("gravity_scale", 1)),
        toward=_by_axis(table, "toward"),
        rate=_optional(table, "rate"),
        acceleration=_number(table.get("acceleration", 0)),
    )


def _span_and_conditions(table: Table) -> tuple[arb, arb | None, list[str], float | None]:
    when = table.get("when", [])
    return (
        _number(table.get("at", 0)),
        _optional(table, "until"),
        [when] if isinstance(when, str) else when,
        table.get("slower_than"),
    )


def _number(value: float) -> arb:
    return arb(float(value))


def _optional(table: Table, key: str) -> arb | None:
    return _number(table[key]) if key in table else None


def _vector(values: list[float], padding: float = 0) -> Vector:
    return [_number(value) for value in values + [padding] * (len(AXES) - len(values))]


def _by_axis(table: Table, key: str) -> ByAxis:
    return {AXES.index(name): _number(value) for name, value in table.get(key, {}).items()}
