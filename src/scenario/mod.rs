//! Validated inputs: a body, the forces on it, and when to sample it.

mod builder;
mod drag;
mod input;
mod sampling;
mod validate;
mod wall;

use crate::error::Result;
use crate::state::State;
pub use builder::ScenarioBuilder;
pub(crate) use builder::ScenarioTable;
pub(crate) use drag::Resistance;
pub use drag::{Drag, Law};
pub use input::{Axis, Input};
pub(crate) use input::{Controls, InputTable};
pub(crate) use sampling::sample_count;
pub(crate) use validate::{LARGEST, require_positive};
pub use wall::Wall;

/// A body, the forces on it, and the times to sample. It is always valid.
///
/// Build one with [`Scenario::builder`], or read one with [`Scenario::from_toml`].
///
/// ```
/// use truearc::{Drag, Scenario};
///
/// let arrow = Scenario::builder()
///     .position([0.0, 10.0])
///     .velocity([12.0, 8.0])
///     .gravity([0.0, -9.81])
///     .drag(Drag::linear().retain(0.5))
///     .duration(4.0)
///     .build()?;
/// assert_eq!(arrow.state_at(2.0)?.velocity()[0], 3.0);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// The inputs, as they were given.
    pub(crate) table: ScenarioTable,
    pub(crate) resistance: Resistance,
}

impl Scenario {
    /// Starts a scenario. Vectors that are not set are zero, and `hz` is 60.
    #[inline]
    pub fn builder() -> ScenarioBuilder {
        ScenarioBuilder::default()
    }

    /// A builder that holds this scenario, to make a variant of it.
    pub fn to_builder(&self) -> ScenarioBuilder {
        ScenarioBuilder(self.table.clone())
    }

    /// The number of axes: 1, 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.table.position.len
    }

    /// The position and velocity as given, before any input or impact at time 0.
    pub fn start(&self) -> State {
        self.state(0.0, self.table.position.values, self.table.velocity.values)
    }

    /// The constant acceleration.
    pub fn gravity(&self) -> &[f64] {
        self.table.gravity.as_slice()
    }

    /// The velocity of the air.
    pub fn wind(&self) -> &[f64] {
        self.table.wind.as_ref().map_or(&[0.0; 3], |wind| &wind.values)[..self.dimensions()]
            .as_ref()
    }

    /// The length of the scenario, in seconds.
    pub fn duration(&self) -> f64 {
        self.table.duration
    }

    /// Samples per second.
    pub fn hz(&self) -> f64 {
        self.table.hz
    }

    /// The number of samples, the one at time 0 included.
    pub fn sample_count(&self) -> u64 {
        sample_count(self.duration(), self.hz())
    }

    /// The law of motion. For a drag given as an engine's number, it is that engine's limit.
    pub fn law(&self) -> Law {
        self.resistance.law
    }

    /// The decay rate k = -ln(`retain`) on an axis, to about an ulp; zero if the law has none.
    pub fn rate(&self, axis: Axis) -> f64 {
        self.resistance.rates[axis as usize].approximate()
    }

    /// The distance that the body's centre keeps from each wall.
    pub fn radius(&self) -> f64 {
        self.table.radius
    }

    /// The walls, in the order listed.
    pub fn walls(&self) -> &[Wall] {
        &self.table.wall
    }

    /// The cap on the velocity along gravity, if there is one.
    pub fn max_fall_speed(&self) -> Option<f64> {
        self.table.max_fall_speed
    }

    /// Whether any button is pressed.
    pub fn has_inputs(&self) -> bool {
        !self.table.input.is_empty()
    }

    /// Whether the law alone decides the motion: no walls, inputs or `max_fall_speed`.
    pub(crate) fn is_free_flight(&self) -> bool {
        let table = &self.table;
        table.wall.is_empty() && table.input.is_empty() && table.max_fall_speed.is_none()
    }

    pub(crate) fn state(&self, time: f64, position: [f64; 3], velocity: [f64; 3]) -> State {
        State { time, position, velocity, dimensions: self.dimensions() }
    }

    pub(crate) fn wind_vector(&self) -> [f64; 3] {
        self.table.wind.map_or([0.0; 3], |wind| wind.values)
    }

    pub(crate) fn with_hz(&self, hz: f64) -> Result<Self> {
        self.to_builder().hz(hz).build()
    }

    /// The scenario up to `end`, for asking at times of one's own. Its samples are made sparse, so
    /// that a late end cannot pass the limit on their number.
    pub(crate) fn ending_at(&self, end: f64) -> Result<Self> {
        self.to_builder().duration(end).hz(1.0 / end.max(1.0)).build()
    }

    /// The cap on falling, if any.
    pub(crate) fn fall_cap(&self) -> Option<FallCap> {
        self.table.fall_cap()
    }
}

/// `max_fall_speed`, resolved to an axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FallCap {
    pub(crate) axis: usize,
    /// +1 or -1: the direction of gravity on that axis.
    pub(crate) down: f64,
    pub(crate) speed: f64,
}
