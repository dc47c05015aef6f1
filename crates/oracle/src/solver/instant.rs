//! What happens at one instant: edges are reached, surfaces are struck in the order listed, buttons
//! act in theirs, and the next mode is chosen.

use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, add_scaled, difference, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_model::scenario::{Cue, Input, Stance};

use super::choice::{Choice, Situation};
use super::constraint::place;
use super::context::{Progress, Solver};
use super::controller::{Edge, Side, fall_speed};
use super::guard::{Expectations, GuardId};
use super::hold::Hold;
use super::mode::{Friction, Mode, Swing};
use super::touch::{is_among, is_continuation};
use super::world::{CAP, Contact, ContactId, Contacts};
use crate::event::EventKind;
use crate::judge::Judge;
use crate::law::{Phase, TIME};

/// The solver during an instant, with what is known only then.
pub(super) struct Instant<'a, A> {
    pub(super) solver: &'a mut Solver<A>,
    pub(super) judge: &'a Judge,
    pub(super) expectations: Expectations,
    pub(super) touching: Contacts<A>,
    /// The features that the body came to from outside, or rested on.
    pub(super) arrived: Vec<ContactId>,
    pub(super) hold: Hold<A>,
    crossing: Vec<(Edge, Side)>,
}

impl<'a, A: Kernels> Instant<'a, A> {
    pub(super) fn new(solver: &'a mut Solver<A>, judge: &'a Judge) -> Self {
        let mut expectations = Expectations::default();
        for contact in &solver.resting {
            expectations.expect(GuardId::Gap(contact.id), contact.departure_order() + 1);
        }
        for support in
            solver.mode.supports.iter().filter(|it| matches!(it.friction, Friction::Grip))
        {
            expectations.expect(GuardId::Slip(support.contact.id), 1);
        }
        let mut crossing = Vec::new();
        for &(edge, side, _) in &solver.mode.sides {
            let id = GuardId::Edge(edge);
            if matches!(side, Side::Caught | Side::Exactly) || solver.start_of(id).is_none() {
                expectations.expect(id, 1);
                // A velocity that has stalled just past an edge came from its other side.
                crossing.extend(match side {
                    Side::Caught => Some((edge, Side::Caught)),
                    Side::Above => Some((edge, Side::Below)),
                    Side::Below => Some((edge, Side::Above)),
                    Side::Exactly => None,
                });
            }
        }
        let arrived = solver.resting.iter().map(|contact| contact.id).collect();
        Self {
            solver,
            judge,
            expectations,
            touching: Vec::new(),
            arrived,
            hold: Hold::unstopped([None; 3]),
            crossing,
        }
    }

    /// Time 0. A body that starts on a surface with no speed across it is resting, with no event.
    pub(super) fn begin(mut self) -> Progress {
        let (world, judge) = (self.solver.world.clone(), self.judge);
        let start = self.solver.estimate.now();
        let mut placed: Contacts<A> = Vec::new();
        for contact in world.started_on(&start, judge) {
            self.expectations.expect(GuardId::Gap(contact.id), 1);
            let is_across = |other: &Arc<Contact<A>>| {
                dot(&contact.normal(&start), &other.normal(&start)).approximate().abs() < 1.0 - 1e-9
            };
            if placed.len() < world.scenario().dimensions() && placed.iter().all(is_across) {
                placed.push(contact);
            }
        }
        // Newton's method doubles the 48 bits that are right already.
        let is_flat = placed.iter().all(|contact| contact.feature.is_flat());
        let rounds = if placed.iter().all(|contact| contact.gap(&start).is_always(0.0)) {
            0
        } else if is_flat {
            1
        } else {
            (A::precision() / 20).ilog2()
        };
        for _ in 0..rounds {
            let contacts: Vec<&Contact<A>> = placed.iter().map(|contact| &**contact).collect();
            self.solver.estimate.change(false, |phase| place(phase, &contacts, judge));
        }
        self.find_touching();
        self.solver.resting = self.level();
        // Leaving a surface that nothing pressed the body to is no event.
        let pressed = self.choose().map_or(Vec::new(), |choice| choice.resting);
        let unpressed =
            self.solver.resting.iter().filter(|it| pressed.iter().all(|other| other.id != it.id));
        let unpressed: Vec<ContactId> = unpressed.map(|contact| contact.id).collect();
        self.finish(&unpressed)
    }

