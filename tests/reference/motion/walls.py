"""Walls, as the body's centre meets them."""

from dataclasses import dataclass

from flint import arb

from ..scenario import Plane, Scenario
from ..vectors import Vector, dot, sign, subtract, unit


@dataclass(frozen=True, eq=False)
class Wall:
    point: Vector
    normal: Vector  # Of length 1.
    restitution: arb
    body_radius: arb

    def gap(self, position: Vector) -> arb:
        return dot(self.normal, subtract(position, self.point)) - self.body_radius

    def crosses(self, axes: set[int]) -> bool:
        """Whether motion along one of the axes changes the gap."""
        return any(sign(self.normal[i]) for i in axes)


def walls_of(scenario: Scenario) -> list[Wall]:
    return [
        Wall(it.shape.point, unit(it.shape.normal), it.restitution, scenario.radius)
        for it in scenario.surfaces
        if isinstance(it.shape, Plane)
    ]
