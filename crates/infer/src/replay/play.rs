//! Runs a supposed loop at the log's own times, and sets it beside the rows.

use truearc_log::Motion;
use truearc_loop::Operation::{LimitAxes, LimitFall, LimitSpeed};
use truearc_loop::{Impact, Stepper};
use truearc_model::vector::{add_scaled, difference, dot, length};

use super::clock::{MOST_FRAMES, Sampling, Steps};
use super::edit::{Change, Edit};
use super::evidence::{Evidence, LEEWAY, Standard};
use super::hypothesis::Hypothesis;
use crate::{noise, score};

/// Work is counted in frames of free flight. Setting a loop up costs some, and so does each of its
/// statements and solids, and each probe of a solid.
const SETUP: usize = 8;
const ITEMS_TO_A_FRAME: usize = 4;
const PROBES_TO_A_FRAME: usize = 2;
/// A body that rests on a floor meets it at a frame's fall, which is this with room to spare.
pub const RESTING_FRAMES: f64 = 1.5;

/// What a loop predicts for a row.
pub struct Prediction {
    pub motion: Motion,
    /// The velocity once that moment's buttons are read; a log may show either.
    pressed: [f64; 3],
    impact: Option<Impact>,
    /// Of a surface that is being touched.
    normal: Option<[f64; 3]>,
    /// The bounces that it has missed so far, if they are counted.
    pub missed: usize,
}

impl Prediction {
    fn in_coordinates(&mut self, edit: &Edit) {
        let Change::Coordinates(own) = edit.change else { return };
        let turned = |vector: [f64; 3], unit: f64| {
            [0, 1, 2].map(|i| unit * own.signs[i] * vector[own.sources[i]])
        };
        let [position, velocity] = self.motion.map(|vector| turned(vector, edit.number.value));
        self.motion = [add_scaled(position, 1.0, edit.offset()), velocity];
        self.pressed = turned(self.pressed, edit.number.value);
        self.normal = self.normal.map(|normal| turned(normal, 1.0));
    }
}

