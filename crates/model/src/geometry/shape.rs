//! The shapes, and a body's distance from each in plain `f64`.

use std::array::from_fn;

use super::margins::START_ROUNDING;
use crate::vector::{add_scaled, cross, difference, direction, dot, length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The half-space behind the plane is solid. The normal may have any length.
    Plane {
        point: [f64; 3],
        normal: [f64; 3],
    },
    Box {
        min: [f64; 3],
        max: [f64; 3],
    },
    Ball {
        center: [f64; 3],
        radius: f64,
        hollow: bool,
    },
    Segment {
        from: [f64; 3],
        to: [f64; 3],
    },
}

/// What the body takes up around its position: a ball, an upright box, or with neither a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub radius: f64,
    pub size: [f64; 3],
    pub dimensions: usize,
}

/// How a body lies to a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    /// The distance from touching; negative inside.
    pub gap: f64,
    /// The unit vector along which the gap grows fastest.
    pub normal: [f64; 3],
    /// A gap no larger than this is only the rounding of the numbers that make it up.
    pub rounding: f64,
}

impl Extent {
    pub fn is_box(&self) -> bool {
        self.size != [0.0; 3]
    }

    /// How far the body reaches from its position along a unit vector.
    pub fn reach(&self, along: [f64; 3]) -> f64 {
        self.radius + dot(along.map(f64::abs), self.size) / 2.0
    }
}

impl Shape {
    /// To a box, a segment along an axis is a box with no thickness.
    #[inline]
    pub fn as_met_by(&self, body: &Extent) -> Self {
        match *self {
            Self::Segment { from, to }
                if body.is_box() && (0..3).filter(|&axis| from[axis] != to[axis]).count() == 1 =>
            {
                let corner = |pick: fn(f64, f64) -> f64| from_fn(|axis| pick(from[axis], to[axis]));
                Self::Box { min: corner(f64::min), max: corner(f64::max) }
            }
            shape => shape,
        }
    }

    #[inline]
    pub fn separation(&self, position: [f64; 3], body: &Extent) -> Separation {
        // Each shape is all points within `thickness` of its nearest `point`, or beyond it.
        let (point, normal, thickness) = match self.as_met_by(body) {
            Self::Plane { point, normal } => (point, direction(normal), 0.0),
            Self::Ball { center, radius, hollow: false } => {
                (center, direction(difference(position, center)), radius)
            }
            Self::Ball { center, radius, hollow: true } => {
                (center, direction(difference(center, position)), -radius)
            }
            Self::Segment { from, to } if body.is_box() => {
                let (end, normal) = separating_axis([from, to], position, body);
                (end, Some(normal), 0.0)
            }
            Self::Segment { from, to } => {
                let along = direction(difference(to, from)).unwrap_or_default();
                let point = match dot(along, difference(position, from)) {
                    distance if distance >= length(difference(to, from)) => to,
                    distance => add_scaled(from, distance.max(0.0), along),
                };
                let across = direction([-along[1], along[0], 0.0]);
                (point, direction(difference(position, point)).or(across), 0.0)
            }
            Self::Box { min, max } => {
                let (point, normal) = nearest_on_box(min, max, position, body);
                (point, Some(normal), 0.0)
            }
        };
        let normal = normal.unwrap_or([1.0, 0.0, 0.0]);
        let sizes = from_fn(|axis| position[axis].abs() + point[axis].abs());
        let reach = body.reach(normal);
        Separation {
            gap: dot(normal, difference(position, point)) - thickness - reach,
            normal,
            rounding: START_ROUNDING * (dot(normal.map(f64::abs), sizes) + thickness.abs() + reach),
        }
    }

    /// The corners of an upright box that holds every position at which the body touches the
    /// shape. A plane has none.
    pub fn bounds(&self, body: &Extent) -> Option<[[f64; 3]; 2]> {
        let (a, b, thickness) = match *self {
            Self::Plane { .. } => return None,
            Self::Box { min, max } => (min, max, 0.0),
            Self::Ball { center, radius, .. } => (center, center, radius),
            Self::Segment { from, to } => (from, to, 0.0),
        };
        let margin = |axis: usize| thickness + body.radius + body.size[axis] / 2.0;
        Some([
            from_fn(|axis| a[axis].min(b[axis]) - margin(axis)),
            from_fn(|axis| a[axis].max(b[axis]) + margin(axis)),
        ])
    }
}

