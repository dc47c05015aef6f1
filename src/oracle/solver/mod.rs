//! Joins flights at events.
//!
//! The body is always in a `mode`, which gives its forces and its guards. It flies (`flight`) until a
//! guard falls (`watch`) or a button's time comes. An `instant` then applies the impacts and the
//! buttons, and makes the `choice` of the next mode. An estimate of the error goes along
//! (`uncertainty`), and every sign is judged against it. If one is in doubt, the solver halts, to be
//! run again at a higher precision.

mod apex;
mod choice;
mod collision;
mod constraint;
mod controller;
mod flight;
mod guard;
mod hold;
mod impact;
mod instant;
#[cfg(test)]
mod jacobians;
mod mode;
mod pace;
mod smooth;
mod stances;
mod state;
mod stopping;
mod touch;
mod uncertainty;
mod watch;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::decay::Decays;
use super::event::EventKind;
use super::judge::{Halt, Judge};
use super::piece::Piece;
use super::problem::Problem;
use crate::error::Error;
use crate::law::{Body, Phase};
use crate::margins::{KEPT_BITS, MOST_EVENTS};
use crate::num::real::Real;
use crate::scenario::Stance;
use crate::special::vector::{Vec3, dot};
use crate::special::{Gradient, Kernels};
use controller::{Controller, Side};
use guard::GuardId;
use instant::Instant;
use mode::Mode;
use pace::Pace;
use stances::Stances;
use state::Estimate;
use world::{CAP, ContactId, Contacts, World};

type Progress<T = ()> = Result<T, Halt>;

#[derive(Clone)]
pub(super) struct ExactEvent<A> {
    pub(super) kind: EventKind,
    pub(super) surface: Option<usize>,
    pub(super) body: Body<A>,
    /// Each is to be multiplied by 2^`unit`.
    pub(super) errors: Gradient,
    pub(super) unit: i32,
    pub(super) decays: Decays<A>,
}

#[derive(Clone)]
pub(super) struct Solver<A> {
    world: Arc<World<A>>,
    estimate: Estimate<A>,
    controller: Controller,
    mode: Mode<A>,
    /// The mode's supports, and the contacts that the body stays on with no force.
    resting: Contacts<A>,
    broken: Arc<BTreeSet<usize>>,
    /// Whether an instant has just been acted on.
    is_fresh: bool,
    /// The guards that it left at zero, with the order of their first term; `None` if they stay there.
    starts: Vec<(GuardId, Option<usize>)>,
    /// The features that it found touched but unable to act.
    inert: Vec<ContactId>,
    /// The unit of time, as a power of two, that the general law tries first.
    panel_exponent: i32,
    /// `None` if events are not wanted.
    events: Option<Vec<ExactEvent<A>>>,
    /// `None` unless events are wanted, and an input may be lost.
    stances: Option<Stances<A>>,
    is_rising: bool,
    changes: usize,
    steps: usize,
    pace: Pace,
}

impl<A: Kernels> Solver<A> {
    /// The solver at time 0, after whatever happens then.
    pub(super) fn new(problem: &Arc<Problem>, with_events: bool) -> Progress<Self> {
        let (world, controller) = (World::new(problem), Controller::new(&problem.scenario));
        let mut solver = Self {
            estimate: Estimate::new(Body::of(&problem.scenario.start()), world.freedom),
            mode: Mode::new(&world, &controller, Vec::new(), [None; 3], &[])
                .expect("a free body has one load"),
            world: Arc::new(world),
            controller,
            resting: Vec::new(),
            broken: Arc::default(),
            is_fresh: true,
            starts: Vec::new(),
            inert: Vec::new(),
            panel_exponent: 0,
            events: with_events.then(Vec::new),
            stances: (with_events && problem.scenario.has_conditional_inputs()).then(Stances::new),
            is_rising: false,
            changes: 0,
            steps: 0,
            pace: Pace::default(),
        };
        solver.judged(|solver, judge| Instant::new(solver, judge).begin())?;
        Ok(solver)
    }

    /// The next piece, which ends at `end` or before, and the instant after it if there is one.
    pub(super) fn advance(&mut self, end: &Real<A>) -> Progress<Piece<A>> {
        let is_last = self.time() >= end;
        let deadline = self
            .controller
            .schedule
            .next_time()
            .map_or(end.clone(), |cue| end.clone().min(Real::of(cue)));
        let (piece, arrivals) = self.judged(|solver, judge| solver.fly(&deadline, judge))?;
        self.is_fresh = arrivals.is_some();
        self.starts.retain(|(_, order)| order.is_none());
        self.inert.clear();
        if let Some(arrivals) = arrivals.filter(|_| !is_last) {
            self.judged(|solver, judge| Instant::new(solver, judge).act(&arrivals))?;
        }
        Ok(Piece { end: self.time().clone(), ..piece })
    }

