//! The motion in MPFR, with the precision raised until a rounding is decided.

use super::EventKind;
use super::piece::index_at;
use super::range::for_each_input;
use super::solver::{Solution, solve};
use super::trajectory::validate_time;
use crate::error::{Error, ErrorKind, Result};
use crate::num::mp::{Mp, with_precision};
use crate::num::real::{Arithmetic, Real};
use crate::scenario::Scenario;
use crate::special::Kernels;
use crate::vector::largest_component;

/// Bits beyond those asked for at the first rung, and more again at the second.
const GUARD_BITS: u32 = 64;
/// The precision stops rising at this, or at twice the first rung if that is more.
const LEAST_CAP: u32 = 1536;

/// A way to round, such as to `f64` or to decimal digits.
pub(crate) trait Rounding {
    type Rounded: PartialEq;
    fn round(&self, value: &Mp) -> Self::Rounded;
    fn is_even(rounded: &Self::Rounded) -> bool;
}

/// The precisions to try for a result of `bits`.
pub(crate) fn rungs(bits: u32) -> Vec<u32> {
    let first = bits + GUARD_BITS;
    let doubling = std::iter::successors(Some(first + GUARD_BITS), |&bits| {
        (bits < LEAST_CAP.max(2 * first)).then_some(2 * bits)
    });
    [first].into_iter().chain(doubling).collect()
}

/// Computes a row of values at each rung in turn, until two rungs decide how each value rounds.
/// `compute` gives `None` where a rung is too coarse to give the row at all.
///
/// The error of the finer rung is taken to be less than its distance from the coarser. A value that
/// no rounding went into needs no such bound. One that straddles a boundary even at the last rung,
/// by less than the square root of the precision times the row's size (at least `least_size`), is
/// that boundary: exact ties and zeros such as 12 × 0.1¹ never settle by themselves.
pub(crate) fn decide<R: Rounding>(
    rungs: &[u32],
    rounding: &R,
    least_size: f64,
    mut compute: impl FnMut(usize) -> Result<Option<Vec<Real<Mp>>>>,
) -> Result<Vec<(R::Rounded, Real<Mp>)>> {
    let mut coarse: Option<Vec<Real<Mp>>> = None;
    for (rung, &bits) in rungs.iter().enumerate() {
        let decided = with_precision(bits, || {
            let fine = compute(rung)?;
            let decided = coarse
                .as_ref()
                .zip(fine.as_ref())
                .filter(|(coarse, fine)| coarse.len() == fine.len())
                .and_then(|(coarse, fine)| {
                    let coarse_bits = rungs[rung - 1] as i32;
                    let size = fine
                        .iter()
                        .fold(Real::of(least_size), |size: Real<Mp>, value| size.max(value.abs()));
                    let boundary_within =
                        (rung + 1 == rungs.len()).then(|| size.shifted(-coarse_bits / 2));
                    let one = |(coarse, fine): (&Real<Mp>, &Real<Mp>)| {
                        let radius = (fine - coarse).abs() + fine.abs().shifted(-coarse_bits);
                        Some((
                            round_one(rounding, fine, &radius, boundary_within.as_ref())?,
                            fine.clone(),
                        ))
                    };
                    coarse.iter().zip(fine).map(one).collect::<Option<Vec<_>>>()
                });
            coarse = fine;
            Ok::<_, Error>(decided)
        })?;
        if let Some(decided) = decided {
            return Ok(decided);
        }
    }
    Err(Error::accuracy(format!(
        "the rounding is still undecided at {} bits",
        rungs[rungs.len() - 1]
    )))
}

fn round_one<R: Rounding>(
    rounding: &R,
    value: &Real<Mp>,
    radius: &Real<Mp>,
    boundary_within: Option<&Real<Mp>>,
) -> Option<R::Rounded> {
    if value.0.is_exact() {
        return Some(rounding.round(&value.0));
    }
    let (low, high) = (rounding.round(&(value - radius).0), rounding.round(&(value + radius).0));
    if low == high && !value.is_zero() {
        return Some(low);
    }
    boundary_within.filter(|&within| radius <= within)?;
    Some(match () {
        _ if value.abs() <= *radius => rounding.round(&Mp::of(0.0)),
        _ if R::is_even(&low) => low,
        _ => high,
    })
}

/// A scenario, solved at each rung when it is first needed.
pub(crate) struct Ladder {
    scenario: Scenario,
    end: f64,
    with_events: bool,
    rungs: Vec<u32>,
    /// `None` where the rung cannot keep the promise through the events.
    solutions: Vec<Option<Solution<Mp>>>,
}

impl Ladder {
    pub(crate) fn new(scenario: &Scenario, end: f64, bits: u32, with_events: bool) -> Result<Self> {
        validate_time(end)?;
        // A very small input can part two instants that would otherwise be taken as one.
        let mut spread = 0;
        for_each_input(scenario, |value| spread = spread.max(libm::frexp(value).1.unsigned_abs()));
        Ok(Self {
            scenario: scenario.clone(),
            end,
            with_events,
            rungs: rungs(bits + spread),
            solutions: Vec::new(),
        })
    }

