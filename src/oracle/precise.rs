//! The motion at any precision, with that raised until two solutions agree on a rounding. This does
//! not lean on the solver's own estimate of its error, so it also checks that.

use std::sync::Arc;

use super::ladder::climb;
use super::problem::{Problem, validate_time};
use super::timeline::{Request, Timeline};
use crate::error::{Error, Result};
use crate::law::{Freedom, TIME, VELOCITY};
use crate::num::precision::{Multiprecision, with_precision};
use crate::num::real::Real;
use crate::scenario::Scenario;
use crate::special::Kernels;
use crate::vector::largest_component;

/// Bits beyond those asked for at the first rung, and more again at the second.
const GUARD_BITS: u32 = 64;

/// A way to round, such as to `f64` or to decimal digits.
pub(crate) trait Rounding {
    type Rounded: PartialEq;
    fn round(&self, value: &impl Multiprecision) -> Self::Rounded;
    fn is_even(rounded: &Self::Rounded) -> bool;
}

/// The precisions to try for a result of `bits`. The last two both show a tie to `tie_bits` more.
pub(crate) fn rungs(bits: u32, tie_bits: u32) -> Vec<u32> {
    let (first, last) = (bits + GUARD_BITS, bits + tie_bits + GUARD_BITS);
    let doubling = std::iter::successors(Some(first + GUARD_BITS), |bits| Some(2 * bits));
    [first]
        .into_iter()
        .chain(doubling.take_while(|&bits| bits < last))
        .chain([last, last + GUARD_BITS])
        .collect()
}

/// Computes a row of values at each rung in turn, until two rungs decide how each value rounds.
/// `compute` gives `None` where a rung is too coarse to give the row at all.
///
/// The error of the finer rung is taken to be less than its distance from the coarser. A value that
/// no rounding went into needs no such bound. One that straddles a boundary even at the last rung,
/// within the guard bits of the coarser precision times the row's size (at least `least_size`), is
/// that boundary: exact ties and zeros such as 12 × 0.1¹ never settle by themselves.
pub(crate) fn decide<A: Multiprecision, R: Rounding>(
    rungs: &[u32],
    rounding: &R,
    least_size: f64,
    mut compute: impl FnMut(usize) -> Result<Option<Vec<Real<A>>>>,
) -> Result<Vec<(R::Rounded, Real<A>)>> {
    let mut coarse: Option<Vec<Real<A>>> = None;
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
                        .fold(Real::of(least_size), |size: Real<A>, value| size.max(value.abs()));
                    let boundary_within = (rung + 1 == rungs.len())
                        .then(|| size.shifted(GUARD_BITS as i32 - coarse_bits));
                    let one = |(coarse, fine): (&Real<A>, &Real<A>)| {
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

fn round_one<A: Multiprecision, R: Rounding>(
    rounding: &R,
    value: &Real<A>,
    radius: &Real<A>,
    boundary_within: Option<&Real<A>>,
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
        _ if value.abs() <= radius * 2.0 => rounding.round(&A::of(0.0)),
        _ if R::is_even(&low) => low,
        _ => high,
    })
}

/// A scenario, solved at each rung when it is first needed.
pub(crate) struct Ladder<A> {
    problem: Arc<Problem>,
    request: Request,
    /// The largest component of the start and of gravity.
    size: f64,
    rungs: Vec<u32>,
    /// Each with its precision: the rung's, and more for what the motion loses.
    timelines: Vec<(Timeline<A>, u32)>,
}

impl<A: Kernels + Multiprecision> Ladder<A> {
    pub(crate) fn new(scenario: &Scenario, end: f64, bits: u32, with_events: bool) -> Result<Self> {
        let (problem, start) = (Problem::new(scenario, end)?, scenario.start());
        let vectors = [start.position, start.velocity, scenario.table.gravity.values];
        Ok(Self {
            request: Request { with_events, most_work: u64::MAX },
            size: largest_component(vectors.map(largest_component)),
            rungs: rungs(bits, problem.tie_bits),
            timelines: Vec::new(),
            problem,
        })
    }

