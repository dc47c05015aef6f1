//! A run as the audit takes it.

use std::array::from_fn;

use truearc_model::state::State;
use truearc_model::vector::difference;

/// One row of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub(crate) time: f64,
    pub(crate) position: [f64; 3],
    pub(crate) velocity: [f64; 3],
}

impl Sample {
    /// At a time on the scenario's clock. An axis that is NaN is unknown: its position is taken as
    /// exact, and its velocity is worked out from the positions.
    pub fn new(time: f64, position: [f64; 3], velocity: [f64; 3]) -> Self {
        Self { time, position, velocity }
    }
}

impl From<&State> for Sample {
    fn from(state: &State) -> Self {
        Self { time: state.time, position: state.position, velocity: state.velocity }
    }
}

/// A run with its unknown axes filled in, and the exact states at its times.
pub(super) struct Recording {
    pub(super) own: Vec<State>,
    pub(super) exact: Vec<State>,
    /// The rows at which it bounces on any surface, in order.
    pub(super) turns: Vec<usize>,
}

impl Recording {
    pub(super) fn new(samples: &[Sample], exact: Vec<State>) -> Self {
        let known_or = |own: [f64; 3], other: [f64; 3]| {
            from_fn(|axis| if own[axis].is_finite() { own[axis] } else { other[axis] })
        };
        let placed = |(sample, exact): (&Sample, &State)| State {
            position: known_or(sample.position, exact.position),
            ..*exact
        };
        let own = samples.iter().zip(&exact).map(placed).collect();
        let mut run = Self { own, exact, turns: Vec::new() };
        for (index, sample) in samples.iter().enumerate() {
            run.own[index].velocity = known_or(sample.velocity, run.slope_around(index));
        }
        run
    }

    /// The velocity that the positions on either side of a row show. Unlike a logged one, it is never
    /// half a step off.
    pub(super) fn slope_around(&self, row: usize) -> [f64; 3] {
        slope(&self.own[row.saturating_sub(1)], &self.own[(row + 1).min(self.own.len() - 1)])
    }
}

pub(super) fn slope(from: &State, to: &State) -> [f64; 3] {
    let span = (to.time - from.time).max(f64::MIN_POSITIVE);
    difference(to.position, from.position).map(|moved| moved / span)
}