    /// Runs `work`, whose result stands only if the precision was enough for it.
    fn judged<T>(&mut self, work: impl FnOnce(&mut Self, &Judge) -> Progress<T>) -> Progress<T> {
        let (judge, start) = (self.estimate.judge(), self.time().clone());
        let result = work(self, &judge);
        self.estimate.uncertainty.take_stock();
        let time = || self.world.problem.units.seconds(&start);
        let is_finite =
            self.estimate.freedom.indices().all(|index| self.estimate.body.get(index).is_finite());
        match self.lost() {
            lost if !is_finite || lost as i32 > A::precision() - KEPT_BITS => {
                Err(Halt::Inaccurate { time: time() })
            }
            lost if judge.met_tie() && self.spare_bits() < 0.0 => {
                Err(Halt::Tie { time: time(), lost })
            }
            _ => result,
        }
    }

    pub(super) fn time(&self) -> &Real<A> {
        &self.estimate.body.time
    }

    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    pub(super) fn lost(&self) -> u32 {
        self.estimate.uncertainty.lost
    }

    pub(super) fn take_events(&mut self) -> Vec<ExactEvent<A>> {
        self.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn spare_bits(&self) -> f64 {
        self.world.problem.spare_bits::<A>(self.lost())
    }

    /// How many of a guard's leading terms are known to be zero; `None` if all are.
    fn start_of(&self, id: GuardId) -> Option<usize> {
        self.starts.iter().find(|(known, _)| *known == id).map_or(Some(0), |(_, order)| *order)
    }

    fn rests_on(&self, surface: usize) -> bool {
        self.resting.iter().any(|contact| contact.id.surface == surface)
    }

    fn is_whole(&self, surface: usize) -> bool {
        !self.broken.contains(&surface)
    }

    fn shatter(&mut self, surface: usize) {
        Arc::make_mut(&mut self.broken).insert(surface);
        self.resting.retain(|contact| contact.id.surface != surface);
    }

    /// The acceleration that the body would have if it touched nothing, for its signs alone.
    fn rough_acceleration(&self, phase: &Phase<A>) -> Vec3<A> {
        let (world, judge) = (&self.world, self.estimate.judge());
        let side = |edge: controller::Edge| {
            (edge, Side::of(judge.sign_of(edge.excess(world, phase).ball(), true)))
        };
        let sides: Vec<_> = self.controller.edges(world.scenario()).into_iter().map(side).collect();
        let is_grounded = self
            .resting
            .iter()
            .any(|it| it.id != CAP && dot(&it.normal(phase), &world.down()).approximate() < 0.0);
        let stance =
            Stance { is_grounded, fall_speed: controller::fall_speed(&sides, Side::Below) };
        let [x, y, z, ..] =
            world.medium.accelerations(phase, &self.controller.load(world, stance, &sides));
        [x, y, z]
    }

    /// Records an event that changes the motion, with the present state.
    fn announce(&mut self, kind: EventKind, surface: Option<usize>) -> Progress {
        if let Some(events) = &mut self.events {
            let (errors, unit) = (self.estimate.uncertainty.errors(), self.estimate.judge().unit());
            events.push(ExactEvent {
                kind,
                surface,
                body: self.estimate.body.clone(),
                errors,
                unit,
                decays: self.estimate.decays.clone(),
            });
        }
        self.count_change()
    }

    fn announce_arrival(&mut self, contact: ContactId) -> Progress {
        match contact {
            CAP => self.announce(EventKind::Cap, None),
            _ => self.announce(EventKind::Rest, Some(contact.surface)),
        }
    }

    fn count_change(&mut self) -> Progress {
        (self.changes, self.pace) = (self.changes + 1, Pace::default());
        if self.changes <= MOST_EVENTS {
            return Ok(());
        }
        Err(Halt::Refused(Error::invalid(format!(
            "the motion is past the limit of {MOST_EVENTS} events at t = {:?}; shorten `duration`, or raise `rest_speed`",
            self.seconds()
        ))))
    }

    fn seconds(&self) -> f64 {
        self.world.problem.units.seconds(self.time())
    }

    /// The motion has no meaning from here on.
    fn refuse(&self, reason: &str) -> Halt {
        Halt::Refused(Error::unsupported(format!("{reason} at t = {:?}", self.seconds())))
    }

    /// The motion cannot be followed from here on.
    fn cannot(&self, reason: &str) -> Halt {
        Halt::Refused(Error::accuracy(format!(
            "the accuracy cannot be kept past t = {:?}: {reason}",
            self.seconds()
        )))
    }
}