/// The direction along which a box is furthest from a segment, or overlaps it least, and the end
/// that reaches furthest that way. It is an axis, or square to both an axis and the segment.
fn separating_axis(
    [from, to]: [[f64; 3]; 2],
    position: [f64; 3],
    body: &Extent,
) -> ([f64; 3], [f64; 3]) {
    let along = difference(to, from);
    let axes = [0, 1, 2].map(|axis| from_fn(|other| f64::from(other == axis)));
    let ways = axes.into_iter().chain(axes.iter().filter_map(|&it| direction(cross(it, along))));
    let sides = ways
        .filter(|way| body.dimensions == 3 || way[2] == 0.0)
        .flat_map(|way| [way, way.map(|part| 0.0 - part)])
        .map(|normal| (if dot(normal, along) > 0.0 { to } else { from }, normal));
    let gap = |&(end, normal): &_| dot(normal, difference(position, end)) - body.reach(normal);
    sides.max_by(|a, b| gap(a).total_cmp(&gap(b))).expect("there is an axis")
}

/// The box's nearest point and the normal there. Where the two overlap, it is the way out with the
/// least overlap.
fn nearest_on_box(
    min: [f64; 3],
    max: [f64; 3],
    position: [f64; 3],
    body: &Extent,
) -> ([f64; 3], [f64; 3]) {
    let is_above = |axis: usize| position[axis] - max[axis] > min[axis] - position[axis];
    let corner: [f64; 3] = from_fn(|axis| if is_above(axis) { max[axis] } else { min[axis] });
    let side = |axis: usize| if is_above(axis) { 1.0 } else { -1.0 };
    let clearance =
        |axis: usize| side(axis) * (position[axis] - corner[axis]) - body.size[axis] / 2.0;
    let outside = from_fn(|axis| side(axis) * clearance(axis).max(0.0));
    let normal = direction(outside).unwrap_or_else(|| {
        let least = (0..body.dimensions).max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)));
        from_fn(|axis| if Some(axis) == least { side(axis) } else { 0.0 })
    });
    (corner, normal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_normals_are_those_of_the_nearest_point() {
        let ball = Extent { radius: 1.0, size: [0.0; 3], dimensions: 2 };
        let block = Extent { radius: 0.0, size: [2.0, 4.0, 0.0], dimensions: 2 };
        let brick = Shape::Box { min: [0.0; 3], max: [4.0, 2.0, 0.0] };
        let bowl = Shape::Ball { center: [0.0; 3], radius: 10.0, hollow: true };
        let rod = Shape::Segment { from: [0.0; 3], to: [4.0, 0.0, 0.0] };
        let ramp = Shape::Segment { from: [0.0; 3], to: [4.0, 3.0, 0.0] };
        let slope = Shape::Plane { point: [0.0; 3], normal: [3.0, 4.0, 0.0] };
        for (shape, body, [x, y], gap, normal) in [
            (brick, ball, [7.0, 6.0], 4.0, [0.6, 0.8]),
            (brick, ball, [2.0, 1.5], -1.5, [0.0, 1.0]),
            (brick, block, [-3.0, 3.0], 2.0, [-1.0, 0.0]),
            (bowl, ball, [3.0, -4.0], 4.0, [-0.6, 0.8]),
            (rod, ball, [2.0, -3.0], 2.0, [0.0, -1.0]),
            (rod, ball, [-3.0, 4.0], 4.0, [-0.6, 0.8]),
            (rod, block, [2.0, 3.0], 1.0, [0.0, 1.0]),
            (ramp, block, [-1.0, 5.5], 2.8, [-0.6, 0.8]),
            (ramp, block, [4.5, 6.0], 1.0, [0.0, 1.0]),
            (slope, block, [3.0, 4.0], 2.8, [0.6, 0.8]),
        ] {
            let found = shape.separation([x, y, 0.0], &body);
            assert!((found.gap - gap).abs() < 1e-14, "{shape:?}: {found:?}");
            assert_eq!(found.normal[..2], normal, "{shape:?}");
        }
    }
}
