//! A scenario's inputs, before validation.

use serde::{Deserialize, Serialize};

use super::drag::DragTable;
use super::{Drag, FallCap, Input, InputTable, Scenario, Wall};
use crate::error::Error;
use crate::vector::{Components, Vector, only_axis};

/// A body, the forces on it, and the times to sample. Any consistent units will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario's keys")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Scenario"))]
pub(crate) struct ScenarioTable {
    /// The position at time 0: 1, 2 or 3 components.
    pub(crate) position: Components,
    /// The velocity at time 0.
    pub(crate) velocity: Components,
    /// The constant acceleration.
    pub(crate) gravity: Components,
    /// Seconds.
    pub(crate) duration: f64,
    /// Samples per second.
    pub(crate) hz: f64,
    /// The velocity of the air.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wind: Option<Components>,
    /// The distance that the centre keeps from each wall.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) radius: f64,
    /// A rebound slower than this ends in rest.
    #[serde(default = "default_rest_speed", skip_serializing_if = "is_default_rest_speed")]
    pub(crate) rest_speed: f64,
    /// A cap on the velocity along gravity, which must lie on an axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_fall_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) drag: Option<DragTable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "super::wall::as_tables")]
    #[cfg_attr(test, schemars(with = "Vec<super::wall::WallTable>"))]
    pub(crate) wall: Vec<Wall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) input: Vec<InputTable>,
}

fn default_rest_speed() -> f64 {
    1e-6
}

fn is_default_rest_speed(speed: &f64) -> bool {
    *speed == default_rest_speed()
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl ScenarioTable {
    pub(super) fn fall_cap(&self) -> Option<FallCap> {
        let speed = self.max_fall_speed?;
        let axis = only_axis(self.gravity.values)?;
        Some(FallCap { axis, down: self.gravity.values[axis].signum(), speed })
    }
}

/// Collects a [`Scenario`]'s inputs. The methods are named after the keys of a scenario file.
///
/// ```
/// use truearc::{Axis, Input, Scenario, Wall};
///
/// let jump = Scenario::builder()
///     .gravity([0.0, -32.0])
///     .wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0))
///     .input(Input::at(1.0).velocity(Axis::Y, 16.0))
///     .duration(3.0)
///     .build()?;
/// assert_eq!(jump.state_at(1.5)?.position(), [0.0, 4.0]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ScenarioBuilder(pub(crate) ScenarioTable);

impl Default for ScenarioBuilder {
    #[inline]
    fn default() -> Self {
        Self(ScenarioTable {
            position: Components::default(),
            velocity: Components::default(),
            gravity: Components::default(),
            duration: f64::NAN,
            hz: 60.0,
            wind: None,
            radius: 0.0,
            rest_speed: default_rest_speed(),
            max_fall_speed: None,
            drag: None,
            wall: Vec::new(),
            input: Vec::new(),
        })
    }
}

impl ScenarioBuilder {
    /// The position at time 0.
    #[inline]
    pub fn position<A>(mut self, position: impl Vector<A>) -> Self {
        self.0.position = Components::of(position);
        self
    }

    /// The velocity at time 0.
    #[inline]
    pub fn velocity<A>(mut self, velocity: impl Vector<A>) -> Self {
        self.0.velocity = Components::of(velocity);
        self
    }

    /// The constant acceleration.
    #[inline]
    pub fn gravity<A>(mut self, gravity: impl Vector<A>) -> Self {
        self.0.gravity = Components::of(gravity);
        self
    }

    /// The velocity of the air. It acts through the `linear`, `fading` and `quadratic` laws.
    #[inline]
    pub fn wind<A>(mut self, wind: impl Vector<A>) -> Self {
        self.0.wind = Some(Components::of(wind));
        self
    }

    /// The length of the scenario, in seconds. It must be set.
    #[inline]
    pub fn duration(mut self, seconds: f64) -> Self {
        self.0.duration = seconds;
        self
    }

    /// Samples per second; it may be fractional.
    #[inline]
    pub fn hz(mut self, hz: f64) -> Self {
        self.0.hz = hz;
        self
    }

    /// The distance that the body's centre keeps from each wall; 0 unless set.
    pub fn radius(mut self, radius: f64) -> Self {
        self.0.radius = radius;
        self
    }

    /// A rebound slower than this ends in rest; 1e-6 unless set.
    pub fn rest_speed(mut self, speed: f64) -> Self {
        self.0.rest_speed = speed;
        self
    }

    /// Caps the velocity along gravity, which must lie on an axis.
    pub fn max_fall_speed(mut self, speed: f64) -> Self {
        self.0.max_fall_speed = Some(speed);
        self
    }

    /// The drag; none unless set.
    #[inline]
    pub fn drag(mut self, drag: Drag) -> Self {
        self.0.drag = Some(drag.0);
        self
    }

    /// Adds a wall. Walls hit at the same instant act in the order added.
    pub fn wall(mut self, wall: Wall) -> Self {
        self.0.wall.push(wall);
        self
    }

    /// Adds a button press.
    pub fn input(mut self, input: Input) -> Self {
        self.0.input.push(input.0);
        self
    }

    /// Validates the inputs.
    ///
    /// # Errors
    ///
    /// If a number is out of range, vectors differ in length, the body starts behind a wall, or a
    /// combination has no meaning. The message names the key.
    #[inline]
    pub fn build(mut self) -> Result<Scenario, Error> {
        let table = &mut self.0;
        let vectors = [&mut table.position, &mut table.velocity, &mut table.gravity];
        let dimensions = vectors.iter().map(|vector| vector.len).find(|&len| len > 0).unwrap_or(0);
        for unset in vectors.into_iter().filter(|vector| vector.len == 0) {
            unset.len = dimensions;
        }
        let resistance = super::validate::validate(&self.0)?;
        Ok(Scenario { table: self.0, resistance })
    }
}
