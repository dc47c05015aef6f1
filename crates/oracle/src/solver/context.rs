//! All that the solver carries from one flight to the next, and its record of events.

use std::collections::BTreeSet;
use std::sync::Arc;

use truearc_math::expression::Gradient;
use truearc_math::expression::vector::{Vec3, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_message::error::Error;
use truearc_model::scenario::Stance;

use super::controller::{self, Controller, Side};
use super::guard::GuardId;
use super::mode::Mode;
use super::pace::Pace;
use super::rally::Rally;
use super::stances::Stances;
use super::state::Estimate;
use super::taped::Taped;
use super::world::{CAP, ContactId, Contacts, World};
use crate::decay::Decays;
use crate::event::EventKind;
use crate::judge::Halt;
use crate::law::{Body, Phase};
use crate::margins::{Aim, MOST_EVENTS};

pub(super) type Progress<T = ()> = Result<T, Halt>;

#[derive(Clone)]
pub(crate) struct ExactEvent<A> {
    pub(crate) kind: EventKind,
    pub(crate) surface: Option<usize>,
    pub(crate) body: Body<A>,
    /// Each is to be multiplied by 2^`unit`.
    pub(crate) errors: Gradient,
    pub(crate) unit: i32,
    pub(crate) decays: Decays<A>,
}

#[derive(Clone)]
pub(crate) struct Solver<A> {
    pub(super) world: Arc<World<A>>,
    pub(super) estimate: Estimate<A>,
    pub(super) controller: Controller<A>,
    pub(super) mode: Mode<A>,
    /// The mode's supports, and the contacts that the body stays on with no force.
    pub(super) resting: Contacts<A>,
    pub(super) broken: Arc<BTreeSet<usize>>,
    /// Whether an instant has just been acted on.
    pub(super) is_fresh: bool,
    /// The guards that it left at zero, with the order of their first term; `None` if they stay there.
    pub(super) starts: Vec<(GuardId, Option<usize>)>,
    /// The features that it found touched but unable to act.
    pub(super) inert: Vec<ContactId>,
    /// The unit of time, as a power of two, of the last panel if there was one.
    pub(super) panel_exponent: Option<i32>,
    pub(super) taped: Option<Box<Taped<A>>>,
    /// How far a double-double's panels go.
    pub(crate) aim: Aim,
    /// `None` if events are not wanted.
    pub(super) events: Option<Vec<ExactEvent<A>>>,
    /// `None` unless events are wanted, and an input may be lost.
    pub(super) stances: Option<Stances<A>>,
    pub(super) is_rising: bool,
    /// Whether the last instant found the velocity exactly zero, and no flight has followed yet.
    pub(super) is_at_standstill: bool,
    pub(super) rally: Rally<A>,
    pub(super) changes: usize,
    pub(super) steps: usize,
    pub(super) pace: Pace,
}

impl<A: Kernels> Solver<A> {
    pub(crate) fn time(&self) -> &Real<A> {
        &self.estimate.body.time
    }

    /// Whether an instant has acted since the last piece.
    pub(crate) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    pub(crate) fn has_taken_panels(&self) -> bool {
        self.panel_exponent.is_some()
    }

    pub(crate) fn steps(&self) -> usize {
        self.steps
    }

    pub(crate) fn lost(&self) -> u32 {
        self.estimate.uncertainty.lost
    }

    pub(crate) fn take_events(&mut self) -> Vec<ExactEvent<A>> {
        self.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn spare_bits(&self) -> f64 {
        self.world.problem.spare_bits::<A>(self.lost())
    }

    /// How many of a guard's leading terms are known to be zero; `None` if all are.
    pub(super) fn start_of(&self, id: GuardId) -> Option<usize> {
        self.starts.iter().find(|(known, _)| *known == id).map_or(Some(0), |(_, order)| *order)
    }

    /// Whether a time is well before both the next cue and the end.
    pub(super) fn is_clear_of_cues(&self, time: &Real<A>) -> bool {
        let problem = &self.world.problem;
        let cue = self.controller.schedule.next_time().unwrap_or(f64::INFINITY);
        let later = time.approximate().next_up().next_up();
        later < cue && problem.units.time::<A>(problem.end) > later
    }

    pub(super) fn rests_on(&self, surface: usize) -> bool {
        self.resting.iter().any(|contact| contact.id.surface == surface)
    }

    pub(super) fn is_whole(&self, surface: usize) -> bool {
        !self.broken.contains(&surface)
    }

    pub(super) fn shatter(&mut self, surface: usize) {
        Arc::make_mut(&mut self.broken).insert(surface);
        self.resting.retain(|contact| contact.id.surface != surface);
    }

    /// The acceleration that the body would have if it touched nothing, for its signs alone.
    pub(super) fn rough_acceleration(&self, phase: &Phase<A>) -> Vec3<A> {
        let (world, judge) = (&self.world, self.estimate.judge());
        let side = |edge: controller::Edge| {
            (edge, Side::of(judge.sign_of(edge.excess(world, phase).ball(), true)))
        };
        let sides: Vec<_> =
            self.controller.edges(world.scenario(), phase).into_iter().map(side).collect();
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
    pub(super) fn announce(&mut self, kind: EventKind, surface: Option<usize>) -> Progress {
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

    pub(super) fn announce_arrival(&mut self, contact: ContactId) -> Progress {
        match contact {
            CAP => self.announce(EventKind::Cap, None),
            _ => self.announce(EventKind::Rest, Some(contact.surface)),
        }
    }

    pub(super) fn count_change(&mut self) -> Progress {
        (self.changes, self.pace) = (self.changes + 1, Pace::default());
        if self.changes <= MOST_EVENTS {
            return Ok(());
        }
        // Only bounces that lose speed ever come down to `rest_speed`.
        let dies_down = self
            .rally
            .sides
            .iter()
            .flatten()
            .any(|it| it.surface.restitution > 0.0 && it.surface.restitution < 1.0);
        let advice = if dies_down { ", or raise `rest_speed`" } else { "" };
        Err(Halt::Refused(Error::invalid(format!(
            "the motion is past the limit of {MOST_EVENTS} events at t = {:?}; shorten `duration`{advice}",
            self.seconds()
        ))))
    }

    pub(super) fn seconds(&self) -> f64 {
        self.world.problem.units.seconds(self.time())
    }

    /// The motion has no meaning from here on.
    pub(super) fn refuse(&self, reason: &str) -> Halt {
        Halt::Refused(Error::unsupported(format!("{reason} at t = {:?}", self.seconds())))
    }

    /// The motion cannot be followed from here on.
    pub(super) fn cannot(&self, reason: &str) -> Halt {
        Halt::Refused(Error::accuracy(format!(
            "the accuracy cannot be kept past t = {:?}: {reason}",
            self.seconds()
        )))
    }
}
