//! Joins flights at events.
//!
//! The loop is: act on the present instant (`instant`), take the flight that follows, find the
//! first thing that interrupts it (`watch`), and move there, carrying an error estimate along
//! (`uncertainty`). Two quantities that agree to within that estimate are taken to be equal, which
//! is what decides exact corners, grazes, and an impact at the instant of a button press.

mod constraint;
mod contact;
mod instant;
mod uncertainty;
mod watch;

use super::EventKind;
use super::piece::{Noise, Piece};
use crate::error::{Error, Result};
use crate::law::{Body, Flight, Medium};
use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::scenario::{Law, Scenario};
use crate::special::Kernels;
use constraint::{Basis, Constraint, Set};
use uncertainty::{Stretch, Uncertainty};
use watch::Trigger;

/// Apexes are not counted: they do not change the motion.
const MOST_EVENTS: usize = 100_000;
const MOST_PIECES: usize = 250_000;

pub(super) struct Solution<A> {
    pub(super) pieces: Vec<Piece<A>>,
    pub(super) events: Vec<ExactEvent<A>>,
}

pub(super) struct ExactEvent<A> {
    pub(super) kind: EventKind,
    pub(super) wall: Option<usize>,
    pub(super) body: Body<A>,
    pub(super) noise: Noise,
}

struct Solver<'a, A> {
    scenario: &'a Scenario,
    medium: Medium<A>,
    /// The walls in order, then the cap on falling.
    constraints: Vec<Constraint<A>>,
    body: Body<A>,
    /// Gravity and thrust.
    applied: Triple<A>,
    held: [Option<f64>; 3],
    next_input: Option<f64>,
    /// Walls at distance zero.
    touching: Set,
    /// Constraints that the body stays on.
    resting: Set,
    /// An independent subset of those, which supplies the force.
    active: Basis<A>,
    /// Axes that a brake is slowing or speeding.
    braking: [bool; 3],
    /// Whether the body is known to be climbing; `None` if apexes are not wanted.
    rising: Option<bool>,
    uncertainty: Uncertainty,
    changes: usize,
    solution: Solution<A>,
}

/// The motion from time 0 to `end`. Events are listed only if `with_events`.
pub(super) fn solve<A: Kernels>(
    scenario: &Scenario,
    end: f64,
    with_events: bool,
) -> Result<Solution<A>> {
    let table = &scenario.table;
    let has_new_input = table
        .input
        .iter()
        .any(|it| !(it.when.is_empty() && it.scale.is_empty() && it.impulse.is_empty()));
    if has_new_input
        || !table.control.is_empty()
        || table.spring.is_some()
        || !table.obstacle.is_empty()
        || table.size.is_some()
        || scenario.start().spin.is_some()
        || table.wall.iter().any(|wall| wall.friction > 0.0)
    {
        return Err(Error::unsupported(
            "controls, springs, obstacles, friction and spin are not solved",
        ));
    }
    let mut solver = Solver::new(scenario, with_events);
    solver.begin()?;
    while solver.body.time < end {
        solver.fly(solver.next_input.map_or(end, |input| input.min(end)))?;
    }
    solver.finish();
    Ok(solver.solution)
}

impl<'a, A: Kernels> Solver<'a, A> {
    fn new(scenario: &'a Scenario, with_events: bool) -> Self {
        let constraints = Constraint::all_of(scenario);
        let is_interrupted = !constraints.is_empty() || scenario.law() == Law::Brake;
        Self {
            scenario,
            medium: Medium::of(scenario),
            constraints,
            body: Body::at_start(scenario),
            applied: triple::of(scenario.table.gravity.values),
            held: [None; 3],
            next_input: scenario.next_input_after(f64::NEG_INFINITY),
            touching: Set::EMPTY,
            resting: Set::EMPTY,
            active: Basis::empty(),
            braking: [false; 3],
            rising: with_events.then_some(false),
            uncertainty: Uncertainty::new(&scenario.start(), is_interrupted),
            changes: 0,
            solution: Solution { pieces: Vec::new(), events: Vec::new() },
        }
    }

    /// One flight: to `deadline`, the end of a panel, or an event, whichever is first.
    fn fly(&mut self, deadline: f64) -> Result<()> {
        if self.solution.pieces.len() >= MOST_PIECES {
            return Err(self.past_limit(MOST_PIECES, "stretches of flight"));
        }
        let flight = self.take_off();
        if flight.length.is_none() && self.is_uneventful() {
            // Nothing can follow this flight, so the state at its end is not needed.
            let (start, noise) = (
                std::mem::replace(&mut self.body.time, Real::of(deadline)),
                self.noise(&self.body),
            );
            self.solution.pieces.push(Piece { start, axes: flight.axes, noise });
            return Ok(());
        }
        let remaining = -&self.body.time + deadline;
        let length =
            flight.length.clone().map_or(remaining.clone(), |panel| panel.min(remaining.clone()));
        let (length, trigger) = match self.first_trigger(&flight, &length) {
            Some((time, trigger)) => (time, Some(trigger)),
            None => (length, None),
        };
        self.find_apexes(&flight, &length);

        let (position, velocity) = flight.at(&length);
        let on_time = length >= remaining;
        let time = if on_time {
            Real::of(deadline)
        } else {
            (&self.body.time + &length).min(Real::of(deadline))
        };
        let noise = self.noise(&self.body);
        let from = std::mem::replace(&mut self.body, Body { time, position, velocity });
        self.carry_uncertainty(&from, &flight, &length, trigger, on_time)?;
        self.solution.pieces.push(Piece { start: from.time.clone(), axes: flight.axes, noise });

        if trigger.is_some() {
            // An event within its own error of an f64 is at that time, as a sample may well be.
            let nearest = Real::of(self.body.time.rounded());
            if (&nearest - &self.body.time).abs() <= self.uncertainty.time_slack()
                && nearest >= from.time
            {
                self.body.time = nearest;
            }
        }
        self.touching = self.resting;
        if trigger.is_some() || self.body.time >= deadline {
            self.act(trigger, Set::EMPTY)
        } else {
            Ok(())
        }
    }

