"""The body among its surfaces: where it touches them, and how it slips on them."""

from dataclasses import dataclass
from itertools import product

from flint import arb

from ..scenario import Box, Scenario, Surface
from ..solution import State
from ..vectors import ORIGIN, Field, Scalar, Vector, cross, dot, reject, scale, sign, subtract, unit
from .geometry import Region, borders, nearest_feature
from .series import Tolerance, value


@dataclass(frozen=True)
class Touch:
    surface: Surface
    region: Region
    normal: Vector
    approach_speed: arb


def local_position(surface: Surface, time: Scalar, position: Field) -> Field:
    """In the frame in which the surface is still."""
    return subtract(position, scale(surface.velocity, time))


class World:
    """A scenario at one precision."""

    def __init__(self, scenario: Scenario, bits: int) -> None:
        self.scenario = scenario
        self.tolerance = Tolerance(bits)
        self.surfaces = list(scenario.surfaces)  # Those not yet broken.
        self.drag_rates = scenario.drag.rates()
        self.down = unit(scenario.gravity) if any(map(sign, scenario.gravity)) else ORIGIN

    def touches(self, surface: Surface, state: State[arb]) -> list[Touch]:
        """One for each region in which the body is on the surface: on a border, there are more."""
        body, is_zero = self.scenario, self.tolerance.is_zero
        p = local_position(surface, state.time, state.position)
        sides = [
            (False, True) if is_zero(border) else (value(border) > 0,)
            for border in borders(surface.shape, body, p)
        ]
        # Without a radius, the body meets only the faces of a box.
        faces_only = isinstance(surface.shape, Box) and body.radius == 0
        found = []
        for region in product(*sides):
            if faces_only and sum(region) != 1:
                continue
            feature = nearest_feature(surface.shape, body, p, region)
            if feature and is_zero(feature.gap):
                normal = [value(c) for c in feature.normal]
                speed = dot(subtract(surface.velocity, state.velocity), normal).mid()
                found.append(Touch(surface, region, normal, speed))
        return found

    def resting_touches(self, state: State[arb]) -> list[Touch]:
        """Those with no speed toward the surface or away from it."""
        touches = (touch for surface in self.surfaces for touch in self.touches(surface, state))
        return [touch for touch in touches if self.tolerance.is_zero(touch.approach_speed)]

    def is_floor(self, normal: Field) -> bool:
        return value(dot(normal, self.down)) < -self.tolerance.noise

    def slip(self, surface: Surface, normal: Field, velocity: Field, spin: Field) -> Field:
        """The velocity of the body's point of contact along the surface."""
        sliding = reject(subtract(velocity, surface.velocity), normal)
        if self.scenario.inertia is None:
            return sliding
        return subtract(sliding, scale(cross(spin, normal), self.scenario.radius))

    def angular_response(self, normal: Field, push: Field) -> Field:
        """The change of spin from a push at the point of contact: (-r n × push) / (inertia r²)."""
        if self.scenario.inertia is None:
            return ORIGIN
        return scale(cross(push, normal), 1 / (self.scenario.inertia * self.scenario.radius))