    fn decide<R: Rounding>(
        &mut self,
        rounding: &R,
        read: impl Fn(&Solution<Mp>) -> Option<Vec<Real<Mp>>>,
    ) -> Result<Vec<(R::Rounded, Real<Mp>)>> {
        let (start, gravity) = (self.scenario.start(), self.scenario.table.gravity.values);
        let size =
            largest_component([start.position, start.velocity, gravity].map(largest_component));
        decide(&self.rungs, rounding, size, |rung| {
            if rung == self.solutions.len() {
                self.solutions.push(match solve(&self.scenario, self.end, self.with_events) {
                    Err(error)
                        if error.kind() == ErrorKind::Accuracy && rung + 2 < self.rungs.len() =>
                    {
                        None
                    }
                    solved => Some(solved?),
                });
            }
            Ok(self.solutions[rung].as_ref().and_then(&read))
        })
    }

    /// The position's components, then the velocity's.
    pub(crate) fn state_at<R: Rounding>(
        &mut self,
        time: f64,
        rounding: &R,
    ) -> Result<Vec<(R::Rounded, Real<Mp>)>> {
        validate_time(time)?;
        if time > self.end {
            return Err(Error::invalid(format!(
                "t = {time:?} is past the end that was solved to, {:?}",
                self.end
            )));
        }
        let dimensions = self.scenario.dimensions();
        self.decide(rounding, |solution| Some(values_at(solution, time, dimensions)))
            .map_err(|error| Error::new(error.kind(), format!("at t = {time:?}: {error}")))
    }

    /// The event's time, position and velocity.
    pub(crate) fn event<R: Rounding>(
        &mut self,
        index: usize,
        rounding: &R,
    ) -> Result<Vec<(R::Rounded, Real<Mp>)>> {
        let dimensions = self.scenario.dimensions();
        self.decide(rounding, |solution| {
            let body = &solution.events.get(index)?.body;
            Some(
                [
                    std::slice::from_ref(&body.time),
                    &body.position[..dimensions],
                    &body.velocity[..dimensions],
                ]
                .concat(),
            )
        })
    }

    /// The events' kinds and times, at the finest rung solved so far.
    pub(crate) fn event_list(&self) -> Vec<(EventKind, f64)> {
        let finest = self.solutions.iter().flatten().next_back();
        finest
            .iter()
            .flat_map(|solution| &solution.events)
            .map(|event| (event.kind, event.body.time.rounded()))
            .collect()
    }
}

fn values_at<A: Kernels>(solution: &Solution<A>, time: f64, dimensions: usize) -> Vec<Real<A>> {
    let piece = &solution.pieces[index_at(&solution.pieces, time)];
    let elapsed = -&piece.start + time;
    let (mut values, velocity): (Vec<_>, Vec<_>) =
        piece.axes[..dimensions].iter().map(|motion| motion.at(&elapsed)).unzip();
    values.extend(velocity);
    values
}

/// One pass at `bits`, rounded to `f64` with no test of the rounding.
pub(crate) fn rows_at_precision(
    scenario: &Scenario,
    times: &[f64],
    bits: u32,
) -> Result<Vec<Vec<f64>>> {
    times.iter().try_for_each(|&time| validate_time(time))?;
    with_precision(bits, || {
        let solution = solve::<Mp>(scenario, times.iter().copied().fold(0.0, f64::max), false)?;
        let row = |&time: &f64| {
            values_at(&solution, time, scenario.dimensions()).iter().map(Real::rounded).collect()
        };
        Ok(times.iter().map(row).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::Dd;
    use crate::{Drag, Wall};

    /// A rounded value shows 53 bits, so only the unrounded ones can test a promise of 80 or 64.
    #[test]
    fn unrounded_values_keep_well_inside_the_promise() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..80 {
            let mut within = |size: f64| (2.0 * random.f64() - 1.0) * size;
            let strength = libm::exp2(within(5.0) - 2.0);
            let drag = [
                Drag::linear().rate(strength),
                Drag::fading().rate(strength),
                Drag::quadratic(strength / 8.0),
                Drag::quadratic(0.01).rate(strength),
            ];
            let velocity = [within(20.0) * libm::exp2(-within(20.0).abs()), within(20.0)];
            let throw =
                Scenario::builder().position([0.0, 10.0]).velocity(velocity).gravity([0.0, -9.81]);
            let throw = throw.wind([within(5.0).max(0.0), 0.0]).drag(drag[case % 4]).duration(8.0);
            let slope = Wall::new([0.0, 0.0], [within(0.5), 1.0], 0.5);
            let (scenario, kept_bits) =
                if case < 60 { (throw, 94.0) } else { (throw.wall(slope), 88.0) };
            let scenario = scenario.build().unwrap();
            let ours = solve::<Dd>(&scenario, 8.0, false).unwrap();
            with_precision(160, || {
                let truth = solve::<Mp>(&scenario, 8.0, false).unwrap();
                for time in [0.3, 1.7, 4.1, 8.0] {
                    for (ours, truth) in
                        values_at(&ours, time, 2).iter().zip(values_at(&truth, time, 2))
                    {
                        let error = (&truth - ours.0.hi - ours.0.lo).bits() - truth.bits().max(4.0);
                        assert!(
                            error < -kept_bits,
                            "2^{error} at t = {time}\n{}",
                            scenario.to_toml()
                        );
                    }
                }
            });
        }
    }
}