impl Evidence<'_> {
    /// Calls `visit` with the prediction for each of the first `rows` rows, until it returns false.
    /// Returns how many it accepted.
    pub fn play(
        &self,
        hypothesis: &Hypothesis,
        rows: usize,
        visit: impl FnMut(usize, &Prediction) -> bool,
    ) -> usize {
        self.stepper(hypothesis)
            .map_or(0, |mut stepper| self.play_on(&mut stepper, hypothesis, rows, visit))
    }

    pub fn stepper(&self, hypothesis: &Hypothesis) -> Option<Stepper> {
        let own = &self.baseline.game;
        self.spend(SETUP + (4 * own.statements.len() + own.room.solids.len()) / ITEMS_TO_A_FRAME);
        self.game_loop(hypothesis).map(Stepper::from)
    }

    pub fn spend(&self, frames: usize) {
        self.spent.set(self.spent.get() + frames);
    }

    /// Counts the work of a stepper that has taken so many frames.
    pub fn spend_on(&self, stepper: &Stepper, frames: usize) {
        self.spend(frames + stepper.room.work / PROBES_TO_A_FRAME);
    }

    pub fn play_on(
        &self,
        stepper: &mut Stepper,
        hypothesis: &Hypothesis,
        rows: usize,
        mut visit: impl FnMut(usize, &Prediction) -> bool,
    ) -> usize {
        let (mut shift, mut timestep, mut may_clamp) = (0, None, false);
        for change in hypothesis.changes() {
            match change {
                Change::Shift(by) => shift = by,
                Change::Timestep(own) => timestep = Some(own),
                // An engine's own limit is a bug too, and such an edit stands for it.
                Change::Add(it) => {
                    may_clamp |= matches!(it.operation, LimitSpeed | LimitAxes | LimitFall)
                }
                _ => {}
            }
        }
        let (clock, tie, mut owed) = (hypothesis.style.clock, hypothesis.style.tie, 0.0);
        let mut begin = |stepper: &mut Stepper, frame: usize| {
            let (time, h) = self.frames.span(clock, frame);
            let right = Steps { time, h, count: 1 };
            let steps = timestep.map_or(right, |it| it.steps(right, frame, &mut owed, tie));
            if steps.count > 0 {
                stepper.press(steps.time, steps.h);
            }
            steps
        };

        let mut last = [stepper.body.position, stepper.body.velocity];
        let (mut before, mut frame, mut impact, mut is_grounded) = (last, 0, None, false);
        let mut steps = begin(stepper, 0);
        let mut accepts = |row: usize| {
            let (wanted, share) = self.frames.steps_before(clock, self.rows, row);
            if wanted as f64 > 2.0 * MOST_FRAMES {
                return false;
            }
            while frame < wanted.saturating_add_signed(shift) {
                (0..steps.count).for_each(|_| stepper.advance(steps.time, steps.h));
                (before, last) = (last, [stepper.body.position, stepper.body.velocity]);
                (frame, impact) = (frame + 1, stepper.room.impact.or(impact));
                is_grounded = stepper.grounded;
                steps = begin(stepper, frame);
            }
            let off = |motion: Motion| length(difference(motion[0], self.rows[row].position));
            let motion = match share {
                None if off(before) < off(last) => before,
                Some(share) if clock.sampling == Sampling::Interpolated => {
                    [add_scaled(before[0], share, difference(last[0], before[0])), last[1]]
                }
                _ => last,
            };
            let floor = is_grounded.then_some(self.baseline.game.down);
            let normal = impact.map(|it: Impact| it.normal).or(floor);
            let mut seen = Prediction {
                motion,
                pressed: stepper.body.velocity,
                impact: impact.take(),
                normal,
                missed: stepper.room.mistakes.map_or(0, |it| it.missed),
            };
            hypothesis.edits.iter().for_each(|edit| seen.in_coordinates(edit));
            (may_clamp || !stepper.body.was_clamped) && visit(row, &seen)
        };
        let accepted = (0..rows.min(self.rows.len())).take_while(|&row| accepts(row)).count();
        self.spend_on(stepper, frame.max(accepted));
        accepted
    }

    /// A row's misses in position and velocity, as shares of its bounds. Loops differ on the
    /// velocity that they show across a surface that is being touched, so that part is left out.
    pub fn misses(&self, index: usize, seen: &Prediction) -> Motion {
        let (row, log, bounds) = (&self.rows[index], self.case.log, self.bounds[index]);
        let scaled = |miss: [f64; 3], present: [bool; 3], bound: f64| {
            [0, 1, 2].map(|axis| if present[axis] { miss[axis] / bound } else { 0.0 })
        };
        let position =
            scaled(difference(seen.motion[0], row.position), log.position.present, bounds.position);
        if self.standard != Standard::Exact || log.velocity.is_empty() {
            return [position, [0.0; 3]];
        }
        let [before, after] = [seen.motion[1], seen.pressed].map(|it| difference(it, row.velocity));
        let miss =
            [0, 1, 2].map(|i| if after[i].abs() < before[i].abs() { after[i] } else { before[i] });
        let miss = seen.normal.map_or(miss, |it| add_scaled(miss, -dot(miss, it), it));
        [position, scaled(miss, log.velocity.present, bounds.velocity)]
    }

    /// How many rows a loop reproduces, up to `limit`.
    pub fn reach(&self, hypothesis: &Hypothesis, limit: usize) -> usize {
        self.play(hypothesis, limit, |row, seen| {
            self.misses(row, seen).iter().all(|&miss| dot(miss, miss) <= 1.0)
        })
    }

    /// The price of the misses of the first rows: of none, of one, and so on up to `rows`.
    pub fn miss_bits(&self, hypothesis: &Hypothesis, rows: usize) -> Vec<f64> {
        /// Neighbouring rows round alike, so a log counts for no more than this many.
        const INDEPENDENT_ROWS: f64 = 100.0;
        let weight = (INDEPENDENT_ROWS / self.rows.len() as f64).clamp(0.1, 1.0);
        // Rounding is as likely anywhere within its bound, so only a miss beyond that costs.
        let bound = 1.0 / (LEEWAY * (self.case.log.position.axes().count() as f64).sqrt());
        let deviations = |miss: &f64| (miss.abs() - bound).max(0.0) / noise::deviation(bound);
        let mut sums = vec![0.0];
        self.play(hypothesis, rows, |row, seen| {
            let misses = self.misses(row, seen);
            let bits: f64 =
                misses.as_flattened().iter().map(|miss| score::miss(deviations(miss))).sum();
            sums.push(sums[row] + weight * bits);
            true
        });
        sums
    }

    /// The loop's prediction for each of the first `rows` rows, while it has one.
    pub fn path(&self, hypothesis: &Hypothesis, rows: usize) -> Vec<Motion> {
        let mut path = Vec::with_capacity(rows.min(self.rows.len()));
        self.play(hypothesis, rows, |_, seen| (path.push(seen.motion), true).1);
        path
    }

    /// The last of those predictions.
    pub fn end(&self, hypothesis: &Hypothesis, rows: usize) -> Motion {
        let mut end = Motion::default();
        self.play(hypothesis, rows, |_, seen| (end = seen.motion, true).1);
        end
    }

    /// The contacts of the first `rows` rows, other than resting.
    pub fn impacts(&self, hypothesis: &Hypothesis, rows: usize) -> Vec<Impact> {
        let resting = RESTING_FRAMES * length(self.gravity()) / hypothesis.style.clock.hz;
        let mut impacts = Vec::new();
        self.play(hypothesis, rows, |_, seen| {
            (impacts.extend(seen.impact.filter(|it| it.inward > resting)), true).1
        });
        impacts
    }

    /// The largest distance between two paths; infinite if the second is the shorter.
    pub fn apart(&self, path: &[Motion], other: impl IntoIterator<Item = Motion>) -> f64 {
        let mut others = other.into_iter();
        let distance = |one: &Motion| {
            let distance =
                others.next().map(|other| self.case.log.position.distance(one[0], other[0]));
            distance.filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY)
        };
        path.iter().map(distance).fold(0.0, f64::max)
    }

    /// How far a loop is from the first `rows` rows.
    pub fn residual(&self, hypothesis: &Hypothesis, rows: usize) -> f64 {
        let path = self.path(hypothesis, rows);
        if path.len() < rows {
            f64::INFINITY
        } else {
            self.apart(&path, self.rows.iter().map(|row| row.motion()))
        }
    }
}
