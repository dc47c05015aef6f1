//! A quick stand-in for the exact motion, with a bound on how far off its position is.
//!
//! The search for a passing rate asks for millions of positions, and nearly all are far from
//! deciding anything.

use std::array::from_fn;

use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, difference, length};
use truearc_oracle::{Event, Trajectory};

/// A cubic's error is greatest near its middle, where it is measured; this covers the rest.
const MARGIN: f64 = 8.0;
/// What rounding may take from a cubic, as a share of its terms' sizes.
const ROUNDING: f64 = 1e-12;
/// The cubics stop this share of the duration short of a jump in the velocity. Any nearer, and a
/// position on a surface would be so near zero that rounding it needs a higher precision.
const JUMP_WIDTH: f64 = 1e-7;
/// More jumps than this between two knots are not worth the cubics between them.
const MOST_JUMPS: usize = 8;

/// In order of time. The last never ends.
#[derive(Debug, Default)]
pub(super) struct Sketch(Vec<Stretch>);

#[derive(Debug, Default)]
pub(super) struct Stretch {
    start: f64,
    pub(super) end: f64,
    /// A cubic in the time since the start, the constant first.
    terms: [[f64; 3]; 4],
    /// The most that it is off by. It is infinite if the velocity may jump.
    pub(super) bound: f64,
    /// The spin at its start and at its end.
    spins: Option<[[f64; 3]; 2]>,
}

impl Sketch {
    /// Every other state of the `outline` is a knot, and the rest measure the error.
    pub(super) fn new(exact: &Trajectory, outline: &[State], events: &[Event]) -> Result<Self> {
        let scenario = exact.scenario();
        let presses = scenario.inputs().iter().map(|input| input.at);
        let mut jumps: Vec<f64> =
            presses.chain(events.iter().map(|event| event.state.time)).collect();
        jumps.sort_by(f64::total_cmp);
        let (width, mut stretches) = (JUMP_WIDTH * scenario.duration(), Vec::new());
        let measured = |start: f64, end: f64| -> Result<Stretch> {
            let [a, middle, b] = [start, start.midpoint(end), end].map(|time| exact.state_at(time));
            Ok(Stretch::through(&[a?, middle?, b?]))
        };
        for three in outline.windows(3).step_by(2) {
            let (mut start, end) = (three[0].time, three[2].time);
            let within = &jumps[jumps.partition_point(|jump| jump + width < start)..];
            match &within[..within.partition_point(|jump| jump - width <= end)] {
                [] => stretches.push(Stretch::through(three)),
                within if within.len() > MOST_JUMPS => stretches.push(Stretch::unknown(end)),
                within => {
                    for jump in within {
                        if start < jump - 2.0 * width {
                            stretches.push(measured(start, jump - width)?);
                        }
                        start = end.min(jump + width);
                        stretches.push(Stretch::unknown(start));
                    }
                    let is_long = start < end - width;
                    stretches.push(if is_long {
                        measured(start, end)?
                    } else {
                        Stretch::unknown(end)
                    });
                }
            }
        }
        stretches.push(Stretch::unknown(f64::INFINITY));
        Ok(Self(stretches))
    }

    /// The stretch that holds a time. `hint` is the place of the last one found, which is tried first.
    pub(super) fn stretch_at(&self, time: f64, hint: &mut usize) -> &Stretch {
        let stretch = &self.0[*hint];
        if !(stretch.start..stretch.end).contains(&time) || stretch.bound.is_infinite() {
            *hint = self.0.partition_point(|stretch| stretch.end <= time);
        }
        &self.0[*hint]
    }

    pub(super) fn stretches(&self) -> &[Stretch] {
        &self.0
    }
}

impl Stretch {
    fn unknown(end: f64) -> Self {
        Self { end, bound: f64::INFINITY, ..Self::default() }
    }

    /// Hermite's cubic, with the position and the velocity of the first and the last of three states.
    fn through(three: &[State]) -> Self {
        let (a, middle, b) = (three[0], three[1], three[2]);
        let span = b.time - a.time;
        let mean = difference(b.position, a.position).map(|part| part / span);
        let [early, late] = [a, b].map(|end| difference(end.velocity, mean));
        let second = from_fn(|axis| -(2.0 * early[axis] + late[axis]) / span);
        let third = from_fn(|axis| (early[axis] + late[axis]) / span / span);
        let spins = a.spin.zip(b.spin).map(<[_; 2]>::from);
        let terms = [a.position, a.velocity, second, third];
        let cubic = Self { start: a.time, end: b.time, terms, bound: 0.0, spins };
        let size = terms.iter().rev().fold(0.0, |sum, &term| sum * span + length(term));
        let missed = length(difference(cubic.at(middle.time), middle.position));
        Self { bound: MARGIN * missed + ROUNDING * size, ..cubic }
    }

    /// The whole state, with the columns of `template`.
    pub(super) fn state_at(&self, time: f64, template: &State) -> State {
        let (t, [_, b, c, d]) = (time - self.start, &self.terms);
        let share = t / (self.end - self.start);
        State {
            time,
            position: self.at(time),
            velocity: from_fn(|axis| b[axis] + t * (2.0 * c[axis] + t * 3.0 * d[axis])),
            spin: self.spins.map(|[first, last]| add_scaled(first, share, difference(last, first))),
            ..*template
        }
    }

    #[inline]
    pub(super) fn at(&self, time: f64) -> [f64; 3] {
        let (t, [a, b, c, d]) = (time - self.start, &self.terms);
        from_fn(|axis| a[axis] + t * (b[axis] + t * (c[axis] + t * d[axis])))
    }
}
