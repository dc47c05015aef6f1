//! Buttons: velocities that are held or changed, and accelerations that are added.

use serde::{Deserialize, Serialize};

use super::condition::{Condition, Conditions};
use super::values::{Axis, ByAxis};

/// A button press.
///
/// ```
/// use truearc::{Axis, Condition, Input};
///
/// let run = Input::at(0.0).until(1.25).velocity(Axis::X, 6.0);
/// let jump = Input::at(0.75).when(Condition::Grounded).velocity(Axis::Y, 12.0);
/// let jump_cut = Input::at(0.9).when(Condition::Rising).scale(Axis::Y, 0.5);
/// let thrust = Input::at(2.0).until(3.0).acceleration(Axis::Y, 15.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[input]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A button press.")
)]
#[must_use]
pub struct Input {
    /// When it is pressed, in seconds.
    #[doc(hidden)]
    pub at: f64,
    /// When it is released. Without it, a velocity is set once and an acceleration never ends.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
    /// Judged just before the input acts. If it is false, the input is lost.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Conditions::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "super::condition::ConditionNames"))]
    pub when: Conditions,
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub velocity: ByAxis,
    /// Added to gravity.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub acceleration: ByAxis,
    /// Multiplies the velocity.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub scale: ByAxis,
    /// Added to the velocity.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub impulse: ByAxis,
}

impl Input {
    /// A button pressed at `time`.
    pub fn at(time: f64) -> Self {
        let none = ByAxis::default();
        Self {
            at: time,
            until: None,
            when: Conditions::default(),
            velocity: none,
            acceleration: none,
            scale: none,
            impulse: none,
        }
    }

    /// Holds the button until `time`. Without this, a velocity is set once (a jump) and an
    /// acceleration never ends.
    pub fn until(self, time: f64) -> Self {
        Self { until: Some(time), ..self }
    }

    /// Adds a condition, judged just before the input acts. If one is false, the input is lost.
    pub fn when(self, condition: Condition) -> Self {
        Self { when: self.when.with(condition), ..self }
    }

    /// Sets, or holds, the velocity on one axis.
    pub fn velocity(mut self, axis: Axis, velocity: f64) -> Self {
        self.velocity.set(axis, velocity);
        self
    }

    /// Adds to gravity on one axis.
    pub fn acceleration(mut self, axis: Axis, acceleration: f64) -> Self {
        self.acceleration.set(axis, acceleration);
        self
    }

    /// Multiplies the velocity on one axis, as a jump cut does.
    pub fn scale(mut self, axis: Axis, factor: f64) -> Self {
        self.scale.set(axis, factor);
        self
    }

    /// Adds to the velocity on one axis.
    pub fn impulse(mut self, axis: Axis, change: f64) -> Self {
        self.impulse.set(axis, change);
        self
    }

    /// The key `at`.
    pub fn start(&self) -> f64 {
        self.at
    }

    /// The key `until`.
    pub fn end(&self) -> Option<f64> {
        self.until
    }

    /// The key `when`.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> + use<> {
        self.when.iter()
    }

    /// The velocity that is set or held on an axis.
    pub fn velocity_on(&self, axis: Axis) -> Option<f64> {
        self.velocity.get(axis as usize)
    }

    /// The acceleration that is added on an axis.
    pub fn acceleration_on(&self, axis: Axis) -> Option<f64> {
        self.acceleration.get(axis as usize)
    }

    /// The factor on an axis's velocity.
    pub fn scale_on(&self, axis: Axis) -> Option<f64> {
        self.scale.get(axis as usize)
    }

    /// What is added to an axis's velocity.
    pub fn impulse_on(&self, axis: Axis) -> Option<f64> {
        self.impulse.get(axis as usize)
    }
}
