//! A box, a ball or a segment that the body bounces off.

use serde::{Deserialize, Serialize};

use super::values::is_zero;
use crate::geometry::Shape;
use crate::vector::{Components, IntoVector};

/// A solid thing in the world. It may move at a steady velocity, or break when it is hit.
///
/// ```
/// use truearc::Obstacle;
///
/// let brick = Obstacle::cuboid([3.0, 4.0], [6.0, 5.0], 1.0).with_breaking(true);
/// let paddle = Obstacle::segment([0.0, 0.0], [2.0, 0.0], 1.0).with_velocity([0.8, 0.0]);
/// let peg = Obstacle::ball([0.0, 2.0], 0.2, 0.6).with_friction(0.3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[obstacle]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A solid thing, with one of `box`, `ball` and `segment`.")
)]
#[must_use]
pub struct Obstacle {
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub(crate) cuboid: Option<BoxTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ball: Option<BallTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) segment: Option<SegmentTable>,
    /// The share of the speed across the surface that a bounce keeps, from 0 to 1.
    pub(crate) restitution: f64,
    /// Coulomb's coefficient.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) friction: f64,
    /// While a ball grips, a torque of this times the normal force and the radius resists its roll.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) rolling_friction: f64,
    /// The shape is given at time 0, and moves with this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) velocity: Option<Components>,
    /// Whether it is gone at its first touch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) breaks: bool,
}

/// An upright box, by two opposite corners.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a box, such as { min = [0, 0], max = [2, 1] }")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Box"))]
pub(crate) struct BoxTable {
    pub(crate) min: Components,
    pub(crate) max: Components,
}

/// A ball, or in 2D a disc.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a ball, such as { center = [0, 0], radius = 2 }")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Ball"))]
pub(crate) struct BallTable {
    pub(crate) center: Components,
    pub(crate) radius: f64,
    /// Whether the body lives inside.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) hollow: bool,
}

/// A line between two points, solid from every side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a segment, such as { from = [0, 0], to = [2, 1] }")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Segment"))]
pub(crate) struct SegmentTable {
    pub(crate) from: Components,
    pub(crate) to: Components,
}

impl Obstacle {
    fn shapeless(restitution: f64) -> Self {
        Self {
            cuboid: None,
            ball: None,
            segment: None,
            restitution,
            friction: 0.0,
            rolling_friction: 0.0,
            velocity: None,
            breaks: false,
        }
    }

    /// An upright box, or in 2D a rectangle: the key `box`.
    pub fn cuboid<A, B>(
        min: impl IntoVector<A>,
        max: impl IntoVector<B>,
        restitution: f64,
    ) -> Self {
        let cuboid = Some(BoxTable { min: Components::of(min), max: Components::of(max) });
        Self { cuboid, ..Self::shapeless(restitution) }
    }

    /// A solid ball.
    pub fn ball<A>(center: impl IntoVector<A>, radius: f64, restitution: f64) -> Self {
        let ball = Some(BallTable { center: Components::of(center), radius, hollow: false });
        Self { ball, ..Self::shapeless(restitution) }
    }

    /// A ball that the body lives inside.
    pub fn hollow_ball<A>(center: impl IntoVector<A>, radius: f64, restitution: f64) -> Self {
        let ball = Some(BallTable { center: Components::of(center), radius, hollow: true });
        Self { ball, ..Self::shapeless(restitution) }
    }

    /// A line between two points, solid from every side and at both ends.
    pub fn segment<A, B>(
        from: impl IntoVector<A>,
        to: impl IntoVector<B>,
        restitution: f64,
    ) -> Self {
        let segment = Some(SegmentTable { from: Components::of(from), to: Components::of(to) });
        Self { segment, ..Self::shapeless(restitution) }
    }

    /// Sets Coulomb's coefficient of friction, which is 0 otherwise.
    pub fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the coefficient of rolling friction, which is 0 otherwise.
    pub fn with_rolling_friction(self, rolling_friction: f64) -> Self {
        Self { rolling_friction, ..self }
    }

    /// Moves the shape, from where it is given at time 0.
    pub fn with_velocity<A>(self, velocity: impl IntoVector<A>) -> Self {
        Self { velocity: Some(Components::of(velocity)), ..self }
    }

    /// Sets whether it is gone at its first touch.
    pub fn with_breaking(self, breaks: bool) -> Self {
        Self { breaks, ..self }
    }

    /// For a box, its `min` and `max`.
    pub fn as_cuboid(&self) -> Option<(&[f64], &[f64])> {
        self.cuboid.as_ref().map(|cuboid| (cuboid.min.as_slice(), cuboid.max.as_slice()))
    }

    /// For a ball, solid or hollow, its `center` and `radius`.
    pub fn as_ball(&self) -> Option<(&[f64], f64)> {
        self.ball.as_ref().map(|ball| (ball.center.as_slice(), ball.radius))
    }

    /// For a segment, its `from` and `to`.
    pub fn as_segment(&self) -> Option<(&[f64], &[f64])> {
        self.segment.as_ref().map(|segment| (segment.from.as_slice(), segment.to.as_slice()))
    }

    /// Whether it is a ball that the body lives inside.
    pub fn is_hollow(&self) -> bool {
        self.ball.is_some_and(|ball| ball.hollow)
    }

    /// The share of the speed across the surface that a bounce keeps.
    pub fn restitution(&self) -> f64 {
        self.restitution
    }

    /// Coulomb's coefficient of friction.
    pub fn friction(&self) -> f64 {
        self.friction
    }

    /// The coefficient of rolling friction.
    pub fn rolling_friction(&self) -> f64 {
        self.rolling_friction
    }

    /// Its velocity, if one was given.
    pub fn velocity(&self) -> Option<&[f64]> {
        self.velocity.as_ref().map(Components::as_slice)
    }

    /// Whether it is gone at its first touch.
    pub fn breaks(&self) -> bool {
        self.breaks
    }

    /// Every shape that was given. A valid obstacle has one.
    pub(super) fn shapes(&self) -> impl Iterator<Item = Shape> + use<> {
        let cuboid = |BoxTable { min, max }| Shape::Box { min: min.values, max: max.values };
        let ball = |BallTable { center, radius, hollow }| Shape::Ball {
            center: center.values,
            radius,
            hollow,
        };
        let segment =
            |SegmentTable { from, to }| Shape::Segment { from: from.values, to: to.values };
        [self.cuboid.map(cuboid), self.ball.map(ball), self.segment.map(segment)]
            .into_iter()
            .flatten()
    }
}
