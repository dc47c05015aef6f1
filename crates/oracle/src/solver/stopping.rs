//! Finding, at an instant, the surfaces that stop the held velocities.

use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{add_scaled, difference};
use truearc_math::kernels::Kernels;

use super::context::Progress;
use super::guard::GuardId;
use super::hold::{Hold, Stop, stop_alike};
use super::instant::Instant;
use super::touch::obstruction;
use super::world::{Contact, Contacts};
use crate::law::Phase;
use crate::margins::MOST_STOPS;

impl<A: Kernels> Instant<'_, A> {
    /// Finds the stops afresh, and gives the held axes their velocity.
    pub(super) fn apply_hold(&mut self) -> Progress {
        self.hold = self.find_hold()?;
        if self.hold.is_idle() {
            return Ok(());
        }
        let (world, judge, hold) = (self.solver.world.clone(), self.judge, &self.hold);
        let now = self.solver.estimate.now();
        let change = difference(&hold.imposed(&now, &world, judge).velocity, &now.velocity);
        if change.iter().any(|part| !part.ball().value.is_zero()) {
            self.solver.estimate.change(false, |phase| hold.imposed(phase, &world, judge));
        }
        if !judge.is_negligible(&change) {
            self.expectations.forget_velocity();
        }
        for contact in &self.touching {
            if hold.stop_on(contact, &now, judge).is_some() {
                self.expectations.expect(GuardId::Gap(contact.id), contact.departure_order() + 1);
            }
        }
        Ok(())
    }

    /// Adds one obstruction after another. One that makes the others needless replaces them.
    fn find_hold(&self) -> Progress<Hold<A>> {
        let (world, judge) = (&self.solver.world, self.judge);
        let mut hold = Hold::unstopped(self.solver.controller.held);
        if hold.is_idle() {
            return Ok(hold);
        }
        let now = self.solver.estimate.now();
        hold.stops = self.lasting_stops(&hold.imposed(&now, world, judge));
        for _ in 0..MOST_STOPS {
            let phase = hold.imposed(&now, world, judge);
            let is_stop = |contact: &Contact<A>| hold.stop_on(contact, &now, judge).is_some();
            let enters = |it: &Contact<A>| !is_stop(it) && self.departure(it, &phase).is_lt();
            let free = hold.wished.map(|held| held.is_none());
            let Some(contacts) = obstruction(&self.in_the_way(&phase), &phase, free, enters, judge)
            else {
                return Ok(hold);
            };
            if obstruction(&contacts, &phase, [true; 3], |_| true, judge).is_some() {
                break;
            }
            let stop = if contacts.len() == 1 { Stop::Lone } else { Stop::Wedge };
            let found = contacts.iter().map(|contact| (contact.clone(), stop));
            let is_found =
                |old: &Contact<A>| contacts.iter().any(|it| stop_alike(old, it, &now, judge));
            hold.stops.retain(|(old, _)| !is_found(old));
            hold.stops.extend(found.clone());
            if hold.stops.len() > contacts.len() {
                let weights = hold.weights(&hold.imposed(&now, world, judge));
                if weights.is_none_or(|weights| weights.iter().any(|it| judge.sign(it).is_lt())) {
                    hold.stops = found.collect();
                }
            }
        }
        Err(self.solver.crush())
    }

    /// The lone stops of the last mode, or their continuations, that the `wished` body still enters.
    fn lasting_stops(&self, wished: &Phase<A>) -> Vec<(Arc<Contact<A>>, Stop)> {
        let (judge, hold) = (self.judge, Hold::unstopped(self.solver.controller.held));
        let lone = self.solver.mode.hold.stops.iter().filter(|(_, stop)| *stop == Stop::Lone);
        let continuation = |(old, _): &(Arc<Contact<A>>, Stop)| {
            let mut ahead = self.in_the_way(wished).into_iter();
            let contact = ahead.find(|it| stop_alike(old, it, wished, judge))?;
            let is_pressed = !judge.is_negligible(&hold.held_part(&contact.normal(wished)))
                && self.departure(&contact, wished).is_lt();
            is_pressed.then_some((contact, Stop::Lone))
        };
        lone.filter_map(continuation).collect()
    }

    /// The touched features that will still be there a moment later.
    fn in_the_way(&self, phase: &Phase<A>) -> Contacts<A> {
        let is_passed = |contact: &Contact<A>| {
            let position =
                add_scaled(&phase.position, &Expr::of(1.0), &contact.relative_velocity(phase));
            let later = Phase { position, ..phase.clone() };
            contact.region(phase).zip(contact.region(&later)).any(|(height, later)| {
                self.judge.is_negligible(&[height])
                    && self.judge.certain_sign(later.ball()) == Some(Ordering::Less)
            })
        };
        let mut contacts = self.live(phase);
        contacts.retain(|contact| !contact.surface.breaks && !is_passed(contact));
        contacts
    }
}
