//! Buttons: velocities that are held or set, and accelerations that are added.

use serde::{Deserialize, Serialize};

use super::Scenario;

/// A coordinate axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The first component.
    X,
    /// The second component.
    Y,
    /// The third component.
    Z,
}

impl Axis {
    /// The three, in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

/// A button press.
///
/// ```
/// use truearc::{Axis, Input};
///
/// let run = Input::at(0.0).until(1.25).velocity(Axis::X, 6.0);
/// let jump = Input::at(0.75).velocity(Axis::Y, 12.0);
/// let thrust = Input::at(2.0).until(3.0).acceleration(Axis::Y, 15.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Input(pub(super) InputTable);

/// A button press.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[input]] table")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Input"))]
pub(crate) struct InputTable {
    /// When it is pressed, in seconds.
    pub(crate) at: f64,
    /// When it is released. Without it, a velocity is set once and an acceleration never ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<f64>,
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub(crate) velocity: ByAxis,
    /// Added to gravity.
    #[serde(default, skip_serializing_if = "ByAxis::is_empty")]
    pub(crate) acceleration: ByAxis,
}

/// A value for some of the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of axes, such as { x = 6 }")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ByAxis {
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<f64>,
}

impl ByAxis {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        [self.x, self.y, self.z]
            .into_iter()
            .enumerate()
            .filter_map(|(axis, value)| Some((axis, value?)))
    }

    fn set(&mut self, axis: Axis, value: f64) {
        *[&mut self.x, &mut self.y, &mut self.z][axis as usize] = Some(value);
    }
}

impl Input {
    /// A button pressed at `time`.
    pub fn at(time: f64) -> Self {
        let none = ByAxis::default();
        Self(InputTable { at: time, until: None, velocity: none, acceleration: none })
    }

    /// Holds the button until `time`. Without this, a velocity is set once (a jump) and an
    /// acceleration never ends.
    pub fn until(mut self, time: f64) -> Self {
        self.0.until = Some(time);
        self
    }

    /// Sets, or holds, the velocity on one axis.
    pub fn velocity(mut self, axis: Axis, velocity: f64) -> Self {
        self.0.velocity.set(axis, velocity);
        self
    }

    /// Adds to gravity on one axis.
    pub fn acceleration(mut self, axis: Axis, acceleration: f64) -> Self {
        self.0.acceleration.set(axis, acceleration);
        self
    }
}

impl InputTable {
    /// Whether an acceleration, or a held velocity, is in force at `time`.
    pub(crate) fn lasts_through(&self, time: f64) -> bool {
        self.at <= time && self.until.is_none_or(|until| time < until)
    }
}

/// What the buttons do at one time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    pub(crate) held: [Option<f64>; 3],
    /// Velocities that are set once.
    pub(crate) set: [Option<f64>; 3],
    /// Each thrust apart, so that the caller can sum them in its own precision.
    pub(crate) thrusts: Vec<(usize, f64)>,
}

impl Scenario {
    /// The buttons at `time`. Presses later than `since` that are not held now set their velocity
    /// once, the latest winning.
    pub(crate) fn controls(&self, since: f64, time: f64) -> Controls {
        let mut controls = Controls::default();
        let mut set_at = [since; 3];
        for input in self.table.input.iter().filter(|input| input.at <= time) {
            let in_force = input.lasts_through(time);
            for (axis, velocity) in input.velocity.entries() {
                if in_force && input.until.is_some() {
                    controls.held[axis] = Some(velocity);
                } else if input.at > set_at[axis] {
                    (controls.set[axis], set_at[axis]) = (Some(velocity), input.at);
                }
            }
            if in_force {
                controls.thrusts.extend(input.acceleration.entries());
            }
        }
        controls
    }

    /// The first press or release later than `time`.
    pub(crate) fn next_input_after(&self, time: f64) -> Option<f64> {
        let edges = self.table.input.iter().flat_map(|input| [Some(input.at), input.until]);
        edges.flatten().filter(|&edge| edge > time).min_by(f64::total_cmp)
    }
}