    fn is_uneventful(&self) -> bool {
        self.scenario.is_free_flight() && !self.uncertainty.is_tracked() && self.rising.is_none()
    }

    fn take_off(&mut self) -> Flight<A> {
        self.keep_to_contacts();
        let forces = self.forces();
        self.braking = std::array::from_fn(|axis| {
            let moves = || !self.body.velocity[axis].is_zero();
            self.medium.deceleration[axis] > 0.0 && !forces.fixed[axis] && moves()
        });
        self.medium.flight(&self.body, &forces)
    }

    /// The last instant gets a piece of its own if it changed the state.
    fn finish(&mut self) {
        self.find_final_apex();
        if self.solution.pieces.is_empty() || !self.is_uneventful() {
            let axes = self.take_off().axes;
            self.solution.pieces.push(Piece {
                start: self.body.time.clone(),
                axes,
                noise: self.noise(&self.body),
            });
        }
    }

    fn carry_uncertainty(
        &mut self,
        from: &Body<A>,
        flight: &Flight<A>,
        length: &Real<A>,
        trigger: Option<Trigger>,
        on_time: bool,
    ) -> Result<()> {
        let state = |body: &Body<A>| {
            self.scenario.state(
                body.time.rounded(),
                triple::rounded(&body.position),
                triple::rounded(&body.velocity),
            )
        };
        let end = state(&self.body);
        if !self.uncertainty.is_tracked() {
            self.uncertainty.reach(&end);
            return Ok(());
        }
        let half = length.shifted(-1);
        let (position, velocity) = flight.at(&half);
        let middle = Body { time: &from.time + half, position, velocity };
        self.uncertainty.fly(&Stretch {
            states: [state(from), state(&middle), end],
            length: length.rounded(),
            pull: triple::rounded(&self.medium.pull(&middle)),
            coefficient: self.medium.coefficient,
            wind: self.medium.wind,
            acceleration: self.acceleration_before(from),
        });
        match trigger {
            Some(Trigger::Contact(index)) => {
                let constraint = &self.constraints[index];
                let fresh = !self.touching.contains(index);
                self.uncertainty
                    .meet(triple::rounded(&constraint.normal), constraint.gap_noise(&end, fresh));
            }
            Some(Trigger::Stop(axis)) => {
                self.uncertainty.meet(std::array::from_fn(|i| f64::from(i == axis)), None)
            }
            None if on_time => self.uncertainty.meet_clock(),
            Some(Trigger::Release(_)) | None => {}
        }
        self.uncertainty.arrive(&end);
        if self.uncertainty.keeps_promise::<A>() {
            return Ok(());
        }
        Err(Error::accuracy(format!(
            "the accuracy cannot be kept past t = {:?}: after {} events, rounding errors may have grown \
             beyond 2^-64 of the motion's size; shorten `duration` to before that time or, if the bounces are \
             dying away, raise `rest_speed`",
            from.time.rounded(),
            self.changes
        )))
    }

    /// dv/dt at the end of the flight that began at `from`. A brake still acts as it did in flight.
    fn acceleration_before(&self, from: &Body<A>) -> [f64; 3] {
        let body = if self.medium.law == Law::Brake { from } else { &self.body };
        triple::rounded(&self.active.along_free_directions(&self.free_acceleration(body)))
    }

    fn noise(&self, body: &Body<A>) -> Noise {
        self.uncertainty.noise(triple::rounded(&body.velocity))
    }

    fn record(&mut self, kind: EventKind, wall: Option<usize>, body: Body<A>) {
        if self.rising.is_some() {
            self.solution.events.push(ExactEvent { kind, wall, noise: self.noise(&body), body });
        }
    }

    /// Records an event that changes the motion, with the present state.
    fn announce(&mut self, kind: EventKind, wall: Option<usize>) -> Result<()> {
        self.record(kind, wall, self.body.clone());
        self.count_change()
    }

    fn count_change(&mut self) -> Result<()> {
        self.changes += 1;
        if self.changes > MOST_EVENTS {
            Err(self.past_limit(MOST_EVENTS, "events"))
        } else {
            Ok(())
        }
    }

    fn past_limit(&self, limit: usize, what: &str) -> Error {
        Error::invalid(format!(
            "the motion is past the limit of {limit} {what} at t = {:?}; shorten `duration`, or raise `rest_speed`",
            self.body.time.rounded()
        ))
    }
}
