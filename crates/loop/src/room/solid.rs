//! A wall or an obstacle, as a game loop sees it.

use truearc_model::geometry::Shape;
use truearc_model::scenario::Surface;
use truearc_model::vector::{add_scaled, difference, direction, dot};

#[derive(Clone, Debug)]
pub struct Solid {
    /// As it is at time 0.
    pub(crate) shape: Shape,
    pub restitution: f64,
    pub friction: f64,
    pub(crate) velocity: [f64; 3],
    /// The velocity that a bounce takes it to have.
    pub felt_velocity: [f64; 3],
    pub(crate) breaks: bool,
    pub is_broken: bool,
}

/// The body's distance from touching, negative inside, and the direction out.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub gap: f64,
    pub normal: [f64; 3],
}

impl From<Surface> for Solid {
    fn from(Surface { shape, velocity, restitution, friction, breaks, .. }: Surface) -> Self {
        Self {
            shape,
            restitution,
            friction,
            velocity,
            felt_velocity: velocity,
            breaks,
            is_broken: false,
        }
    }
}

impl Solid {
    pub(crate) fn is_wall(&self) -> bool {
        matches!(self.shape, Shape::Plane { .. })
    }

    /// Whether it has no inside.
    pub(crate) fn is_thin(&self) -> bool {
        matches!(self.shape, Shape::Segment { .. })
    }

    /// For a segment in 2D, the normal of the side that a position in its frame is on.
    pub(super) fn side_facing(&self, position: [f64; 3]) -> Option<[f64; 3]> {
        let Shape::Segment { from, to } = self.shape else { return None };
        let across = direction([from[1] - to[1], to[0] - from[0], 0.0])?;
        let sign = if dot(across, difference(position, from)) < 0.0 { -1.0 } else { 1.0 };
        Some(across.map(|part| part * sign))
    }

    /// How fast the normal turns as a body of this `radius` goes round a ball, or a box's edge.
    pub(super) fn curvature(&self, radius: f64) -> f64 {
        match self.shape {
            Shape::Ball { radius: own, hollow: false, .. } => 1.0 / (own + radius),
            Shape::Box { .. } if radius > 0.0 => 1.0 / radius,
            _ => 0.0,
        }
    }

    /// A box's least and greatest corners at `time`.
    pub(super) fn corners(&self, time: f64) -> Option<[[f64; 3]; 2]> {
        let Shape::Box { min, max } = self.shape else { return None };
        Some([min, max].map(|corner| add_scaled(corner, time, self.velocity)))
    }
}
