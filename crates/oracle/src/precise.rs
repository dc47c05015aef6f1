//! The motion at any precision, with that raised until two solutions agree on a rounding. This does
//! not lean on the solver's own estimate of its error, so it also checks that.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::precision::{Multiprecision, with_precision};
use truearc_math::num::real::Real;
use truearc_message::error::{Error, Result};
use truearc_model::vector::largest_component;

use crate::decay::{Decays, Remnant};
use crate::ladder::{Goal, Rung, climb};
use crate::law::{Freedom, TIME, VELOCITY};
use crate::margins::{MIDPOINT_BITS, MOST_BITS};
use crate::problem::{Problem, Units, validate_time};
use crate::scenario::Scenario;
use crate::stream::Request;
use crate::system::{Problems, SystemSolver};
use crate::timeline::Timeline;

/// Bits beyond those asked for at the first rung, and more again at the second.
const GUARD_BITS: u32 = 64;

/// Values, each with what it holds that has decayed. That is needed only at the last rung.
type Row<A> = Vec<(Real<A>, Remnant<A>)>;

/// Values rounded, and as they were computed.
type Decided<R, A> = Vec<(<R as Rounding>::Rounded, Real<A>)>;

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
/// that boundary: exact ties and zeros such as 12 × 0.1¹ never settle by themselves. A term that
/// has decayed out of sight still says which side of it the value is on.
pub(crate) fn decide<A: Multiprecision, R: Rounding>(
    rungs: &[u32],
    rounding: &R,
    least_size: f64,
    mut compute: impl FnMut(usize) -> Result<Option<Row<A>>>,
) -> Result<Option<Decided<R, A>>> {
    let mut coarse: Option<Row<A>> = None;
    for (rung, &bits) in rungs.iter().enumerate() {
        let decided = with_precision(bits, || {
            let fine = compute(rung)?;
            let both = coarse.as_ref().zip(fine.as_ref()).filter(|(a, b)| a.len() == b.len());
            let decided = both.and_then(|(coarse, fine)| {
                let coarse_bits = rungs[rung - 1] as i32;
                let size = fine.iter().fold(Real::of(least_size), |size, it| it.0.abs().max(size));
                let tie_within = size.shifted(GUARD_BITS as i32 - coarse_bits);
                let rounded = coarse.iter().zip(fine).map(|((coarse, _), (fine, remnant))| {
                    let radius = (fine - coarse).abs() + fine.abs().shifted(-coarse_bits);
                    let rounded = round_within(rounding, fine, &radius).or_else(|| {
                        (rung + 1 == rungs.len() && radius <= tie_within).then_some(())?;
                        let blur = &radius * 2.0 + size.shifted(-coarse_bits);
                        round_tie(rounding, rungs[0] - GUARD_BITS, [fine, &radius, &blur], remnant)
                    });
                    Some((rounded?, fine.clone()))
                });
                rounded.collect::<Option<Vec<_>>>()
            });
            coarse = fine;
            Ok::<_, Error>(decided)
        })?;
        if decided.is_some() {
            return Ok(decided);
        }
    }
    Ok(None)
}

/// The error for a row that these rungs do not decide.
pub(crate) fn undecided(rungs: &[u32]) -> Error {
    Error::accuracy(format!("the rounding is still undecided at {} bits", rungs[rungs.len() - 1]))
}

fn round_ends<A: Multiprecision, R: Rounding>(
    rounding: &R,
    value: &Real<A>,
    radius: &Real<A>,
) -> [R::Rounded; 2] {
    [value - radius, value + radius].map(|end| rounding.round(&end.0))
}

fn round_within<A: Multiprecision, R: Rounding>(
    rounding: &R,
    value: &Real<A>,
    radius: &Real<A>,
) -> Option<R::Rounded> {
    if value.0.is_exact() {
        return Some(rounding.round(&value.0));
    }
    let [low, high] = round_ends(rounding, value, radius);
    (low == high && !value.is_zero()).then_some(low)
}

/// Rounds to about so many `bits` a value that is within its radius of zero or a midpoint. A term
/// that is smaller than `blur` does not show in it.
fn round_tie<A: Multiprecision, R: Rounding>(
    rounding: &R,
    bits: u32,
    [value, radius, blur]: [&Real<A>; 3],
    remnant: &Remnant<A>,
) -> Option<R::Rounded> {
    let [low, high] = round_ends(rounding, value, radius);
    let is_midpoint = *radius < value.abs().shifted(-(bits as i32) - MIDPOINT_BITS);
    match remnant {
        Remnant::Unknown => None,
        Remnant::Term { value: term, error }
            if !is_midpoint && (value - term).abs() <= blur + error =>
        {
            round_within(rounding, term, error)
        }
        Remnant::Term { value: term, .. } if term.abs() <= *blur => {
            is_midpoint.then_some(if *term > 0.0 { high } else { low })
        }
        _ if value.abs() <= radius * 2.0 => Some(rounding.round(&A::of(0.0))),
        _ => is_midpoint.then_some(if R::is_even(&low) { low } else { high }),
    }
}

