//! A scenario's events, each rounded once, and its lost inputs.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::Result;

use crate::event::{Event, Rounded};
use crate::judge::Halt;
use crate::ladder::{Attempt, Goal, Rung, climb, longer_turns};
use crate::law::{Freedom, TIME};
use crate::lost_input::LostInput;
use crate::margins::{Aim, MOST_WORK};
use crate::piece::{Rounder, is_blurred, slot};
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::solver::ExactEvent;
use crate::stream::{Pieces, Request};
use crate::system::system_events;

const REQUEST: Request = Request { with_events: true, most_work: MOST_WORK };

/// All that happens up to a scenario's duration.
#[doc(hidden)]
pub struct History {
    pub events: Vec<Event>,
    pub lost_inputs: Vec<LostInput>,
}

struct Recorder {
    problem: Arc<Problem>,
    rounded: Rounded,
    events: Vec<Event>,
    /// The time up to which a double-double has left something in doubt, in the problem's units.
    doubted: f64,
}

impl History {
    pub(super) fn of(scenario: &Scenario, rounded: Rounded) -> Result<Self> {
        if scenario.system_key.is_some() {
            return Ok(Self { events: system_events(scenario, rounded)?, lost_inputs: Vec::new() });
        } else if scenario.is_lone_body() {
            return Self::of_lone_body(scenario, rounded);
        }
        let (mut events, mut lost_inputs) = (Vec::new(), Vec::new());
        for body in scenario.bodies() {
            let own = Self::of_lone_body(body, rounded)?;
            events.extend(own.events);
            lost_inputs.extend(own.lost_inputs);
        }
        events.sort_by(|a, b| a.state.time.total_cmp(&b.state.time));
        lost_inputs.sort_by(|a, b| a.time().total_cmp(&b.time()));
        Ok(Self { events, lost_inputs })
    }

    fn of_lone_body(scenario: &Scenario, rounded: Rounded) -> Result<Self> {
        let problem = Problem::new(scenario, scenario.duration())?;
        let (goal, first) = (Goal::of(&problem), Rung::Quick.for_range_of(&problem));
        let mut recorder = Recorder { problem, rounded, events: Vec::new(), doubted: 0.0 };
        let (lost, _) = climb(goal, first, |rung| {
            recorder.events.clear();
            match *rung {
                Rung::Unbounded(_) => recorder.solve_past_doubts(),
                _ => recorder.solve_plain(rung),
            }
        })?;
        let lost_inputs =
            lost.into_iter().map(|(index, wait)| LostInput::new(scenario, index, wait));
        Ok(Self { lost_inputs: lost_inputs.collect(), events: recorder.events })
    }
}

/// Each input that was lost, and by how many seconds.
type Lost = Vec<(usize, Option<f64>)>;

impl Recorder {
    fn solve_plain(&mut self, rung: &mut Rung) -> Attempt<Lost> {
        let aim = if *rung == Rung::Quick { Aim::QUICK } else { Aim::FULL };
        // Until a panel is taken, the two rungs are one.
        let given = std::mem::replace(rung, Rung::Plain);
        let mut pieces = Pieces::<Dd>::new(&self.problem, REQUEST)?.aiming(aim);
        let result = self.finish(&mut pieces);
        if pieces.has_taken_panels() {
            *rung = given;
        }
        result
    }

    /// Takes turns between the present precision, up to the last doubt, and a double-double.
    fn solve_past_doubts(&mut self) -> Attempt<Lost> {
        let mut fine = Pieces::<Unbounded>::new(&self.problem, REQUEST)?;
        for mut more in longer_turns() {
            while !fine.is_finished && (*fine.time() <= self.doubted || more > 0) {
                more -= usize::from(*fine.time() > self.doubted);
                self.record_next(&mut fine)?.map_or(Ok(()), Err)?;
            }
            if fine.is_finished {
                break;
            }
            let (Some(mut pieces), known) = (fine.narrowed(), self.events.len()) else {
                continue;
            };
            match self.finish(&mut pieces) {
                result @ (Ok(_) | Err(Halt::Refused(_))) => return result,
                Err(_) => self.events.truncate(known),
            }
        }
        Ok(fine.lost_inputs())
    }

    /// Records the rest of a motion. It goes on past a rounding in doubt, to find the last.
    fn finish(&mut self, pieces: &mut Pieces<Dd>) -> Attempt<Lost> {
        let mut worst = None;
        while !pieces.is_finished {
            let (start, recorded) = (pieces.time().approximate(), self.record_next(pieces));
            if !matches!(recorded, Ok(None)) {
                self.doubted = start;
            }
            worst = Halt::worse(worst, recorded?);
        }
        worst.map_or_else(|| Ok(pieces.lost_inputs()), Err)
    }

    /// Records the events of one piece. Returns why one of their roundings is in doubt, if any is.
    fn record_next<A: Kernels>(&mut self, pieces: &mut Pieces<A>) -> Attempt<Option<Halt>> {
        pieces.next()?;
        let (rounder, lost) = (pieces.rounder(), pieces.lost());
        let events = pieces.take_events();
        Ok(events.iter().fold(None, |worst, it| Halt::worse(worst, self.record(it, rounder, lost))))
    }

    fn record<A: Kernels>(
        &mut self,
        event: &ExactEvent<A>,
        rounder: Rounder,
        lost: u32,
    ) -> Option<Halt> {
        let scenario = &self.problem.scenario;
        let (mut state, mut worst) = (scenario.start(), None);
        for index in Freedom::of(&state).indices() {
            let error = Real::of(event.errors[index]).shifted(event.unit);
            let (value, time) = (event.body.get(index), &event.body.time);
            let remnant = || event.decays.remnant(index, time, rounder.spare_bits);
            if rounder.set(&mut state, index, [value, &error], remnant) {
                continue;
            }
            if self.rounded == Rounded::All || index == TIME {
                let time = rounder.units.seconds(time);
                let halt = if is_blurred(value, &error) {
                    Halt::Blurred { time }
                } else {
                    Halt::Tie { time, lost }
                };
                worst = Halt::worse(worst, Some(halt));
            } else if value.abs() <= error {
                *slot(&mut state, index) = 0.0;
            }
        }
        self.events.push(Event::new(event.kind, state, event.surface, scenario));
        worst
    }
}
