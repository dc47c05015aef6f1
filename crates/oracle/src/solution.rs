//! A motion in a double-double wherever that will do, with higher precisions for the stretches and
//! the values that need them.
//!
//! A higher precision has to start from time 0, but it stops once it is past what was in doubt. A
//! double-double then takes over from its state.

use std::sync::{Arc, PoisonError, RwLock};

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;

use crate::interrupt::poll_seldom;
use crate::judge::Halt;
use crate::ladder::{Attempt, Goal, Rung, climb, longer_turns};
use crate::margins::{Aim, MOST_WORK};
use crate::piece::Rounder;
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::store::Store;
use crate::stream::{Pieces, Request};
use crate::timeline::Timeline;

const REQUEST: Request = Request { with_events: false, most_work: MOST_WORK };

/// The motion from its start on a higher rung, as far as it has been needed.
enum Refinement {
    Plain(Timeline<Dd>),
    Unbounded(u32, Timeline<Unbounded>),
}

pub(super) struct Solution {
    problem: Arc<Problem>,
    /// The stretches that a double-double could solve, the rung that it stood on, and the bits lost.
    plain: Store<Dd>,
    rung: Rung,
    lost: u32,
    /// In order of precision.
    refinements: RwLock<Vec<Refinement>>,
}

/// Fills a state if it is held, and says whether its roundings are decided by `tie_bits` more than the
/// problem's own.
fn fill<A: Kernels>(timeline: &Timeline<A>, state: &mut State, tie_bits: u32) -> Option<bool> {
    let Rounder { units, spare_bits } = timeline.rounder;
    let rounder = Rounder { units, spare_bits: spare_bits - f64::from(tie_bits) };
    timeline.with_piece(&units.time(state.time), |piece| piece.fill(state, rounder))
}

/// As [`fill`], but solves on as far as that needs.
fn decide<A: Kernels>(timeline: &mut Timeline<A>, state: &mut State, tie_bits: u32) -> Attempt {
    let extended = timeline.extend(&timeline.rounder.units.time(state.time), 0).map(drop);
    match fill(timeline, state, tie_bits) {
        Some(true) => Ok(()),
        Some(false) => {
            let (units, time) = (timeline.rounder.units, state.time);
            let doubt =
                timeline.with_piece(&units.time(time), |it| it.doubt(time, units, timeline.lost));
            Err(doubt.expect("it was there to be filled"))
        }
        None => Err(extended.expect_err("a piece is missing only past a halt")),
    }
}

impl Refinement {
    fn rung(&self) -> Rung {
        if let Self::Unbounded(bits, _) = self { Rung::Unbounded(*bits) } else { Rung::Plain }
    }
}

impl Solution {
    pub(super) fn new(scenario: &Scenario, end: f64) -> Result<Self> {
        let problem = Problem::new(scenario, end)?;
        let (goal, first) = (Goal::of(&problem), Rung::Quick.for_range_of(&problem));
        let (plain, refinements) = (Store::new(&problem), RwLock::default());
        let mut solution = Self { problem, plain, rung: first, lost: 0, refinements };
        climb(goal, first, |rung| match *rung {
            Rung::Unbounded(bits) => solution.solve_past_doubts(bits),
            _ => solution.solve_plain(rung),
        })?;
        Ok(solution)
    }

    fn solve_plain(&mut self, rung: &mut Rung) -> Attempt {
        let aim = if *rung == Rung::Quick { Aim::QUICK } else { Aim::FULL };
        (self.plain, self.rung) = (Store::new(&self.problem), *rung);
        // Until a panel is taken, the two rungs are one.
        *rung = Rung::Plain;
        let mut pieces = Pieces::new(&self.problem, REQUEST)?.aiming(aim);
        let result = self.plain.take_all(&mut pieces);
        if pieces.has_taken_panels() {
            *rung = self.rung;
        }
        (self.rung, self.lost) = (*rung, pieces.lost());
        result
    }

    /// Takes turns between so many bits, up to where the double-double halted, and the double-double.
    fn solve_past_doubts(&mut self, bits: u32) -> Attempt {
        let mut fine = Timeline::<Unbounded>::new(&self.problem, REQUEST);
        for more in longer_turns() {
            let source = fine.extend(&Real(Unbounded::of_dd(self.plain.end().0)), more)?;
            if source.is_finished {
                break;
            }
            let Some(mut pieces) = source.narrowed() else { continue };
            self.plain.leave_gap();
            match self.plain.take_all(&mut pieces) {
                Ok(()) => break,
                Err(refusal @ Halt::Refused(_)) => return Err(refusal),
                Err(_) => {}
            }
        }
        self.refinements = RwLock::new(vec![Refinement::Unbounded(bits, fine)]);
        Ok(())
    }

