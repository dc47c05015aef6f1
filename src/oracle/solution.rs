//! A motion in the cheapest arithmetic that solves it, with higher precisions for the values whose
//! rounding that leaves undecided.

use std::sync::{Arc, Mutex, PoisonError};

use super::judge::Halt;
use super::ladder::{FIRST_BITS, climb, next_bits};
use super::problem::Problem;
use super::timeline::{Request, Timeline};
use crate::error::Result;
use crate::margins::MOST_WORK;
use crate::num::big::Big;
use crate::num::dd::Dd;
use crate::num::precision::with_precision;
use crate::num::real::Real;
use crate::num::wide::Wide;
use crate::scenario::Scenario;
use crate::special::Kernels;
use crate::state::State;

const REQUEST: Request = Request { with_events: false, most_work: MOST_WORK };

enum Timelines {
    Plain(Timeline<Dd>),
    Wide(Timeline<Wide>),
    Big(Timeline<Big>, u32),
}

/// The motion at a higher precision, as far as it has been needed.
struct Refinement {
    end: f64,
    /// With its precision; `None` if it is past the limits.
    timeline: Option<(Arc<Timeline<Big>>, u32)>,
}

pub(super) struct Solution {
    problem: Arc<Problem>,
    timelines: Timelines,
    /// In order of precision.
    refinements: Mutex<Vec<Refinement>>,
}

fn fill<A: Kernels>(timeline: &Timeline<A>, state: &mut State) -> bool {
    timeline.with_piece(&timeline.rounder.units.time(state.time), |piece| {
        piece.fill(state, timeline.rounder)
    })
}

impl Solution {
    pub(super) fn new(scenario: &Scenario, end: f64) -> Result<Self> {
        let problem = Problem::new(scenario, end)?;
        let mut solved = match problem.is_moderate {
            true => Timeline::solve(&problem, REQUEST).map(Timelines::Plain),
            false => Err(Halt::Faint),
        };
        if let Err(Halt::Faint) = solved {
            solved = Timeline::solve(&problem, REQUEST).map(Timelines::Wide);
        }
        let timelines = solved.or_else(|halt| {
            let bits = next_bits(&problem, FIRST_BITS, halt)?;
            climb(&problem, bits, || Timeline::solve(&problem, REQUEST))
                .map(|(timeline, bits)| Timelines::Big(timeline, bits))
        })?;
        Ok(Self { problem, timelines, refinements: Mutex::default() })
    }

    pub(super) fn end(&self) -> f64 {
        self.problem.end
    }

    /// Fills the leading states, at least one and at most 32, from their times, which must ascend.
    /// Returns how many.
    #[inline]
    pub(super) fn fill(&self, scenario: &Scenario, states: &mut [State]) -> usize {
        let (count, mut undecided) = match &self.timelines {
            Timelines::Plain(timeline) => timeline.with_piece(&Real::of(states[0].time), |piece| {
                let count = states.partition_point(|state| piece.end > state.time).max(1);
                (count, piece.fill_all(&mut states[..count]))
            }),
            Timelines::Wide(timeline) => (1, u32::from(!fill(timeline, &mut states[0]))),
            Timelines::Big(timeline, bits) => {
                (1, u32::from(!with_precision(*bits, || fill(timeline, &mut states[0]))))
            }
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
        let (mut bits, mut lost) = match &self.timelines {
            Timelines::Plain(timeline) => (FIRST_BITS, timeline.lost),
            Timelines::Wide(timeline) => (FIRST_BITS, timeline.lost),
            Timelines::Big(timeline, bits) => (*bits, timeline.lost),
        };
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
