//! One row of a recording, which may lack a velocity or some axes.

use truearc_model::scenario::{Axis, Orientation};
use truearc_model::state::State;
use truearc_model::vector::{Components, Vector};

use crate::audit::Sample;

/// What a game or an engine reported at one time. Only the components that are set are compared.
///
/// ```
/// use truearc::{Axis, Observation};
///
/// let full = Observation::at(0.5).position([6.0, 12.77]).velocity([12.0, 3.1]);
/// let height_to_two_decimals = Observation::at(0.5).position_on(Axis::Y, 12.77).position_precision(0.005);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Observation {
    pub(crate) time: f64,
    pub(super) time_precision: f64,
    pub(super) position: Observed,
    pub(super) velocity: Observed,
    /// In 2D only the last component is used.
    pub(super) spin: Observed,
    pub(super) orientation: Option<Orientation>,
    pub(super) orientation_precision: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Observed {
    pub(super) values: [Option<f64>; 3],
    pub(super) precision: f64,
}

impl Observed {
    fn set(&mut self, given: Components) {
        self.values = std::array::from_fn(|axis| given.as_slice().get(axis).copied());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values == [None; 3]
    }

    pub(super) fn is_finite(&self) -> bool {
        self.values.iter().flatten().all(|value| value.is_finite())
    }

    /// The reading of one axis alone.
    pub(super) fn on(&self, axis: usize) -> Self {
        Self { values: std::array::from_fn(|it| self.values[it].filter(|_| it == axis)), ..*self }
    }

    /// The reading minus `expected`, with zero on the axes that it lacks.
    pub(super) fn offset_from(&self, expected: [f64; 3]) -> [f64; 3] {
        std::array::from_fn(|axis| self.values[axis].map_or(0.0, |value| value - expected[axis]))
    }
}

impl Observation {
    /// An empty observation at `time` on the scenario's clock.
    pub fn at(time: f64) -> Self {
        Self {
            time,
            time_precision: 0.0,
            position: Observed::default(),
            velocity: Observed::default(),
            spin: Observed::default(),
            orientation: None,
            orientation_precision: 0.0,
        }
    }

    /// The position. An axis that the scenario lacks is compared with zero.
    pub fn position<A>(mut self, position: impl Vector<A>) -> Self {
        self.position.set(Components::of(position));
        self
    }

    /// The velocity.
    pub fn velocity<A>(mut self, velocity: impl Vector<A>) -> Self {
        self.velocity.set(Components::of(velocity));
        self
    }

    /// One component of the position.
    pub fn position_on(mut self, axis: Axis, value: f64) -> Self {
        self.position.values[axis as usize] = Some(value);
        self
    }

    /// One component of the velocity.
    pub fn velocity_on(mut self, axis: Axis, value: f64) -> Self {
        self.velocity.values[axis as usize] = Some(value);
        self
    }

    /// The spin about one axis, in radians a second. In 2D that is [`Axis::Z`].
    pub fn spin_about(mut self, axis: Axis, value: f64) -> Self {
        self.spin.values[axis as usize] = Some(value);
        self
    }

    /// The orientation, as a quaternion x, y, z, w of any length and either sign.
    pub fn orientation(self, quaternion: [f64; 4]) -> Self {
        Self { orientation: Some(Orientation::Quaternion(quaternion)), ..self }
    }

    /// The orientation in 2D, in radians. It may be wrapped.
    pub fn angle(self, radians: f64) -> Self {
        Self { orientation: Some(Orientation::Angle(radians)), ..self }
    }

    /// How far printing may have turned the orientation, in radians.
    pub fn orientation_precision(self, radians: f64) -> Self {
        Self { orientation_precision: radians, ..self }
    }

    /// How far printing may have moved the position, as a distance. It widens the tolerance, and
    /// never changes a reported error.
    pub fn position_precision(mut self, distance: f64) -> Self {
        self.position.precision = distance;
        self
    }

    /// How far printing may have moved the velocity.
    pub fn velocity_precision(mut self, speed: f64) -> Self {
        self.velocity.precision = speed;
        self
    }

    /// How far printing may have moved the spin.
    pub fn spin_precision(mut self, spin: f64) -> Self {
        self.spin.precision = spin;
        self
    }

    /// How far printing may have moved the time. The tolerances widen by what the reference does
    /// in that long.
    pub fn time_precision(mut self, seconds: f64) -> Self {
        self.time_precision = seconds;
        self
    }

    /// Its time, and each component of its position that was observed.
    #[doc(hidden)]
    pub fn place(&self) -> (f64, [Option<f64>; 3]) {
        (self.time, self.position.values)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.position.is_empty()
            && self.velocity.is_empty()
            && self.spin.is_empty()
            && self.orientation.is_none()
    }

    pub(super) fn sample(&self) -> Sample {
        let marked = |reading: &Observed| reading.values.map(|value| value.unwrap_or(f64::NAN));
        Sample {
            time: self.time,
            position: marked(&self.position),
            velocity: marked(&self.velocity),
        }
    }
}

impl From<State> for Observation {
    fn from(state: State) -> Self {
        let mut observation = Self::at(state.time);
        observation.position.set(Components { values: state.position, len: state.dimensions });
        observation.velocity.set(Components { values: state.velocity, len: state.dimensions });
        for (own, &value) in observation.spin.values.iter_mut().rev().zip(state.spin().iter().rev())
        {
            *own = Some(value);
        }
        match *state.orientation() {
            [angle] => observation.angle(angle),
            [x, y, z, w] => observation.orientation([x, y, z, w]),
            _ => observation,
        }
    }
}