    fn decide<R: Rounding>(
        &mut self,
        rounding: &R,
        read: impl Fn(&Timeline<A>) -> Option<Vec<Real<A>>>,
    ) -> Result<Vec<(R::Rounded, Real<A>)>> {
        decide(&self.rungs, rounding, self.size, |rung| {
            if rung == self.timelines.len() {
                let least = self.timelines.last().map_or(0, |(timeline, bits)| {
                    (self.rungs[rung] + timeline.lost).max(bits + GUARD_BITS)
                });
                let solve = || Timeline::solve(&self.problem, self.request);
                self.timelines.push(climb(&self.problem, self.rungs[rung].max(least), solve)?);
            }
            let (timeline, bits) = &self.timelines[rung];
            Ok(with_precision(*bits, || read(timeline)))
        })
    }

    /// The position's components, the velocity's, then any spin's.
    pub(crate) fn state_at<R: Rounding>(
        &mut self,
        time: f64,
        rounding: &R,
    ) -> Result<Vec<(R::Rounded, Real<A>)>> {
        validate_time(time)?;
        let problem = self.problem.clone();
        if time > problem.end {
            return Err(Error::invalid(format!(
                "t = {time:?} is past the end that was solved to, {:?}",
                problem.end
            )));
        }
        self.decide(rounding, |timeline| values_at(&problem, timeline, time))
            .map_err(|error| Error::new(error.kind(), format!("at t = {time:?}: {error}")))
    }

    /// The event's time, then its values as in [`Ladder::state_at`].
    #[cfg(feature = "mpfr")]
    pub(crate) fn event<R: Rounding>(
        &mut self,
        index: usize,
        rounding: &R,
    ) -> Result<Vec<(R::Rounded, Real<A>)>> {
        let (units, freedom) = (self.problem.units, Freedom::of(&self.problem.scenario.start()));
        self.decide(rounding, |timeline| {
            let body = &timeline.events.get(index)?.body;
            let order = [TIME].into_iter().chain(freedom.indices().filter(|&index| index != TIME));
            Some(order.map(|index| body.get(index).shifted(units.of_variable(index))).collect())
        })
    }

    /// The events' kinds, at the finest rung solved so far.
    #[cfg(feature = "mpfr")]
    pub(crate) fn event_kinds(&self) -> Vec<super::event::EventKind> {
        self.timelines
            .last()
            .iter()
            .flat_map(|(timeline, _)| &timeline.events)
            .map(|event| event.kind)
            .collect()
    }
}

/// `None` if the precision leaves it open which side of an event the time is on.
fn values_at<A: Kernels>(
    problem: &Problem,
    timeline: &Timeline<A>,
    seconds: f64,
) -> Option<Vec<Real<A>>> {
    let time = problem.units.time(seconds);
    timeline.with_piece(&time, |piece| {
        (timeline.rounder.accepts_ties || !piece.is_at_edge(&time)).then_some(())?;
        let (elapsed, freedom) = (&time - &piece.start, Freedom::of(&problem.scenario.start()));
        let motions: Vec<_> = piece
            .flight
            .motions()
            .map(|motion| motion.at(&elapsed, &Default::default()).values)
            .collect();
        let value = |index: usize| match index.checked_sub(VELOCITY) {
            Some(motion) => &motions[motion][1],
            None => &motions[index][0],
        };
        let indices = freedom.indices().filter(|&index| index != TIME);
        Some(indices.map(|index| value(index).shifted(problem.units.of_variable(index))).collect())
    })
}

/// One pass at `bits` or more, rounded to `f64` with no test of the rounding.
#[cfg(feature = "mpfr")]
pub(crate) fn rows_at_precision<A: Kernels>(
    scenario: &Scenario,
    times: &[f64],
    bits: u32,
) -> Result<Vec<Vec<f64>>> {
    times.iter().try_for_each(|&time| validate_time(time))?;
    let problem = Problem::new(scenario, times.iter().copied().fold(0.0, f64::max))?;
    let request = Request { with_events: false, most_work: u64::MAX };
    let (mut timeline, bits) = climb(&problem, bits, || Timeline::<A>::solve(&problem, request))?;
    timeline.rounder.accepts_ties = true;
    let row = |&time: &f64| {
        values_at(&problem, &timeline, time).iter().flatten().map(Real::rounded).collect()
    };
    Ok(with_precision(bits, || times.iter().map(row).collect()))
}
