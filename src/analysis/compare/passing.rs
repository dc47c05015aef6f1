//! The frame rate from which a rule keeps within the tolerance.
//!
//! The error need not fall steadily. A low rate can pass because its few frames miss a jump, and a
//! bounce's error depends on where in a frame it falls. So the search climbs to a rate that is
//! clearly safe, and comes down from there to the first that fails.

use super::sketch::Stretch;
use super::{Comparison, MOST_FRAMES, Run};
use crate::bisection::bisect;
use crate::simulation::Simulation;
use crate::vector::{difference, dot, length};

/// No round number, at which a button or a bounce might fall just on a frame.
const FIRST_HZ: f64 = 67.0;
const HIGHEST_HZ: f64 = 20_000.0;
/// The way down tries every whole rate if that takes at most this many steps, and else skips some.
const DESCENT_STEPS: f64 = 1e5;
const CONFIRM_STEPS: f64 = 2e5;
const WIDEST_STRIDE: f64 = 0.15;
/// With no surface, button or cap, the error is smooth in the rate.
const SMOOTH_STRIDE: f64 = 0.4;
/// A rate was not safe if one this near below it fails.
const MARGIN: f64 = 1.5;
/// The sketch stands in for the exact position where it is good to this share of the tolerance.
const SKETCH_SHARE: f64 = 1e-4;

/// Frames that are stepped before their positions are judged.
const BATCH: usize = 256;
/// While both motions are smooth, and the squared error is below `SAFE_SHARE` of the squared tolerance
/// on both sides, this many frames go unjudged. They last under a thousandth of the duration.
const LEAP: usize = 15;
const SAFE_SHARE: f64 = 0.96;

impl Comparison {
    /// About the largest position error, if it is within the tolerance.
    pub(super) fn passing_error(&self, simulation: Simulation, hz: f64) -> Option<f64> {
        let mut steps = simulation.hz(hz).run(self.scenario()).ok()?;
        let (mut positions, mut first) = ([[0.0; 3]; BATCH], 0);
        let (mut stretches, mut share, mut worst) = (self.sketch.stretches(), 0.0, 0.0_f64);
        loop {
            let coasted = steps.coast(&mut positions[..BATCH - 1]);
            let Some(state) = steps.next() else { return Some(worst.sqrt() * self.tolerance) };
            positions[coasted] = state.ok()?.position;
            let (time_of, mut place) = (|place: usize| (first + place as i64) as f64 / hz, 0);
            while place <= coasted {
                let (time, ahead) = (time_of(place), place + LEAP);
                while time >= stretches[0].end {
                    stretches = &stretches[1..];
                }
                let stretch = &stretches[0];
                let is_smooth = place > 0 && ahead < coasted && stretch.bound.is_finite();
                if is_smooth && share < SAFE_SHARE && time_of(ahead) < stretch.end {
                    share = self.squared_share(stretch, time_of(ahead), positions[ahead])?;
                    if share < SAFE_SHARE {
                        (worst, place) = (worst.max(share), ahead + 1);
                        continue;
                    }
                }
                share = self.squared_share(stretch, time, positions[place])?;
                (worst, place) = (worst.max(share), place + 1);
            }
            first += coasted as i64 + 1;
        }
    }

    /// The square of a position's error over the tolerance, if that is at most 1.
    #[inline(always)]
    fn squared_share(&self, stretch: &Stretch, time: f64, position: [f64; 3]) -> Option<f64> {
        let inverse = self.tolerance.recip();
        let missed = difference(position, stretch.at(time)).map(|part| part * inverse);
        let (squared, bound) = (dot(missed, missed), stretch.bound * inverse);
        if bound < SKETCH_SHARE && (squared - 1.0).abs() > 3.0 * SKETCH_SHARE {
            return (squared < 1.0).then_some(squared);
        }
        self.exact_squared_share(time, position)
    }

    #[cold]
    fn exact_squared_share(&self, time: f64, position: [f64; 3]) -> Option<f64> {
        let error = length(difference(position, self.exact.state_at(time).ok()?.position));
        (error <= self.tolerance).then(|| (error / self.tolerance).powi(2))
    }

    /// `runs` have been measured already, and the answer is above any that failed.
    pub(super) fn lowest_hz(&self, simulation: Simulation, runs: &[Run]) -> Option<f64> {
        let duration = self.scenario().duration();
        let failed = runs.iter().filter(|run| run.max_position_error > self.tolerance);
        let mut least =
            failed.map(|run| run.hz.floor() + 1.0).fold((1.0 / duration).ceil().max(1.0), f64::max);
        let highest = HIGHEST_HZ.max(least).min((MOST_FRAMES / duration).floor());
        loop {
            let safe = self.safe_rate(
                simulation,
                FIRST_HZ.max((least * MARGIN).ceil()).min(highest),
                highest,
            )?;
            let lowest = (safe >= least).then(|| self.descend(simulation, safe, least))?;
            if lowest == least || lowest * MARGIN <= safe || safe >= highest {
                return self.confirm(simulation, lowest, highest);
            }
            least = lowest;
        }
    }

    /// Raises the rate past any that the way down skipped and that fails, as one can where a button
    /// falls just after a frame. Every whole rate within the margin is tried, if that is cheap.
    fn confirm(&self, simulation: Simulation, mut lowest: f64, highest: f64) -> Option<f64> {
        let steps_per_hz = self.scenario().duration() * f64::from(simulation.substep_count());
        let mut tried = lowest;
        loop {
            let top = (lowest * MARGIN).min(highest).floor();
            if self.scenario().is_free_flight()
                || (top - tried) * top * steps_per_hz > CONFIRM_STEPS
            {
                return Some(lowest);
            }
            let mut untried = (tried as u32 + 1..=top as u32).rev().map(f64::from);
            match untried.find(|&hz| self.passing_error(simulation, hz).is_none()) {
                Some(failing) if failing < highest => (lowest, tried) = (failing + 1.0, top),
                Some(_) => return None,
                None => return Some(lowest),
            }
        }
    }

    /// The lowest rate, of at least `least`, down to which all those tried pass.
    fn descend(&self, simulation: Simulation, mut passing: f64, least: f64) -> f64 {
        let steps = passing * self.scenario().duration() * f64::from(simulation.substep_count());
        let stride = match self.scenario().is_free_flight() {
            true => SMOOTH_STRIDE,
            false => (steps / DESCENT_STEPS).min(WIDEST_STRIDE),
        };
        let fails = |hz: f64| hz < least || self.passing_error(simulation, hz).is_none();
        loop {
            let lower = passing - (passing * stride).floor().max(1.0);
            if fails(lower) {
                // Less than a hertz apart, the two ends round up to neighbours.
                return bisect([passing, lower], 0.99, |hz| fails(hz.ceil()))[0].ceil();
            }
            passing = lower;
        }
    }

    /// A rate that passes with half to spare and an error that is falling, or with no error to
    /// speak of; or else the highest, if that passes.
    fn safe_rate(&self, simulation: Simulation, mut hz: f64, highest: f64) -> Option<f64> {
        let mut before = None;
        loop {
            let share = self.passing_error(simulation, hz).map(|error| error / self.tolerance);
            let is_falling = |share: f64| before.is_some_and(|before| share < 0.9 * before);
            if hz >= highest {
                return share.map(|_| hz);
            }
            if share.is_some_and(|share| share < 1e-3 || (share < 0.5 && is_falling(share))) {
                return Some(hz);
            }
            (before, hz) = (Some(share.unwrap_or(1.0)), (2.0 * hz + 3.0).min(highest));
        }
    }
}