    /// A later instant, at which these guards have come to zero.
    pub(super) fn act(mut self, arrivals: &[GuardId]) -> Progress {
        for &id in arrivals {
            self.expectations.reached(id);
            match id {
                GuardId::Gap(contact) => self.arrived.push(contact),
                GuardId::Edge(edge) => self.reach_edge(edge)?,
                GuardId::Turn(None) => self.still_the_air(),
                GuardId::Slip(contact) => self.end_slip(contact),
                _ => {}
            }
        }
        self.find_touching();
        let (judge, now) = (self.judge, self.solver.estimate.now());
        self.keep_to_own_side(&now);
        for contact in self.touching.iter().filter(|contact| contact.id != CAP) {
            if !self.is_resting_on(contact, &now) && !self.is_creeping(&contact.departure(&now)) {
                self.solver.estimate.correct(|phase| place(phase, &[contact], judge));
            }
        }
        self.finish(&[])
    }

    fn finish(mut self, unpressed: &[ContactId]) -> Progress {
        let climb = self.solver.climb();
        self.collide()?;
        self.press_buttons()?;
        self.settle(unpressed)?;
        // A climb that a bounce or a button ends is no apex.
        if let Some((before, after)) = climb.zip(self.solver.climb()) {
            self.solver.is_rising &= self.judge.is_negligible(&[after - before]);
        }
        Ok(())
    }

    fn find_touching(&mut self) {
        let (solver, now) = (&*self.solver, self.solver.estimate.now());
        for &side in self.arrived.iter().filter(|&&side| solver.world.has_two_sides(side)) {
            let zeros = self.expectations.zeros(GuardId::Gap(side));
            self.expectations.expect(GuardId::Gap(side.back()), zeros);
        }
        self.touching = solver.world.touching(
            &now,
            &self.expectations,
            |surface| solver.is_whole(surface),
            self.judge,
        );
        for contact in self.touching.iter().filter(|contact| contact.id != CAP) {
            self.expectations.expect(GuardId::Gap(contact.id), 1);
            // Any doubt of these has been noted.
            for (bound, height) in contact.region(&now).enumerate() {
                if self.judge.is_negligible(&[height]) {
                    self.expectations.expect(GuardId::Region(contact.id, bound), 1);
                }
            }
        }
        // The body goes on along the next feature just as it did along the last.
        for last in solver.resting.iter().filter(|contact| contact.id != CAP) {
            for next in self.touching.iter().filter(|it| solver.world.is_seamless(last, it, &now)) {
                self.expectations.expect(GuardId::Gap(next.id), 2);
                let slip_zeros = self.expectations.zeros(GuardId::Slip(last.id));
                self.expectations.expect(GuardId::Slip(next.id), slip_zeros.min(1));
            }
        }
    }

    /// A point does not change sides of a segment at its end, nor in a hop that is lost in the error.
    fn keep_to_own_side(&mut self, now: &Phase<A>) {
        let (solver, judge) = (&*self.solver, self.judge);
        if let Some(last) =
            solver.rally.sides[0].as_ref().filter(|it| solver.world.has_two_sides(it.id))
            && self.touching.iter().any(|it| it.id == last.id)
            && self.arrived.iter().all(|id| id.surface != last.id.surface)
        {
            self.arrived.push(last.id);
        }
        for side in solver.world.own_sides(&solver.resting, &self.touching, now, judge) {
            self.arrived.retain(|id| id.surface != side.surface);
            self.arrived.push(side);
        }
    }

    fn reach_edge(&mut self, edge: Edge) -> Progress {
        let (world, sides) = (self.solver.world.clone(), &self.solver.mode.sides);
        self.crossing.extend(
            sides.iter().find(|(known, ..)| *known == edge).map(|&(edge, side, _)| (edge, side)),
        );
        let (direction, speed) = match edge {
            Edge::Target { axis, velocity } => (vector::unit(axis), velocity),
            Edge::Threshold(speed) => (world.down(), speed),
        };
        self.solver.estimate.change(true, |phase| {
            let velocity = add_scaled(
                &vector::across(&phase.velocity, &direction),
                &Expr::of(speed),
                &direction,
            );
            Phase { velocity, ..phase.clone() }
        });
        let Edge::Target { axis, velocity } = edge else { return Ok(()) };
        self.solver.is_rising &= velocity != 0.0 || world.scenario().gravity()[axis] == 0.0;
        self.solver
            .announce(if velocity == 0.0 { EventKind::Stop } else { EventKind::TopSpeed }, None)
    }

