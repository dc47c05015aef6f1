//! A damped spring to an anchor, which may move.

use serde::{Deserialize, Serialize};

use super::values::{Axis, PerAxis};
use crate::vector::{Components, IntoVector};

/// Adds `-stiffness (p - anchor - velocity t) - damping (v - velocity)` to the acceleration.
///
/// ```
/// let camera = truearc::Spring::new([0.0, 2.0], 30.0).with_damping(9.0).with_velocity([4.0, 0.0]);
/// assert_eq!(camera.stiffness(truearc::Axis::Y), 30.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [spring] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A damped spring to an anchor, which may move.")
)]
#[must_use]
pub struct Spring {
    /// Where the anchor is at time 0.
    #[doc(hidden)]
    pub anchor: Components,
    /// Per unit of mass.
    pub(crate) stiffness: PerAxis,
    /// Per unit of mass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) damping: Option<PerAxis>,
    /// The anchor's velocity.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity: Option<Components>,
}

impl Spring {
    /// An undamped spring to a still `anchor`. The `stiffness` is per unit of mass.
    pub fn new<A>(anchor: impl IntoVector<A>, stiffness: f64) -> Self {
        let (anchor, stiffness) = (Components::of(anchor), PerAxis::All(stiffness));
        Self { anchor, stiffness, damping: None, velocity: None }
    }

    /// Sets one stiffness for each axis.
    pub fn with_stiffness_per_axis<A>(self, stiffness: impl IntoVector<A>) -> Self {
        Self { stiffness: PerAxis::Each(Components::of(stiffness)), ..self }
    }

    /// Sets the damping, per unit of mass. It is critical at twice the root of the stiffness.
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping: Some(PerAxis::All(damping)), ..self }
    }

    /// Sets one damping for each axis.
    pub fn with_damping_per_axis<A>(self, damping: impl IntoVector<A>) -> Self {
        Self { damping: Some(PerAxis::Each(Components::of(damping))), ..self }
    }

    /// Moves the anchor, as a camera's target moves.
    pub fn with_velocity<A>(self, velocity: impl IntoVector<A>) -> Self {
        Self { velocity: Some(Components::of(velocity)), ..self }
    }

    /// Where the anchor is at time 0.
    pub fn anchor(&self) -> &[f64] {
        self.anchor.as_slice()
    }

    /// The stiffness on an axis.
    pub fn stiffness(&self, axis: Axis) -> f64 {
        self.stiffness.values()[axis as usize]
    }

    /// The damping on an axis.
    pub fn damping(&self, axis: Axis) -> f64 {
        self.damping.map_or(0.0, |damping| damping.values()[axis as usize])
    }

    /// The anchor's velocity.
    pub fn velocity(&self) -> &[f64] {
        Components::or_zeros(&self.velocity, self.anchor.len)
    }
}
