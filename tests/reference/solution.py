"""What a solver gives, and how its runs at two precisions become one result in f64."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from flint import arb

from .errors import Unsettled
from .rounding import round_estimates

Number = TypeVar("Number", arb, float)


@dataclass(frozen=True)
class State(Generic[Number]):
    time: Number
    position: Sequence[Number]
    velocity: Sequence[Number]
    spin: Sequence[Number] = ()


@dataclass(frozen=True)
class Event(Generic[Number]):
    kind: str
    after: State[Number]


@dataclass(frozen=True)
class Solution(Generic[Number]):
    samples: list[State[Number]] = field(default_factory=list)
    events: list[Event[Number]] = field(default_factory=list)


def round_solutions(
    coarse: Solution[arb], fine: Solution[arb], zero_below: float
) -> Solution[float]:
    """What both solutions round to. Numbers smaller than `zero_below` are a residue of 0."""

    def round_all(a: Sequence[arb], b: Sequence[arb]) -> list[float]:
        return [round_estimates(x, y, zero_below) for x, y in zip(a, b, strict=True)]

    def round_states(a: State[arb], b: State[arb]) -> State[float]:
        return State(
            round_estimates(a.time, b.time, zero_below),
            round_all(a.position, b.position),
            round_all(a.velocity, b.velocity),
            round_all(a.spin, b.spin),
        )

    if [event.kind for event in coarse.events] != [event.kind for event in fine.events]:
        raise Unsettled("the two precisions find different events")
    return Solution(
        [round_states(a, b) for a, b in zip(coarse.samples, fine.samples, strict=True)],
        [Event(a.kind, round_states(a.after, b.after)) for a, b in zip(coarse.events, fine.events)],
    )
