//! Where a body is, and how fast it moves, at one instant.

use crate::vector::{AXIS_NAMES, Vector};

/// A body's position and velocity at one time.
///
/// ```
/// let scenario = truearc::Scenario::builder().velocity([3.0, 4.0]).duration(2.0).build()?;
/// let state = scenario.state_at(2.0)?;
/// assert_eq!((state.time(), state.position()), (2.0, &[6.0, 8.0][..]));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub(crate) time: f64,
    pub(crate) position: [f64; 3],
    pub(crate) velocity: [f64; 3],
    pub(crate) dimensions: usize,
}

impl State {
    /// The time on the scenario's clock, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The position, with as many components as the scenario has axes.
    pub fn position(&self) -> &[f64] {
        &self.position[..self.dimensions]
    }

    /// The velocity, with as many components as the scenario has axes.
    pub fn velocity(&self) -> &[f64] {
        &self.velocity[..self.dimensions]
    }

    /// The position as your own vector type. Axes that the scenario lacks are zero, and axes that
    /// the type lacks are left out.
    pub fn position_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.position)
    }

    /// The velocity as your own vector type, padded or cut as in [`State::position_as`].
    pub fn velocity_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.velocity)
    }

    /// The time, the position's components, then the velocity's: a row of a trace.
    pub(crate) fn values(&self) -> impl Iterator<Item = f64> {
        [self.time].into_iter().chain(self.position().iter().chain(self.velocity()).copied())
    }

    /// The names of [`State::values`].
    pub(crate) fn columns(dimensions: usize) -> Vec<String> {
        let axes = |prefix: &'static str| {
            AXIS_NAMES[..dimensions].iter().map(move |axis| format!("{prefix}{axis}"))
        };
        ["t".to_owned()].into_iter().chain(axes("")).chain(axes("v")).collect()
    }

    /// From the position's components followed by the velocity's.
    pub(crate) fn from_values(time: f64, values: &[f64]) -> Self {
        let dimensions = values.len() / 2;
        let padded =
            |values: &[f64]| std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0.0));
        Self {
            time,
            position: padded(&values[..dimensions]),
            velocity: padded(&values[dimensions..]),
            dimensions,
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.position.iter().chain(&self.velocity).all(|value| value.is_finite())
    }
}
