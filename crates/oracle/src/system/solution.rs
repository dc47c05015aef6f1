//! A system's states and events, each from the lowest precision that decides how it rounds.
//!
//! A higher precision has to start from time 0, but a double-double takes over once it is past a doubt.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::Real;
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::Result;
use truearc_model::state::State;

use super::assembly::Problems;
use super::guard::Joint;
use super::path::Piece;
use super::pose::{SLOTS, TURN, slot_ranges, slots_of};
use super::solver::{ExactEvent, Solver};
use crate::decay::Remnant;
use crate::event::{Event, EventKind, Rounded};
use crate::interrupt::poll;
use crate::judge::{Halt, Judge};
use crate::ladder::{Attempt, Goal, Rung, climb, longer_turns};
use crate::law::TIME;
use crate::margins::MOST_WORK;
use crate::piece::round_tie;
use crate::scenario::Scenario;

/// Each has gone only as far as it was needed.
#[derive(Default)]
struct Solvers {
    /// Each with the time that it starts at. All but the last have halted.
    plain: Vec<(f64, Solver<Dd>)>,
    /// By their precision. They start at time 0.
    finer: BTreeMap<u32, Solver<Unbounded>>,
}

pub(crate) struct SystemSolution {
    problems: Arc<Problems>,
    solvers: Mutex<Solvers>,
}

impl SystemSolution {
    pub(crate) fn new(scenario: &Scenario, end: f64) -> Result<Self> {
        let solution = Self { problems: Problems::new(scenario, end)?, solvers: Mutex::default() };
        solution.states(scenario, end, 0..0)?;
        Ok(solution)
    }

    /// The states of some of the scenario's bodies.
    pub(crate) fn states(
        &self,
        scenario: &Scenario,
        time: f64,
        bodies: Range<usize>,
    ) -> Result<Vec<State>> {
        poll();
        let (problems, whole) = (&*self.problems, &self.problems.whole);
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        let Solvers { plain, finer } = &mut *solvers;
        let try_plain = |plain: &mut Vec<(f64, Solver<Dd>)>, rung: &mut Rung| {
            if plain.is_empty() {
                plain.push((0.0, Solver::quick(problems)));
            }
            let started = plain.partition_point(|(start, _)| *start <= time);
            let solver = &mut plain[started - 1].1;
            if *rung == Rung::Plain && solver.is_draft() {
                *solver = Solver::new(problems, false, MOST_WORK);
            }
            let states = solver.states(scenario, time, bodies.clone());
            // Until a panel is taken, the two rungs are one.
            if !solver.is_draft() {
                *rung = Rung::Plain;
            }
            states
        };
        let attempt = |rung: &mut Rung| {
            let Rung::Unbounded(least) = *rung else { return try_plain(plain, rung) };
            let bits = finer.range(least..).next().map_or(least, |(bits, _)| *bits);
            *rung = Rung::Unbounded(bits);
            with_precision(bits, || {
                let fine =
                    finer.entry(bits).or_insert_with(|| Solver::new(problems, false, MOST_WORK));
                for more in longer_turns().skip(plain.len().saturating_sub(1)) {
                    let halted = plain.last().and_then(|(_, last)| last.halted_at());
                    let doubted = halted.filter(|&it| it <= time);
                    let Some(next) = doubted.and_then(|it| fine.hand_over(problems, it, more))
                    else {
                        break;
                    };
                    plain.push(next);
                    if let result @ (Ok(_) | Err(Halt::Refused(_))) =
                        try_plain(plain, &mut Rung::Plain)
                    {
                        return result;
                    }
                }
                fine.states(scenario, time, bodies.clone())
            })
        };
        Ok(climb(Goal::of(whole), Rung::Quick.for_range_of(whole), attempt)?.0)
    }
}