    /// An airspeed that has passed through zero is set to it, for the next series to start from.
    fn still_the_air(&mut self) {
        let (wind, now) = (self.solver.world.medium.wind, self.solver.estimate.now());
        if !self.judge.is_negligible(&difference(&now.velocity, &vector::of(wind))) {
            return;
        }
        self.solver.is_at_standstill = wind == [0.0; 3];
        if wind == [0.0; 3] && self.solver.turns_back(&now) {
            self.set_velocity(wind);
        } else {
            self.solver.estimate.body.velocity = wind.map(Real::of);
        }
    }

    /// A block that stops slipping has the surface's own velocity.
    fn end_slip(&mut self, id: ContactId) {
        let support = self.solver.mode.supports.iter().find(|it| it.contact.id == id);
        let frame = support.map(|it| it.contact.surface.velocity);
        if let Some(frame) = frame.filter(|_| self.solver.world.roller.is_none()) {
            self.set_velocity(frame);
        }
    }

    fn set_velocity(&mut self, velocity: [f64; 3]) {
        let estimate = &mut self.solver.estimate;
        estimate.change(false, |phase| Phase { velocity: vector::of(velocity), ..phase.clone() });
    }

    /// Takes the cues whose time has come. An event within its error of one is at its time.
    fn press_buttons(&mut self) -> Progress {
        let (world, estimate) = (self.solver.world.clone(), &mut self.solver.estimate);
        let Some(time) = self.solver.controller.schedule.next_time() else { return Ok(()) };
        if self.judge.sign(&(estimate.now().time - time)).is_lt() {
            return Ok(());
        }
        estimate.body.time = Real::of(time);
        estimate.uncertainty.forget(TIME);
        estimate.decays.forget_time();
        while let Some(cue) = self.solver.controller.schedule.take_by(time) {
            let (inputs, controller) = (world.scenario().inputs(), &mut self.solver.controller);
            match cue {
                Cue::InputEnds(index) => controller.switch(&inputs[index], false),
                Cue::ControlEnds(index) => controller.controls.switch(index, None),
                Cue::ControlStarts(index) => {
                    controller.controls.switch(index, Some(&world.scenario().controls()[index]));
                }
                Cue::InputStarts(index) => self.press(index, &inputs[index]),
            }
        }
        self.collide()
    }

    fn press(&mut self, index: usize, input: &Input) {
        if !input.when.is_empty() && !input.when.hold(self.stance(input.when.depend_on_velocity()))
        {
            self.solver.stances.iter_mut().for_each(|stances| stances.lost.push(index));
            return;
        }
        self.solver.controller.switch(input, true);
        let is_changed = |axis: usize| {
            input.velocity.get(axis).is_some()
                || input.scale.get(axis).is_some_and(|factor| factor != 1.0)
                || input.impulse.get(axis).is_some_and(|change| change != 0.0)
        };
        if !(0..3).any(is_changed) {
            return;
        }
        self.solver.estimate.change(false, |phase| {
            let velocity = std::array::from_fn(|axis| {
                let kept = input.velocity.get(axis).map_or(phase.velocity[axis].clone(), Expr::of);
                kept * input.scale.get(axis).unwrap_or(1.0) + input.impulse.get(axis).unwrap_or(0.0)
            });
            Phase { velocity, ..phase.clone() }
        });
        self.expectations.forget_velocity();
        let gravity = self.solver.world.scenario().table.gravity.values;
        self.crossing.retain(|(edge, _)| match *edge {
            Edge::Target { axis, .. } => !is_changed(axis),
            Edge::Threshold(_) => (0..3).all(|axis| gravity[axis] == 0.0 || !is_changed(axis)),
        });
    }

    /// Only the sign of the speed along gravity is found, and only if it is `needed`.
    fn stance(&self, needed: bool) -> Stance {
        const ZERO: Edge = Edge::Threshold(0.0);
        let (now, down) = (self.solver.estimate.now(), self.solver.world.down());
        let is_ground = |contact: &Arc<Contact<A>>| {
            contact.id != CAP
                && self.has_reached(contact, &now)
                && self.judge.sign(&dot(&contact.normal(&now), &down)).is_lt()
        };
        let is_grounded = self.level().iter().any(is_ground);
        let expected = self.expectations.zeros(GuardId::Edge(ZERO)) > 0 || is_grounded || !needed;
        // A loop that steps over zero and then feels no force stays just past it.
        let stalled = self.solver.mode.sides.iter().find(|(edge, ..)| {
            *edge == ZERO && self.solver.start_of(GuardId::Edge(ZERO)).is_none()
        });
        let fall_speed =
            match (self.judge.sign_of(dot(&down, &now.velocity).ball(), expected), stalled) {
                (Ordering::Equal, Some(&(_, side, _))) => {
                    fall_speed(&[(ZERO, side)], Side::Exactly)
                }
                (sign, _) => f64::from(sign as i8),
            };
        Stance { is_grounded, fall_speed }
    }

