//! The frame rates at which a rule passes.
//!
//! The error need not fall steadily. A low rate can pass because its few frames miss a jump, and a
//! bounce's error depends on where in a frame it falls. So the search climbs to a rate that is
//! clearly safe, and comes down through every whole rate until one fails, or its budget is spent. It
//! claims only those.

use std::ops::RangeInclusive;

use truearc_loop::Simulation;
use truearc_math::bisection::bisect;
use truearc_model::vector::{difference, dot, length};

use super::comparison::{BRIEF, Comparison, MOST_FRAMES, finite_states};
use super::sketch::Stretch;
use super::sweep::Run;
use crate::judge::Expected;

/// No round number, at which a button or a bounce might fall just on a frame.
const FIRST_HZ: f64 = 67.0;
const HIGHEST_HZ: f64 = 20_000.0;
/// A rate is safe if it and its neighbours use no more than this share of the tolerance. The worst
/// timing of a run's bounces is seldom twice as bad as the worst of so many.
const SAFE_ERROR: f64 = 0.5;
const NEIGHBOURS: u32 = 12;
/// The neighbours are this share apart, so that each has its bounces at other places in their frames.
const NEIGHBOUR_GAP: f64 = 0.007;
/// An error under this share of the tolerance is only rounding, and need not be falling.
const NO_ERROR: f64 = 1e-3;
/// An error falls if it is under this share of the one at half the rate.
const FALLING: f64 = 0.9;
/// Under a smooth motion only the time of the last frame makes the error uneven, by one frame's share
/// of the duration, times the order. This is the highest order.
const HIGHEST_ORDER: f64 = 4.0;
/// The sketch stands in for the exact position where it is good to this share of the tolerance.
const SKETCH_SHARE: f64 = 1e-4;

/// Frames that are stepped before their positions are judged.
const BATCH: usize = 256;
/// While both motions are smooth, and the squared error is below `SAFE_SHARE` of the squared tolerance
/// on both sides, this many frames go unjudged. They last under a thousandth of the duration.
const LEAP: usize = 15;
const SAFE_SHARE: f64 = 0.96;

impl Comparison {
    /// The judge's verdict on a run. It is given the sketch, and the run must pass with that error to spare.
    pub(super) fn passes(&self, simulation: Simulation, hz: f64) -> bool {
        if let Some(scene) = &self.scene {
            return self.bodies_pass(scene, simulation.hz(hz));
        }
        let Ok(mut steps) = simulation.hz(hz).run(self.scenario()) else { return false };
        let (states, has_overflowed) = finite_states(&mut steps);
        let (template, mut hint) = (self.scenario().start(), 0);
        let lookup = |time: f64| match self.sketch.stretch_at(time, &mut hint) {
            stretch if stretch.bound < SKETCH_SHARE * self.tolerance => {
                Ok(Expected { state: stretch.state_at(time, &template), slack: -stretch.bound })
            }
            _ => Ok(self.exact.state_at(time)?.into()),
        };
        !has_overflowed && self.judge(&states, Box::new(lookup)).is_ok_and(|report| report.passed())
    }

    /// About the largest position error, if it is within the tolerance. This is many times quicker than
    /// the judge.
    fn passing_error(&self, simulation: Simulation, hz: f64) -> Option<f64> {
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

    /// `runs` have been judged already, and the answer is above any that failed.
    pub(super) fn passing_rates(
        &self,
        simulation: Simulation,
        runs: &[Run],
    ) -> Option<RangeInclusive<f64>> {
        let duration = self.scenario().duration();
        let failed = runs.iter().filter(|run| !run.verdict.passed());
        let mut least =
            failed.map(|run| run.hz.floor() + 1.0).fold((1.0 / duration).ceil().max(1.0), f64::max);
        let highest = HIGHEST_HZ.max(least).min((MOST_FRAMES / duration).floor());
        while least <= highest {
            let safe = self.safe_rate(simulation, FIRST_HZ.max(least).min(highest), highest)?;
            let (lowest, has_failed) = self.descend(simulation, safe, least);
            // A failure so near was not one of distance, which the safe rate has room for.
            if !has_failed || lowest <= safe * (1.0 + SAFE_ERROR) / 2.0 {
                return (lowest <= safe).then_some(lowest..=safe);
            }
            least = (lowest / SAFE_ERROR).ceil();
        }
        None
    }

    /// The lowest rate, of at least `least`, down to which all pass; and whether the next one failed.
    fn descend(&self, simulation: Simulation, safe: f64, least: f64) -> (f64, bool) {
        let duration = self.scenario().duration();
        let mut lowest = safe + 1.0;
        if self.scenario().is_free_flight() && self.passes(simulation, safe) {
            let fails = |hz: f64| hz.ceil() < least || !self.passes(simulation, hz.ceil());
            // Less than a hertz apart, the two ends round up to neighbours.
            let edge = bisect([safe, least - 1.0], 0.99, fails)[0].ceil();
            lowest = lowest.min(edge + (HIGHEST_ORDER / duration).ceil() + 1.0);
        }
        // A budget that cannot get near the first failure would buy only a slightly lower claim.
        let needed = lowest * lowest * (1.0 - SAFE_ERROR) * duration / 2.0;
        let is_smooth = self.scenario().is_free_flight();
        let mut budget = if is_smooth || needed <= self.budget { self.budget } else { BRIEF };
        while lowest > least && budget > 0.0 {
            if !self.passes(simulation, lowest - 1.0) {
                return (lowest, true);
            }
            lowest -= 1.0;
            budget -= lowest * duration * f64::from(simulation.substep_count());
        }
        (lowest, false)
    }

    /// The first rate from `hz` up whose error leaves room to spare, and is falling.
    fn safe_rate(&self, simulation: Simulation, mut hz: f64, highest: f64) -> Option<f64> {
        let share = |hz: f64| Some(self.passing_error(simulation, hz)? / self.tolerance);
        let neighbours = if self.scenario().is_free_flight() { 1 } else { NEIGHBOURS };
        // Below the rate, so that none is past the highest.
        let worst_near = |hz: f64| {
            let rates = (0..neighbours).map(|it| hz / (1.0 + NEIGHBOUR_GAP * f64::from(it)));
            rates.map(share).try_fold(0.0_f64, |worst, share| Some(worst.max(share?)))
        };
        let mut before = 0.0;
        loop {
            let worst = worst_near(hz);
            let next = match worst {
                Some(worst) if worst < NO_ERROR => return Some(hz),
                Some(worst) if worst <= SAFE_ERROR && worst < FALLING * before => return Some(hz),
                // A first-order error would then be safe, with a little to spare.
                Some(worst) if worst > SAFE_ERROR => {
                    hz * (worst / SAFE_ERROR / FALLING).max(1.0 / FALLING.powi(2))
                }
                _ => 2.0 * hz + 3.0,
            };
            if hz >= highest {
                return None;
            }
            (before, hz) = (worst.unwrap_or(1.0), next.ceil().min(highest));
        }
    }
}
