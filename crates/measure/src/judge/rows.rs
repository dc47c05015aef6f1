//! A run beside its reference.

use truearc_model::state::State;
use truearc_model::vector::length;

use super::observation::Observation;
use super::reference::Expected;

/// A run's rows in order of time, each beside the reference.
pub(super) struct Rows<'a> {
    pub(super) seen: &'a [Observation],
    pub(super) expected: Vec<Expected>,
    /// The reference at time 0.
    pub(super) start: State,
    /// The usual time from one row to the next.
    pub(super) spacing: f64,
    /// The step of the loop that made them. They may skip its frames, or repeat them.
    pub(super) step: f64,
}

impl Rows<'_> {
    /// The reference at the start and at each row.
    pub(super) fn path(&self) -> impl Iterator<Item = &State> + Clone {
        std::iter::once(&self.start).chain(self.expected.iter().map(|expected| &expected.state))
    }

    pub(super) fn top_speed(&self) -> f64 {
        largest(self.path().map(|state| length(state.velocity)))
    }

    /// The run's position less the reference's, with zero on the axes that it lacks.
    pub(super) fn offset(&self, row: usize) -> [f64; 3] {
        self.seen[row].position.offset_from(self.expected[row].state.position)
    }
}

/// The largest of the finite values, or 0.
pub(super) fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.filter(|value| value.is_finite()).fold(0.0, f64::max)
}