/// Every event up to the scenario's duration.
pub(crate) fn system_events(scenario: &Scenario, rounded: Rounded) -> Result<Vec<Event>> {
    let problems = Problems::new(scenario, scenario.duration())?;
    let (whole, mut doubted) = (&problems.whole, 0.0);
    let attempt = |rung: &mut Rung| {
        let Rung::Unbounded(_) = rung else {
            let plain = Solver::<Dd>::new(&problems, true, MOST_WORK);
            return plain.all_events(scenario, rounded, &mut doubted);
        };
        let mut fine = Solver::<Unbounded>::new(&problems, true, MOST_WORK);
        for more in longer_turns() {
            let Some((_, plain)) = fine.hand_over(&problems, doubted, more) else { break };
            match plain.all_events(scenario, rounded, &mut doubted) {
                Ok(later) => {
                    return Ok(
                        [fine.events_so_far(scenario, rounded, &mut doubted)?, later].concat()
                    );
                }
                Err(refusal @ Halt::Refused(_)) => return Err(refusal),
                Err(_) => {}
            }
        }
        fine.all_events(scenario, rounded, &mut doubted)
    };
    Ok(climb(Goal::of(whole), Rung::Plain.for_range_of(whole), attempt)?.0)
}

impl<A: Kernels> Solver<A> {
    /// The whole motion, with only the events up to its end.
    pub(crate) fn solve(problems: &Problems, with_events: bool, most_work: u64) -> Attempt<Self> {
        let mut solver = Self::new(problems, with_events, most_work);
        solver.finish().map(|()| solver)
    }

    fn finish(&mut self) -> Attempt {
        let (end, units) = (self.assembly.problem.end, self.assembly.problem.units);
        self.reach(end)?;
        let (judge, last) = (Judge::new::<A>(0), units.time::<A>(end));
        let is_late = |event: &ExactEvent<A>| {
            let value = &event.time.value - &last;
            judge.sign_of(&Ball { value, radius: event.time.radius }, false).is_gt()
        };
        self.events.iter_mut().for_each(|events| events.retain(|event| !is_late(event)));
        if judge.met_tie() && !self.accepts_ties() { Err(self.tie_at(end)) } else { Ok(()) }
    }

    /// In seconds.
    fn halted_at(&self) -> Option<f64> {
        self.halted.as_ref().map(|(_, time)| self.assembly.problem.units.seconds(time))
    }

    /// Solves to the end. If anything is in doubt, `doubted` is moved on to the time of the last.
    fn all_events(
        mut self,
        scenario: &Scenario,
        rounded: Rounded,
        doubted: &mut f64,
    ) -> Attempt<Vec<Event>> {
        self.finish().inspect_err(|_| {
            *doubted = doubted.max(self.halted_at().unwrap_or(self.assembly.problem.end));
        })?;
        self.events_so_far(scenario, rounded, doubted)
    }

    fn events_so_far(
        &self,
        scenario: &Scenario,
        rounded: Rounded,
        doubted: &mut f64,
    ) -> Attempt<Vec<Event>> {
        let round = |event: &ExactEvent<A>| {
            self.event(scenario, event, rounded).inspect_err(|_| {
                *doubted = doubted.max(self.assembly.problem.units.seconds(&event.time.value));
            })
        };
        let mut events =
            self.events.iter().flatten().rev().map(round).collect::<Attempt<Vec<_>>>()?;
        events.reverse();
        Ok(events)
    }

    /// The power of two that takes a variable back to the scenario's own units.
    fn unit_of(&self, slot: usize) -> i32 {
        if slot < TURN { self.assembly.problem.units.of_variable(slot) } else { 0 }
    }

    /// `None` if the precision leaves it open which side of an event the time is on.
    fn piece_at(&self, body: usize, time: &Real<A>) -> Option<&Piece<A>> {
        let (path, judge) = (&self.paths[body], Judge::new::<A>(0));
        let next = path.partition_point(|piece| piece.start <= *time).max(1);
        let is_at_edge = |piece: &&Piece<A>| {
            piece.doubt > 0.0 && (&piece.start - time).abs() <= judge.slack(piece.doubt)
        };
        let later = path[next..].iter().take_while(is_at_edge).count();
        let is_clear = later == 0 && !is_at_edge(&&path[next - 1]);
        (is_clear || self.accepts_ties()).then(|| &path[next - 1 + later])
    }

    #[inline(always)]
    fn rounded(&self, ball: &Ball<A>, unit: i32) -> Option<f64> {
        let error = Judge::new::<A>(0).slack::<A>(ball.radius).shifted(unit);
        let value = ball.value.shifted(unit);
        let tied = || self.accepts_ties().then(|| round_tie(&value, &error, Remnant::Nothing))?;
        value.rounded_within(&error).or_else(tied)
    }

