//! A quick stand-in for the exact position, with a bound on how far off it is.
//!
//! The search for a passing rate asks for millions of positions, and nearly all are far from
//! deciding anything.

use std::array::from_fn;

use crate::error::Result;
use crate::oracle::Trajectory;
use crate::state::State;
use crate::vector::{difference, length};

/// A cubic's error is greatest near its middle, where it is measured; this covers the rest.
const MARGIN: f64 = 8.0;

#[derive(Debug)]
pub(super) struct Sketch {
    /// At evenly spaced times.
    knots: Vec<State>,
    /// For each stretch between two knots. It is infinite if the velocity may jump there.
    bounds: Vec<f64>,
}

impl Sketch {
    /// Every other state of the `outline` is a knot, and the rest measure the error.
    pub(super) fn new(exact: &Trajectory, outline: &[State]) -> Result<Self> {
        let bounds = outline.windows(3).step_by(2).map(|three| {
            let middle = hermite(&three[0], &three[2], three[1].time);
            MARGIN * length(difference(middle, three[1].position))
        });
        let mut sketch =
            Self { knots: outline.iter().copied().step_by(2).collect(), bounds: bounds.collect() };
        let presses = exact.scenario().inputs().iter().map(|input| input.at);
        for time in presses.chain(exact.events()?.iter().map(|event| event.state.time)) {
            let stretch = sketch.stretch(time);
            let around = sketch.bounds.iter_mut().take(stretch + 2).skip(stretch.saturating_sub(1));
            around.for_each(|bound| *bound = f64::INFINITY);
        }
        Ok(sketch)
    }

    /// The position, and the most that it is off by.
    pub(super) fn at(&self, time: f64) -> ([f64; 3], f64) {
        let stretch = self.stretch(time);
        (hermite(&self.knots[stretch], &self.knots[stretch + 1], time), self.bounds[stretch])
    }

    fn stretch(&self, time: f64) -> usize {
        ((time / self.knots[1].time) as usize).min(self.bounds.len() - 1)
    }
}

/// The cubic with the position and the velocity of both ends.
fn hermite(a: &State, b: &State, time: f64) -> [f64; 3] {
    let span = b.time - a.time;
    let s = (time - a.time) / span;
    from_fn(|axis| {
        let chord = b.position[axis] - a.position[axis];
        let [early, late] = [a, b].map(|end| end.velocity[axis] * span - chord);
        a.position[axis] + s * (chord + (1.0 - s) * ((1.0 - s) * early - s * late))
    })
}
