//! A motion in the cheapest arithmetic that solves it, with higher precisions for the values whose
//! rounding that leaves undecided.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;

use crate::draft::Draft;
use crate::judge::Halt;
use crate::ladder::{climb, climb_from_plain, next_bits};
use crate::margins::MOST_WORK;
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::timeline::{Request, Timeline};

const REQUEST: Request = Request { with_events: false, most_work: MOST_WORK };
/// A refinement reaches so many times as far as is needed, which spares solving again for each row:
/// at first, and once that has run into the limits.
const LOOK_AHEAD: [f64; 2] = [8.0, 1.25];

enum Timelines {
    Plain(Timeline<Dd>),
    Unbounded(Timeline<Unbounded>),
}

/// The motion at a higher precision, as far as it has been needed.
#[derive(Clone)]
struct Refinement {
    end: f64,
    timeline: Arc<Timeline<Unbounded>>,
    bits: u32,
    /// Whether solving further ahead than was needed has run into the limits.
    is_near_limits: bool,
}

/// The solver's first answer.
struct Solved {
    timelines: Timelines,
    bits: u32,
}

pub(super) struct Solution {
    problem: Arc<Problem>,
    draft: Option<Draft>,
    /// Behind a draft it is made when first needed, and may then be past the limits.
    solved: OnceLock<Result<Solved>>,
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
            None => OnceLock::from(Ok(Solved::new(&problem)?)),
        };
        Ok(Self { problem, draft, solved, refinements: Mutex::default() })
    }

    pub(super) fn end(&self) -> f64 {
        self.problem.end
    }

    fn solved(&self) -> Result<&Solved> {
        self.solved.get_or_init(|| Solved::new(&self.problem)).as_ref().map_err(Error::clone)
    }

    /// Fills the leading states, at least one and at most 32, from their times, which must ascend.
    /// Returns how many, or why the first cannot be rounded.
    #[inline]
    pub(super) fn fill(&self, scenario: &Scenario, states: &mut [State]) -> Result<usize> {
        let (count, mut undecided) = match &self.draft {
            Some(draft) => draft.fill(states),
            None => self.solved()?.fill(states),
        };
        while undecided != 0 {
            let place = undecided.trailing_zeros() as usize;
            match self.refine(scenario, &mut states[place]) {
                Ok(()) => undecided &= undecided - 1,
                Err(error) if place == 0 => return Err(error),
                Err(_) => return Ok(place),
            }
        }
        Ok(count)
    }

    /// Computes a state again until its roundings are decided.
    #[cold]
    fn refine(&self, scenario: &Scenario, state: &mut State) -> Result<()> {
        let time = state.time;
        let in_doubt = |error: Error| {
            Error::accuracy(format!("the state at t = {time:?} cannot be rounded: {error}"))
        };
        // Behind a draft, only the motion up to this state need be within the limits.
        let (mut bits, mut lost) = match self.solved() {
            Ok(solved) => {
                if self.draft.is_some() && solved.fill(std::slice::from_mut(state)).1 == 0 {
                    return Ok(());
                }
                (solved.bits, solved.lost())
            }
            Err(_) => (Dd::precision() as u32, 0),
        };
        for rung in 0.. {
            let solve = |end: f64, is_near_limits: bool| {
                let problem = Problem::new(scenario, end)?;
                let bits = next_bits(&problem, bits, Halt::Tie { time, lost })?;
                let (timeline, bits) =
                    climb(&problem, bits, || Timeline::solve(&problem, REQUEST))?;
                Ok(Refinement { end, timeline: Arc::new(timeline), bits, is_near_limits })
            };
            let mut refinements = self.refinements.lock().unwrap_or_else(PoisonError::into_inner);
            let known = refinements.get(rung);
            if known.is_none_or(|known| known.end < time) {
                let is_near_limits = known.is_some_and(|known| known.is_near_limits);
                let ahead = if is_near_limits { LOOK_AHEAD[1] } else { LOOK_AHEAD[0] };
                let end = (time * ahead).min(self.end());
                let refinement = solve(end, is_near_limits)
                    .or_else(|error| if end > time { solve(time, true) } else { Err(error) });
                let refinement = refinement.map_err(in_doubt)?;
                // Since the last rung, another thread may have cut the list short.
                let place = rung.min(refinements.len());
                refinements.truncate(place);
                refinements.push(refinement);
            }
            let Refinement { timeline, bits: finer, .. } =
                refinements[rung.min(refinements.len() - 1)].clone();
            drop(refinements);
            if with_precision(finer, || fill(&timeline, state)) {
                break;
            }
            (bits, lost) = (finer, timeline.lost);
        }
        Ok(())
    }
}
