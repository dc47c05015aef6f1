//! One `if` of a character controller.

use serde::{Deserialize, Serialize};

use super::condition::{Condition, Conditions, Stance};
use super::values::{Axis, ByAxis, is_zero};

/// A force that acts while its conditions hold: another gravity, or a run towards a speed.
///
/// ```
/// use truearc::{Axis, Condition, Control};
///
/// let heavier_fall = Control::new().when(Condition::Falling).gravity_scale(2.0);
/// let apex_hang = Control::new().slower_than(40.0).gravity_scale(0.5);
/// let run = Control::new().until(0.75).toward(Axis::X, 90.0).acceleration(1000.0);
/// let slide = Control::new().at(0.75).toward(Axis::X, 0.0).rate(8.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "a [[control]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A force that acts while its conditions hold.")
)]
#[must_use]
pub struct Control {
    /// When it starts to act, in seconds.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_zero")]
    pub at: f64,
    /// When it stops.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "super::condition::ConditionNames"))]
    pub when: Conditions,
    /// Only while airborne, with a speed along gravity below this.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slower_than: Option<f64>,
    /// Multiplies gravity.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity_scale: Option<f64>,
    /// The velocity that `acceleration` or `rate` drives an axis to.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "ByAxis::is_empty")]
    pub toward: ByAxis,
    /// As `move_toward`: adds acceleration * sign(toward - v).
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acceleration: Option<f64>,
    /// As a lerp: adds rate * (toward - v).
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
}

impl Control {
    /// A control that always acts. Give it a `gravity_scale`, or a velocity to go `toward`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Acts from `time` on; from 0 unless set.
    pub fn at(self, time: f64) -> Self {
        Self { at: time, ..self }
    }

    /// Acts only before `time`.
    pub fn until(self, time: f64) -> Self {
        Self { until: Some(time), ..self }
    }

    /// Adds a condition. All of them must hold.
    pub fn when(self, condition: Condition) -> Self {
        Self { when: self.when.with(condition), ..self }
    }

    /// Acts only while airborne, with a speed along gravity below `speed`.
    pub fn slower_than(self, speed: f64) -> Self {
        Self { slower_than: Some(speed), ..self }
    }

    /// Multiplies gravity. Several such factors multiply.
    pub fn gravity_scale(self, factor: f64) -> Self {
        Self { gravity_scale: Some(factor), ..self }
    }

    /// Drives an axis to `velocity`, with an [`acceleration`](Self::acceleration) or a
    /// [`rate`](Self::rate).
    pub fn toward(mut self, axis: Axis, velocity: f64) -> Self {
        self.toward.set(axis, velocity);
        self
    }

    /// As `move_toward` does: adds `acceleration * sign(toward - v)`.
    pub fn acceleration(self, acceleration: f64) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// As a lerp does: adds `rate * (toward - v)`.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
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

    /// The key `slower_than`.
    pub fn speed_limit(&self) -> Option<f64> {
        self.slower_than
    }

    /// The key `gravity_scale`.
    pub fn gravity_factor(&self) -> Option<f64> {
        self.gravity_scale
    }

    /// The key `toward`, on one axis.
    pub fn target_on(&self, axis: Axis) -> Option<f64> {
        self.toward.get(axis as usize)
    }

    /// The key `acceleration`.
    pub fn target_acceleration(&self) -> Option<f64> {
        self.acceleration
    }

    /// The key `rate`.
    pub fn target_rate(&self) -> Option<f64> {
        self.rate
    }

    /// Whether its conditions hold, whatever the time.
    #[doc(hidden)]
    pub fn holds(&self, stance: Stance) -> bool {
        let is_slow = |limit: f64| !stance.is_grounded && stance.fall_speed.abs() < limit;
        self.when.hold(stance) && self.slower_than.is_none_or(is_slow)
    }

    /// The velocities along gravity at which [`Control::holds`] can change.
    #[doc(hidden)]
    pub fn thresholds(&self) -> impl Iterator<Item = f64> + use<> {
        let limits = self.slower_than.into_iter().flat_map(|limit| [-limit, limit]);
        limits.chain(self.when.depend_on_velocity().then_some(0.0))
    }
}
