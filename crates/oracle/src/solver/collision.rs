//! Striking the touched surfaces, one after another, until the body is entering none.

use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;

use super::constraint::{Constraint, Constraints};
use super::context::Progress;
use super::guard::GuardId;
use super::impact::{grips, impact};
use super::instant::Instant;
use super::touch::obstruction;
use super::world::{CAP, Contact, Contacts};
use crate::event::EventKind;
use crate::law::Phase;
use crate::margins::{MOST_ROUNDS, NOISE_SHARE, RALLY_BOUNCES};

/// A narrow wedge takes many rounds to turn a body back, but a crush would take them without end.
const ROUNDS_BEFORE_SUSPICION: usize = 4;

impl<A: Kernels> Instant<'_, A> {
    /// The touched features that can act on a body in this phase.
    pub(super) fn live(&self, phase: &Phase<A>) -> Contacts<A> {
        let solver = &*self.solver;
        let pushed = || solver.rough_acceleration(phase);
        let arrived = |id| self.arrived.contains(&id);
        let is_live = |contact: &&Arc<Contact<A>>| {
            solver.world.is_live(contact, &self.touching, phase, &pushed, &arrived, self.judge)
        };
        self.touching.iter().filter(is_live).cloned().collect()
    }

    pub(super) fn departure(&self, contact: &Contact<A>, now: &Phase<A>) -> Ordering {
        let expected =
            self.expectations.zeros(GuardId::Gap(contact.id)) > contact.departure_order();
        let departure = contact.departure(now);
        match self.judge.sign_of(departure.ball(), expected) {
            Ordering::Less if self.is_creeping(&departure) => {
                self.judge.note_tie();
                Ordering::Equal
            }
            sign => sign,
        }
    }

    /// A body that only tends to a surface seems to touch it once its speed has all but died away.
    pub(super) fn is_creeping(&self, departure: &Expr<A>) -> bool {
        let (speed, departure) = (self.solver.estimate.uncertainty.sizes[1], departure.ball());
        self.judge.certain_sign(departure) == Some(Ordering::Less)
            && departure.value.bits() < libm::log2(speed) - NOISE_SHARE * f64::from(A::precision())
    }

    pub(super) fn collide(&mut self) -> Progress {
        for round in 1.. {
            self.apply_hold()?;
            let mut now = self.solver.estimate.now();
            let (live, mut struck) = (self.live(&now), Vec::new());
            if round % ROUNDS_BEFORE_SUSPICION == 0
                && live.iter().any(|it| it.id != CAP && it.surface.velocity != [0.0; 3])
            {
                let lasting =
                    live.iter().filter(|contact| !contact.surface.breaks).cloned().collect();
                if obstruction(&lasting, &now, [true; 3], |_| true, self.judge).is_some() {
                    return Err(self.solver.crush());
                }
            }
            if round % ROUNDS_BEFORE_SUSPICION == 0 && self.is_rattling(&now) {
                return Err(self.solver.refuse(
                    "with a `restitution` of 1, the body bounces without end between two surfaces that it exactly fits between",
                ));
            }
            if round > MOST_ROUNDS && live.iter().any(|contact| !contact.feature.is_flat()) {
                return Err(self
                    .solver
                    .cannot("the body rattles without end in a gap that is as wide as it is"));
            }
            for contact in &live {
                if !self.is_stop(contact, &now) && self.departure(contact, &now).is_lt() {
                    self.strike(contact, &now)?;
                    now = self.solver.estimate.now();
                    struck.push(contact.clone());
                }
            }
            if struck.is_empty() {
                struck = self.brush_breakables(&now)?;
            }
            if struck.is_empty() {
                break;
            }
            for contact in struck.iter().filter(|contact| contact.surface.breaks) {
                self.solver.shatter(contact.id.surface);
                self.touching.retain(|other| other.id.surface != contact.id.surface);
            }
        }
        for (contact, _) in self.hold.stops.clone() {
            if !self.is_resting_on(&contact, &self.solver.estimate.now()) {
                self.solver.resting.push(contact.clone());
                self.solver.announce_arrival(contact.id)?;
            }
        }
        Ok(())
    }

    /// Whether the body goes back and forth between two touched surfaces that face each other, and
    /// that take none of its speed.
    fn is_rattling(&self, now: &Phase<A>) -> bool {
        let is_elastic = |it: &Contact<A>| {
            it.surface.restitution == 1.0 && self.touching.iter().any(|other| other.id == it.id)
        };
        let rally = &self.solver.rally;
        rally.length >= RALLY_BOUNCES
            && rally
                .pair()
                .is_some_and(|[a, b]| is_elastic(a) && is_elastic(b) && a.faces(b, now, self.judge))
    }

    fn is_stop(&self, contact: &Contact<A>, now: &Phase<A>) -> bool {
        self.hold.stop_on(contact, now, self.judge).is_some()
    }

    /// What breaks does so at any touch, though the body may not run into it. Returns a feature of each.
    fn brush_breakables(&mut self, now: &Phase<A>) -> Progress<Contacts<A>> {
        let mut touched = self.touching.clone();
        touched.retain(|it| it.surface.breaks && !self.is_creeping(&it.departure(now)));
        touched.dedup_by_key(|contact| contact.id.surface);
        for contact in &touched {
            self.solver.announce(EventKind::Impact, Some(contact.id.surface))?;
        }
        Ok(touched)
    }

    fn strike(&mut self, contact: &Arc<Contact<A>>, now: &Phase<A>) -> Progress {
        let (world, judge) = (self.solver.world.clone(), self.judge);
        let (normal, surface) = (contact.normal(now), &contact.surface);
        let is_held = !judge.is_negligible(&self.hold.held_part(&normal));
        let is_lively = || {
            let rebound = contact.departure(now) * -surface.restitution;
            judge.sign(&(rebound - world.scenario().rest_speed())).is_ge()
        };
        let bounces = surface.breaks || (!is_held && surface.restitution > 0.0 && is_lively());
        let spare = contact.departure(now) + world.scenario().rest_speed();
        let is_faint = !bounces && judge.sign_of(spare.ball(), true).is_gt();
        self.solver.rally.count(contact, is_faint);
        let mut fellows = if bounces { Vec::new() } else { self.live(now) };
        fellows.retain(|other| {
            other.id != contact.id
                && self.is_resting_on(other, now)
                && !self.is_stop(other, now)
                && self.departure(other, now).is_eq()
        });

        let restitution = if bounces { surface.restitution } else { 0.0 };
        let grips = (bounces || !is_held) && grips(now, contact, restitution, world.roller, judge);
        if bounces || !is_held {
            let held = self.hold.wished;
            self.solver.estimate.change(false, |phase| {
                let mut after = impact(phase, contact, restitution, grips, world.roller);
                for axis in (0..3).filter(|&axis| held[axis].is_some()) {
                    after.velocity[axis] = phase.velocity[axis].clone();
                }
                after
            });
        }
        self.expectations.forget_velocity();
        if grips {
            self.expectations.expect(GuardId::Slip(contact.id), 1);
        }
        if bounces {
            self.solver.foresee_crush(judge)?;
            return self.solver.announce(EventKind::Impact, Some(contact.id.surface));
        }
        self.come_to_rest(contact, fellows, is_held);
        if self.is_resting_on(contact, now) {
            return self.solver.count_change();
        }
        self.solver.resting.push(contact.clone());
        self.solver.announce_arrival(contact.id)
    }

    /// Takes away the speed across a contact. The body also keeps to each of the `fellows` that it was
    /// resting on and would now enter, or leave slower than `rest_speed`: that ends the endless back
    /// and forth in a groove.
    fn come_to_rest(&mut self, contact: &Arc<Contact<A>>, fellows: Contacts<A>, is_held: bool) {
        let (world, judge, hold) = (self.solver.world.clone(), self.judge, &self.hold);
        let keep_to = |members: &Contacts<A>, phase: &Phase<A>| {
            let rows = hold
                .rows(phase)
                .into_iter()
                .chain(members.iter().map(|member| Constraint::normal(member, phase)));
            let rates = Constraints::of(rows, &world, judge).project(&phase.rates(), judge);
            rates.map_or(phase.clone(), |rates| phase.with_rates(rates))
        };
        let mut members = vec![contact.clone()];
        if is_held || contact.surface.friction > 0.0 && !hold.is_idle() {
            self.solver.estimate.change(true, |phase| keep_to(&members, phase));
        }
        for fellow in fellows {
            let lift =
                fellow.departure(&self.solver.estimate.now()) - world.scenario().rest_speed();
            if judge.sign(&lift).is_lt() {
                members.push(fellow);
                self.solver.estimate.change(true, |phase| keep_to(&members, phase));
            }
        }
        for member in members {
            self.expectations.expect(GuardId::Gap(member.id), member.departure_order() + 1);
        }
    }
}