/// The whole motion at `bits`, or at the higher precision that it needs.
fn solve<A: Kernels>(
    problem: &Arc<Problem>,
    request: Request,
    bits: u32,
) -> Result<(Timeline<A>, u32)> {
    let attempt = |_: &mut Rung| Timeline::solve(problem, request);
    let (timeline, rung) = climb(Goal::of(problem), Rung::Unbounded(bits), attempt)?;
    Ok((timeline, rung.bits()))
}

/// A motion at one precision.
enum Solved<A> {
    Lone(Timeline<A>),
    System(Box<SystemSolver<A>>),
}

/// A system's values. What has decayed in them shows only if the precision has room for it.
fn system_row<A: Kernels>(
    solver: &SystemSolver<A>,
    values: Vec<Real<A>>,
    spare_bits: Option<f64>,
) -> Row<A> {
    let is_hidden = spare_bits.is_some_and(|spare| spare < solver.faded());
    let remnant = || if is_hidden { Remnant::Unknown } else { Remnant::Nothing };
    values.into_iter().map(|value| (value, remnant())).collect()
}

/// A lone body or a system, solved at each rung when it is first needed.
pub(crate) struct Ladder<A> {
    problem: Arc<Problem>,
    system: Option<Arc<Problems>>,
    request: Request,
    /// The largest component of the start and of gravity.
    size: f64,
    rungs: Vec<u32>,
    /// The precision at which the result shows a tie, if nothing has decayed.
    tie_bits: u32,
    /// Each with its precision: the rung's, and more for what the motion loses.
    timelines: Vec<(Solved<A>, u32)>,
}

impl<A: Kernels + Multiprecision> Ladder<A> {
    pub(crate) fn new(scenario: &Scenario, end: f64, bits: u32, with_events: bool) -> Result<Self> {
        let (problem, starts) =
            (Problem::new(scenario, end)?, scenario.bodies().iter().map(Scenario::start));
        let vectors = starts.flat_map(|it| [it.position, it.velocity]);
        Ok(Self {
            system: scenario.system_key.map(|_| Problems::new(scenario, end)).transpose()?,
            request: Request { with_events, most_work: u64::MAX },
            size: vectors
                .chain([scenario.table.gravity.values])
                .map(largest_component)
                .fold(0.0, f64::max),
            rungs: rungs(bits, problem.tie_bits),
            tie_bits: bits + problem.tie_bits,
            timelines: Vec::new(),
            problem,
        })
    }

    fn solve(&self, bits: u32) -> Result<(Solved<A>, u32)> {
        let Some(problems) = &self.system else {
            return solve(&self.problem, self.request, bits)
                .map(|(it, bits)| (Solved::Lone(it), bits));
        };
        let attempt =
            |_: &mut Rung| SystemSolver::solve(problems, self.request.with_events, u64::MAX);
        let (solver, rung) = climb(Goal::of(&self.problem), Rung::Unbounded(bits), attempt)?;
        Ok((Solved::System(Box::new(solver)), rung.bits()))
    }

    /// `read` is given the bits beyond what a tie needs, at the last rung only. If those are too few
    /// for what has decayed, the ladder grows.
    fn decide<R: Rounding>(
        &mut self,
        rounding: &R,
        read: impl Fn(&Solved<A>, Option<f64>) -> Option<Row<A>>,
    ) -> Result<Decided<R, A>> {
        loop {
            let top = self.rungs[self.rungs.len() - 2];
            let decided = decide(&self.rungs.clone(), rounding, self.size, |rung| {
                if rung == self.timelines.len() {
                    let least = self.timelines.last().map_or(0, |(timeline, bits)| {
                        let lost = match timeline {
                            Solved::Lone(timeline) => timeline.lost,
                            Solved::System(solver) => solver.lost(),
                        };
                        (self.rungs[rung] + lost).max(bits + GUARD_BITS)
                    });
                    let bits = self.rungs[rung].max(least);
                    self.timelines.push(self.solve(bits)?);
                }
                let (timeline, bits) = &self.timelines[rung];
                let spare_bits =
                    (rung + 1 == self.rungs.len()).then(|| f64::from(top - self.tie_bits));
                Ok(with_precision(*bits, || read(timeline, spare_bits)))
            })?;
            let higher = (2 * top).min(self.tie_bits + MOST_BITS);
            match decided {
                Some(decided) => return Ok(decided),
                None if higher <= top + GUARD_BITS => return Err(undecided(&self.rungs)),
                None => self.rungs.extend([higher, higher + GUARD_BITS]),
            }
        }
    }