    pub(super) fn is_resting_on(&self, contact: &Contact<A>, now: &Phase<A>) -> bool {
        is_among(contact, &self.solver.resting, now, self.judge)
    }

    fn has_reached(&self, contact: &Contact<A>, now: &Phase<A>) -> bool {
        self.arrived.contains(&contact.id) || self.is_resting_on(contact, now)
    }

    /// The contacts that can act, and that the body is neither leaving nor entering.
    fn level(&self) -> Contacts<A> {
        let now = self.solver.estimate.now();
        let mut level = self.live(&now);
        level.retain(|contact| self.departure(contact, &now).is_eq());
        for (stop, _) in &self.hold.stops {
            if level.iter().all(|contact| contact.id != stop.id) {
                level.push(stop.clone());
            }
        }
        level
    }

    fn choose(&self) -> Option<Choice<A>> {
        let (solver, level, now) = (&*self.solver, self.level(), self.solver.estimate.now());
        let situation = Situation {
            world: &solver.world,
            controller: &solver.controller,
            body: &solver.estimate.body,
            errors: solver.estimate.uncertainty.errors(),
            expectations: &self.expectations,
            judge: self.judge,
            hold: &self.hold,
            reached: level
                .iter()
                .filter(|contact| self.has_reached(contact, &now))
                .map(|contact| contact.id)
                .collect(),
            level,
            throat: solver.throat(&now, &self.expectations, self.judge),
            crossing: &self.crossing,
        };
        situation.choose()
    }

    /// Chooses the next mode, and tells how it differs from the last.
    fn settle(&mut self, unpressed: &[ContactId]) -> Progress {
        let Some(Choice { mut mode, resting, starts, passed }) = self.choose() else {
            return Err(self.solver.jam(&self.level()));
        };
        let (world, judge) = (self.solver.world.clone(), self.judge);
        let now = self.solver.estimate.now();
        let has =
            |list: &[Arc<Contact<A>>], contact: &Contact<A>| is_among(contact, list, &now, judge);
        let live = self.live(&now);
        let is_inert =
            |id: &ContactId| passed.contains(id) || live.iter().all(|contact| contact.id != *id);
        let touched = self.touching.iter().map(|contact| contact.id).filter(|&id| id != CAP);
        self.solver.inert = touched.clone().filter(is_inert).collect();
        self.solver.starts = starts;
        for id in touched.map(GuardId::Gap) {
            if self.solver.starts.iter().all(|(known, _)| *known != id) {
                self.solver.starts.push((id, Some(1)));
            }
        }
        mode.swing = Swing::of(&mode, &world, &now);
        // Leaving a standstill, the climb starts from zero whatever the constraints round it to.
        if now.velocity.iter().all(|part| part.is_always(0.0)) {
            self.solver.is_at_standstill = true;
        }
        if mode.has_rows() {
            self.solver.estimate.correct(|phase| mode.confine(&world, phase, judge));
        }

        let old_mode = std::mem::replace(&mut self.solver.mode, mode);
        let before = std::mem::replace(&mut self.solver.resting, resting.clone());
        for (place, contact) in resting.iter().enumerate() {
            if !has(&before, contact) && !has(&resting[..place], contact) {
                self.solver.announce_arrival(contact.id)?;
            }
        }
        for (place, contact) in
            before.iter().enumerate().filter(|(_, it)| it.id != CAP && !unpressed.contains(&it.id))
        {
            if !has(&resting, contact) && !has(&before[..place], contact) {
                self.solver.announce(EventKind::Leave, Some(contact.id.surface))?;
            }
        }
        let grips = |mode: &Mode<A>, contact: &Contact<A>| {
            let support = mode
                .supports
                .iter()
                .find(|it| is_continuation(&it.contact, contact, &now, judge))?;
            (support.contact.surface.friction > 0.0)
                .then_some(matches!(support.friction, Friction::Grip))
        };
        for contact in self
            .solver
            .mode
            .supports
            .iter()
            .map(|support| support.contact.clone())
            .collect::<Contacts<A>>()
        {
            match (grips(&old_mode, &contact), grips(&self.solver.mode, &contact)) {
                (Some(false), Some(true)) => {
                    self.solver.announce(EventKind::Grip, Some(contact.id.surface))?
                }
                (Some(true), Some(false)) => {
                    self.solver.announce(EventKind::Slip, Some(contact.id.surface))?
                }
                _ => {}
            }
        }
        Ok(())
    }
}
