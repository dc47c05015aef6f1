//! A plane that the body bounces off.

use serde::{Deserialize, Serialize};

use super::values::is_zero;
use crate::vector::{Components, IntoVector};

/// A plane. The body lives on the side that the normal points to.
///
/// ```
/// let floor = truearc::Wall::new([0.0, 0.0], [0.0, 1.0], 0.8).with_friction(0.3);
/// assert_eq!(floor.normal(), [0.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[wall]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A plane. The body lives on the side that the normal points to.")
)]
pub struct Wall {
    /// Any point of the plane.
    #[doc(hidden)]
    pub point: Components,
    /// Of any length but zero.
    #[doc(hidden)]
    pub normal: Components,
    /// The share of the speed across the wall that a bounce keeps, from 0 to 1.
    pub(crate) restitution: f64,
    /// Coulomb's coefficient.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) friction: f64,
    /// While a ball grips, a torque of this times the normal force and the radius resists its roll.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) rolling_friction: f64,
}

impl Wall {
    /// A wall through `point`. The normal need not have length 1. A bounce keeps the share
    /// `restitution`, from 0 to 1, of the speed across the wall.
    pub fn new<A, B>(
        point: impl IntoVector<A>,
        normal: impl IntoVector<B>,
        restitution: f64,
    ) -> Self {
        let (point, normal) = (Components::of(point), Components::of(normal));
        Self { point, normal, restitution, friction: 0.0, rolling_friction: 0.0 }
    }

    /// Sets Coulomb's coefficient of friction, which is 0 otherwise.
    #[must_use]
    pub fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the coefficient of rolling friction, which is 0 otherwise.
    #[must_use]
    pub fn with_rolling_friction(self, rolling_friction: f64) -> Self {
        Self { rolling_friction, ..self }
    }

    /// A point of the plane.
    pub fn point(&self) -> &[f64] {
        self.point.as_slice()
    }

    /// The normal, as given.
    pub fn normal(&self) -> &[f64] {
        self.normal.as_slice()
    }

    /// The share of the speed across the wall that a bounce keeps.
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
}