    /// The values of a row that follow its time.
    pub(crate) fn state_at<R: Rounding>(
        &mut self,
        time: f64,
        rounding: &R,
    ) -> Result<Decided<R, A>> {
        validate_time(time)?;
        let problem = self.problem.clone();
        if time > problem.end {
            return Err(Error::invalid(format!(
                "t = {time:?} is past the end that was solved to, {:?}",
                problem.end
            )));
        }
        self.decide(rounding, |solved, spare_bits| match solved {
            Solved::Lone(timeline) => values_at(&problem, timeline, time, spare_bits),
            Solved::System(solver) => Some(system_row(solver, solver.row(time)?, spare_bits)),
        })
        .map_err(|error| error.reworded(|note| note.after(format!("at t = {time:?}: "))))
    }

    /// The event's time, then its values as in [`Ladder::state_at`].
    #[cfg(feature = "mpfr")]
    pub(crate) fn event<R: Rounding>(
        &mut self,
        index: usize,
        rounding: &R,
    ) -> Result<Decided<R, A>> {
        let (units, freedom) = (self.problem.units, Freedom::of(&self.problem.scenario.start()));
        self.decide(rounding, |solved, spare_bits| {
            let event = match solved {
                Solved::Lone(timeline) => timeline.events.get(index)?,
                Solved::System(solver) => {
                    return Some(system_row(solver, solver.event_row(index)?.1, spare_bits));
                }
            };
            let order = [TIME].into_iter().chain(freedom.indices().filter(|&index| index != TIME));
            let values = order.map(|index| (index, event.body.get(index)));
            Some(row(values, units, &event.decays, &event.body.time, spare_bits))
        })
    }

    /// The events' kinds, at the finest rung solved so far.
    #[cfg(feature = "mpfr")]
    pub(crate) fn event_kinds(&self) -> Vec<super::event::EventKind> {
        match self.timelines.last() {
            None => Vec::new(),
            Some((Solved::Lone(timeline), _)) => timeline.events.iter().map(|it| it.kind).collect(),
            Some((Solved::System(solver), _)) => {
                (0..).map_while(|index| Some(solver.event_row(index)?.0)).collect()
            }
        }
    }
}

/// Variables, by their index, in the scenario's own units.
fn row<'a, A: Kernels + 'a>(
    values: impl Iterator<Item = (usize, &'a Real<A>)>,
    units: Units,
    decays: &Decays<A>,
    time: &Real<A>,
    spare_bits: Option<f64>,
) -> Row<A> {
    let converted = values.map(|(index, value)| {
        let remnant = spare_bits.map_or(Remnant::Nothing, |it| decays.remnant(index, time, it));
        (value.shifted(units.of_variable(index)), remnant.shifted(units.of_variable(index)))
    });
    converted.collect()
}

/// `None` if the precision leaves it open which side of an event the time is on.
fn values_at<A: Kernels>(
    problem: &Problem,
    timeline: &Timeline<A>,
    seconds: f64,
    spare_bits: Option<f64>,
) -> Option<Row<A>> {
    let time = problem.units.time(seconds);
    timeline.with_piece(&time, |piece| {
        piece.surely_holds(&time, timeline.rounder).then_some(())?;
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
        let values = indices.map(|index| (index, value(index)));
        Some(row(values, problem.units, &piece.decays, &time, spare_bits))
    })?
}

/// One pass at `bits` or more, rounded to `f64` with no test of the rounding.
#[cfg(feature = "mpfr")]
pub(crate) fn rows_at_precision<A: Kernels>(
    scenario: &Scenario,
    times: &[f64],
    bits: u32,
) -> Result<Vec<Vec<f64>>> {
    scenario.require_lone_body("one pass")?;
    times.iter().try_for_each(|&time| validate_time(time))?;
    let problem = Problem::new(scenario, times.iter().copied().fold(0.0, f64::max))?;
    let request = Request { with_events: false, most_work: u64::MAX };
    let (mut timeline, bits) = solve::<A>(&problem, request, bits)?;
    timeline.rounder.spare_bits = f64::INFINITY;
    let row = |&time: &f64| {
        values_at(&problem, &timeline, time, None)
            .iter()
            .flatten()
            .map(|it| it.0.rounded())
            .collect()
    };
    Ok(with_precision(bits, || times.iter().map(row).collect()))
}