    /// Fills the leading states, at least one and at most 32, from their times, which must ascend.
    /// Returns how many, or why the first cannot be rounded.
    #[inline]
    pub(super) fn fill(&self, states: &mut [State]) -> Result<usize> {
        poll_seldom();
        let filled = self.plain.with_piece(&Real::of(states[0].time), |piece| {
            let count = states.partition_point(|state| piece.end > state.time).max(1);
            (count, piece.fill_all(&mut states[..count]))
        });
        let (count, mut undecided) = filled.unwrap_or((1, 1));
        while undecided != 0 {
            let place = undecided.trailing_zeros() as usize;
            match self.refine(&mut states[place]) {
                Ok(()) => undecided &= undecided - 1,
                Err(error) if place == 0 => return Err(error),
                Err(_) => return Ok(place),
            }
        }
        Ok(count)
    }

    /// Fills a state as the double-double has it, whether or not its roundings are decided.
    pub(super) fn estimate(&self, state: &mut State) -> Result<()> {
        let states = std::slice::from_mut(state);
        let held = self.plain.with_piece(&Real::of(states[0].time), |piece| piece.fill_all(states));
        if held.is_some() { Ok(()) } else { self.refine(state) }
    }

    /// Computes a state again until its roundings are decided.
    #[cold]
    fn refine(&self, state: &mut State) -> Result<()> {
        let time = state.time;
        let goal = Goal { end: time, tie_bits: self.problem.tie_bits_at(time) };
        let extra = goal.tie_bits - self.problem.tie_bits;
        let decides = |refinement: &Refinement| match refinement {
            Refinement::Plain(timeline) => fill(timeline, state, extra) == Some(true),
            Refinement::Unbounded(bits, timeline) => {
                with_precision(*bits, || fill(timeline, state, extra)) == Some(true)
            }
        };
        if self.refinements.read().unwrap_or_else(PoisonError::into_inner).iter().any(decides) {
            return Ok(());
        }

        let mut refinements = self.refinements.write().unwrap_or_else(PoisonError::into_inner);
        let (units, lost) = (self.problem.units, self.lost);
        let doubt = self.plain.with_piece(&Real::of(time), |piece| piece.doubt(time, units, lost));
        let (first, mut tried) =
            (self.rung.after(doubt.unwrap_or(Halt::Tie { time, lost }), goal)?, 0);
        let decided = climb(goal, first, |rung| {
            if tried == refinements.len() {
                refinements.push(match *rung {
                    Rung::Unbounded(bits) => {
                        Refinement::Unbounded(bits, Timeline::new(&self.problem, REQUEST))
                    }
                    _ => Refinement::Plain(Timeline::new(&self.problem, REQUEST)),
                });
            }
            let refinement = &mut refinements[tried];
            (*rung, tried) = (refinement.rung(), tried + 1);
            match refinement {
                Refinement::Plain(timeline) => decide(timeline, state, extra),
                Refinement::Unbounded(bits, timeline) => {
                    with_precision(*bits, || decide(timeline, state, extra))
                }
            }
        });
        decided.map(drop).map_err(|error| {
            Error::accuracy(format!("the state at t = {time:?} cannot be rounded: {error}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ball grazes the ceiling at t = 1, and then bounces on for long.
    #[test]
    fn a_tie_is_paid_for_only_up_to_its_time() {
        let scenario = Scenario::from_toml(
            "position = [0]\nvelocity = [10]\ngravity = [-10]\nduration = 1000\nhz = 1
             [[wall]]\npoint = [-1]\nnormal = [1]\nrestitution = 0.9999
             [[wall]]\npoint = [5]\nnormal = [-1]\nrestitution = 0.7",
        );
        let solution = Solution::new(&scenario.unwrap(), 1000.0).unwrap();
        let refinements = solution.refinements.read().unwrap();
        let [Refinement::Unbounded(bits, fine)] = &refinements[..] else {
            panic!("no tie was met")
        };
        let holds = |time: f64| with_precision(*bits, || fine.with_piece(&Real::of(time), |_| ()));
        assert_eq!([0.5, 10.0].map(|time| holds(time).is_some()), [true, false]);
        assert!(solution.plain.with_piece(&Real::of(1000.0), |_| ()).is_some());
    }
}
