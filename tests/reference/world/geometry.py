"""The distance from the body to a shape.

A shape's *borders* cut space into *regions*, in each of which one *feature* is nearest: a face, an
edge or a corner. Positions here are of the body's centre, in the frame in which the shape is still.
"""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from ..scenario import Ball, Box, Plane, Scenario, Segment, Shape
from ..vectors import XYZ, ZERO, Field, Scalar, Vector, basis, dot, reject, scale, subtract, unit
from .series import value

# For each border, whether the body is beyond it.
Region = tuple[bool, ...]


@dataclass(frozen=True)
class Feature:
    gap: Scalar  # The distance, to first order.
    normal: Field  # The gradient of the gap, of length 1 on the surface.
    # The gap's second derivative is normal·a + centripetal(v).
    centripetal: Callable[[Field], Scalar] = lambda _: ZERO


def borders(shape: Shape, body: Scenario, p: Field) -> list[Scalar]:
    """Each is positive beyond its border. A box has a low and a high one on each axis in turn."""
    if isinstance(shape, Box):
        return [
            border
            for i in range(body.dimensions)
            for border in (
                shape.low[i] - body.size[i] / 2 - p[i],
                p[i] - shape.high[i] - body.size[i] / 2,
            )
        ]
    if isinstance(shape, Segment):
        along = subtract(shape.end, shape.start)
        return [dot(subtract(shape.start, p), along), dot(subtract(p, shape.end), along)]
    return []


def region_guards(shape: Shape, body: Scenario, p: Field, region: Region) -> list[Scalar]:
    """They are positive while the body is in the region."""
    return [b if beyond else -b for b, beyond in zip(borders(shape, body, p), region)]


def nearest_feature(shape: Shape, body: Scenario, p: Field, region: Region) -> Feature | None:
    """None inside a box."""
    if isinstance(shape, Plane):
        normal = unit(shape.normal)
        reach = body.radius + dot(body.size, [abs(c) for c in normal]) / 2
        return Feature(dot(subtract(p, shape.point), normal) - reach, normal)
    if isinstance(shape, Ball):
        side = -1 if shape.hollow else 1
        return _round(p, shape.center, shape.radius + side * body.radius, side=side)
    if isinstance(shape, Segment):
        if any(region):
            return _round(p, shape.end if region[1] else shape.start, body.radius)
        along = unit(subtract(shape.end, shape.start))
        return _round(p, shape.start, body.radius, lambda x: reject(x, along))
    return _box_feature(shape, body, p, region)


def _box_feature(box: Box, body: Scenario, p: Field, region: Region) -> Feature | None:
    crossed = [k for k, beyond in enumerate(region) if beyond]
    if not crossed:
        return None
    if len(crossed) == 1 or body.radius == 0:
        gaps = borders(box, body, p)
        face = max(crossed, key=lambda k: value(gaps[k]))
        axis, is_high = divmod(face, 2)
        return Feature(gaps[face] - body.radius, scale(basis(axis), arb(1 if is_high else -1)))
    # An edge or a corner: the distance is measured on the axes where the body is beyond the box.
    axes = {k // 2 for k in crossed}
    corner = [box.high[i] if 2 * i + 1 in crossed else box.low[i] for i in XYZ]
    return _round(p, corner, body.radius, lambda x: [x[i] if i in axes else ZERO for i in XYZ])


def _round(
    p: Field,
    center: Vector,
    radius: arb,
    project: Callable[[Field], Field] = lambda x: x,
    side: int = 1,
) -> Feature:
    """A sphere, or a cylinder if `project` drops a direction. The body is inside if `side` is -1.

    The gap is (d² - r²) / 2r and not |d| - r, so that its series has no square root to limit it.
    """
    offset, curvature = project(subtract(p, center)), side / radius
    return Feature(
        gap=(dot(offset, offset) - radius**2) * (curvature / 2),
        normal=scale(offset, curvature),
        centripetal=lambda v: dot(project(v), project(v)) * curvature,
    )