    fn states(
        &mut self,
        scenario: &Scenario,
        seconds: f64,
        bodies: Range<usize>,
    ) -> Attempt<Vec<State>> {
        self.reach(seconds)?;
        let time = self.assembly.problem.units.time(seconds);
        let state = |body: usize| {
            let (piece, start) = (self.piece_at(body, &time)?, scenario.bodies()[body].start());
            let mut values = [Some(0.0); SLOTS];
            piece.visit_at(&time, |slot, series, ball| {
                let unit = self.unit_of(slot);
                values[slot] = self.rounded(&ball, unit).or_else(|| series.exactly_at(&time, unit));
            });
            let (mut shown, mut count) = ([0.0; SLOTS], 0);
            for slots in slot_ranges(&start) {
                for slot in slots {
                    (shown[count], count) = (values[slot]?, count + 1);
                }
            }
            Some(start.with_values(seconds, &shown[..count]))
        };
        let mut states = Vec::with_capacity(bodies.len());
        for body in bodies {
            states.push(state(body).ok_or_else(|| self.tie_at(seconds))?);
        }
        Ok(states)
    }

    fn event(
        &self,
        scenario: &Scenario,
        event: &ExactEvent<A>,
        rounded: Rounded,
    ) -> Attempt<Event> {
        let units = self.assembly.problem.units;
        let tie = || self.tie_at(units.seconds(&event.time.value));
        let time = self.rounded(&event.time, units.of_variable(TIME)).ok_or_else(tie)?;
        let mut states = event.bodies.iter().map(|(body, values)| {
            let (body, judge) = (&scenario.bodies()[*body], Judge::new::<A>(0));
            let value = |slot: usize| {
                let (ball, unit) = (&values[slot], self.unit_of(slot));
                let rough =
                    || judge.certain_sign(ball).map_or(0.0, |_| ball.value.shifted(unit).rounded());
                self.rounded(ball, unit).or_else(|| (rounded == Rounded::Time).then(rough))
            };
            let values: Option<Vec<f64>> = slots_of(&body.start()).map(value).collect();
            Ok((body.name, body.start().with_values(time, &values.ok_or_else(tie)?)))
        });
        let (body, state) = states.next().expect("an event has a body")?;
        let other = states.next().transpose()?.and_then(|(name, state)| Some((name?, state)));
        let (surface, link) = match event.joint {
            Some(Joint::Surface(_, contact)) => (Some(contact.surface), None),
            Some(Joint::Link(_, link)) => (None, Some(link)),
            _ => (None, None),
        };
        Ok(Event { body, other, link, ..Event::new(event.kind, state, surface, scenario) })
    }

    /// Each body's values as they were computed, in the scenario's own units.
    pub(crate) fn row(&self, seconds: f64) -> Option<Vec<Real<A>>> {
        let (time, mut row) = (self.assembly.problem.units.time(seconds), Vec::new());
        for (body, own) in self.assembly.scenario().bodies().iter().enumerate() {
            let piece = self.piece_at(body, &time)?;
            row.extend(slots_of(&own.start()).map(|slot| {
                let series = piece.series[slot].as_ref();
                series.map_or(Real::zero(), |it| it.at(&time).value.shifted(self.unit_of(slot)))
            }));
        }
        Some(row)
    }

    /// An event's time, and then the values of its bodies, as in [`Solver::row`].
    #[cfg_attr(not(feature = "mpfr"), expect(dead_code, reason = "only certification reads it"))]
    pub(crate) fn event_row(&self, index: usize) -> Option<(EventKind, Vec<Real<A>>)> {
        let (event, problem) = (self.events.as_ref()?.get(index)?, &self.assembly.problem);
        let mut row = vec![event.time.value.shifted(problem.units.of_variable(TIME))];
        for (body, values) in &event.bodies {
            let slots = slots_of(&problem.scenario.bodies()[*body].start());
            row.extend(slots.map(|slot| values[slot].value.shifted(self.unit_of(slot))));
        }
        Some((event.kind, row))
    }
}
