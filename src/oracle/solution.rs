//! A motion in the cheapest arithmetic that solves it, with higher precisions for the values whose
//! rounding that leaves undecided.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::draft::Draft;
use super::judge::Halt;
use super::ladder::{climb, climb_from_plain, next_bits};
use super::problem::Problem;
use super::timeline::{Request, Timeline};
use crate::error::Result;
use crate::margins::MOST_WORK;
use crate::num::dd::Dd;
use crate::num::precision::with_precision;
use crate::num::real::Real;
use crate::num::unbounded::Unbounded;
use crate::scenario::Scenario;
use crate::special::Kernels;
use crate::state::State;

const REQUEST: Request = Request { with_events: false, most_work: MOST_WORK };

enum Timelines {
    Plain(Timeline<Dd>),
    Unbounded(Timeline<Unbounded>),
}

/// The motion at a higher precision, as far as it has been needed.
struct Refinement {
    end: f64,
    /// With its precision; `None` if it is past the limits.
    timeline: Option<(Arc<Timeline<Unbounded>>, u32)>,
}

/// The solver's first answer.
struct Solved {
    timelines: Timelines,
    bits: u32,
}

pub(super) struct Solution {
    problem: Arc<Problem>,
    draft: Option<Draft>,
    /// Behind a draft it is made when first needed, and is `None` if it is past the limits.
    solved: OnceLock<Option<Solved>>,
    /// In order of precision.
    refinements: Mutex<Vec<Refinement>>,
}

fn fill<A: Kernels>(timeline: &Timeline<A>, state: &mut State) -> bool {
    timeline.with_piece(&timeline.rounder.units.time(state.time), |piece| {
        piece.fill(state, timeline.rounder)
    })
}

impl Solved {
    fn new(problem: &Arc<Problem>) -> Result<Self> {
        let (timelines, bits) = climb_from_plain(
            problem,
            || Timeline::solve(problem, REQUEST).map(Timelines::Plain),
            || Timeline::solve(problem, REQUEST).map(Timelines::Unbounded),
        )?;
        Ok(Self { timelines, bits })
    }

    /// How many of the leading states were filled, and a bit for each that is undecided.
    fn fill(&self, states: &mut [State]) -> (usize, u32) {
        match &self.timelines {
            Timelines::Plain(timeline) => timeline.with_piece(&Real::of(states[0].time), |piece| {
                let count = states.partition_point(|state| piece.end > state.time).max(1);
                (count, piece.fill_all(&mut states[..count]))
            }),
            Timelines::Unbounded(timeline) => {
                (1, u32::from(!with_precision(self.bits, || fill(timeline, &mut states[0]))))
            }
        }
    }

    fn lost(&self) -> u32 {
        match &self.timelines {
            Timelines::Plain(timeline) => timeline.lost,
            Timelines::Unbounded(timeline) => timeline.lost,
        }
    }
}

impl Solution {
    pub(super) fn new(scenario: &Scenario, end: f64) -> Result<Self> {
        let problem = Problem::new(scenario, end)?;
        let draft = Draft::of(&problem);
        let solved = match draft {
            Some(_) => OnceLock::new(),
            None => OnceLock::from(Some(Solved::new(&problem)?)),
        };
        Ok(Self { problem, draft, solved, refinements: Mutex::default() })
    }

    pub(super) fn end(&self) -> f64 {
        self.problem.end
    }

    fn solved(&self) -> Option<&Solved> {
        self.solved.get_or_init(|| Solved::new(&self.problem).ok()).as_ref()
    }

    /// Fills the leading states, at least one and at most 32, from their times, which must ascend.
    /// Returns how many.
    #[inline]
    pub(super) fn fill(&self, scenario: &Scenario, states: &mut [State]) -> usize {
        let (count, mut undecided) = match &self.draft {
            Some(draft) => draft.fill(states),
            None => self.solved().expect("with no draft, it was solved at once").fill(states),
        };
        while undecided != 0 {
            self.refine(scenario, &mut states[undecided.trailing_zeros() as usize]);
            undecided &= undecided - 1;
        }
        count
    }

    /// Computes a state again until its roundings are decided. Past the limits, the last try stands.
    #[cold]
    fn refine(&self, scenario: &Scenario, state: &mut State) {
        let Some(solved) = self.solved() else { return };
        if self.draft.is_some() && solved.fill(std::slice::from_mut(state)).1 == 0 {
            return;
        }
        let (mut bits, mut lost) = (solved.bits, solved.lost());
        for rung in 0.. {
            let solve = |end: f64| {
                let problem = Problem::new(scenario, end).ok()?;
                let bits = next_bits(&problem, bits, Halt::Tie { time: state.time, lost }).ok()?;
                let (timeline, bits) =
                    climb(&problem, bits, || Timeline::solve(&problem, REQUEST)).ok()?;
                Some((Arc::new(timeline), bits))
            };
            let mut refinements = self.refinements.lock().unwrap_or_else(PoisonError::into_inner);
            let known = refinements.get(rung);
            if known.is_none_or(|known| known.timeline.is_some() && known.end < state.time) {
                let end = (state.time * 8.0).min(self.end());
                refinements.truncate(rung);
                refinements.push(Refinement { end, timeline: solve(end) });
            }
            let Some((timeline, finer)) = refinements[rung].timeline.clone() else { return };
            drop(refinements);
            if with_precision(finer, || fill(&timeline, state)) {
                return;
            }
            (bits, lost) = (finer, timeline.lost);
        }
    }
}
