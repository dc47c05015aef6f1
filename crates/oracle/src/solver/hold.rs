//! Velocities that buttons hold, and the surfaces that stop them.
//!
//! A surface *stops* a held velocity if no velocity on the free axes would keep the body out of it.
//! The held axes then give way as little as they must: their shortfall, v - wished, is a sum of the
//! stops' pushes, each with a weight of 0 or more. A stop lasts while its weight does, even if the
//! surface curves away, so a ball that rises along a step follows its corner round.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, add_scaled, cross, difference, dot};
use truearc_math::kernels::Kernels;

use super::constraint::{Constraint, Constraints, Role, solve};
use super::world::{Contact, World};
use crate::judge::Judge;
use crate::law::Phase;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// It stops the body by itself, and pushes along the held axes only.
    Lone,
    /// It is one side of a wedge, whose pushes cancel on the free axes.
    Wedge,
}

#[derive(Clone, Debug)]
pub(super) struct Hold<A> {
    pub(super) wished: [Option<f64>; 3],
    pub(super) stops: Vec<(Arc<Contact<A>>, Stop)>,
}

/// Whether two features would stop the body alike: they face the same way, and advance as fast.
pub(super) fn stop_alike<A: Kernels>(
    a: &Contact<A>,
    b: &Contact<A>,
    phase: &Phase<A>,
    judge: &Judge,
) -> bool {
    let (normal, [own, other]) =
        (a.normal(phase), [a, b].map(|it| vector::of(it.surface.velocity)));
    judge.is_negligible(&difference(&normal, &b.normal(phase)))
        && judge.is_negligible(&[dot(&normal, &difference(&own, &other))])
}

impl<A: Kernels> Hold<A> {
    pub(super) fn unstopped(wished: [Option<f64>; 3]) -> Self {
        Self { wished, stops: Vec::new() }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.wished == [None; 3]
    }

    /// How a feature stops the body, if it or one like it does.
    pub(super) fn stop_on(
        &self,
        contact: &Contact<A>,
        phase: &Phase<A>,
        judge: &Judge,
    ) -> Option<Stop> {
        let mut stops = self.stops.iter();
        stops.find(|(known, _)| stop_alike(known, contact, phase, judge)).map(|(_, it)| *it)
    }

    /// A vector's part on the held axes.
    pub(super) fn held_part(&self, vector: &Vec3<A>) -> Vec3<A> {
        from_fn(|axis| self.wished[axis].map_or(Expr::of(0.0), |_| vector[axis].clone()))
    }

    fn wished_velocity(&self) -> Vec3<A> {
        vector::of(self.wished.map(|held| held.unwrap_or(0.0)))
    }

    fn shortfall(&self, phase: &Phase<A>) -> Vec3<A> {
        difference(&self.held_part(&phase.velocity), &self.wished_velocity())
    }

    /// The way that a stop pushes, from its normal; or the same for their rates of change.
    fn push(&self, stop: Stop, normal: Vec3<A>) -> Vec3<A> {
        if stop == Stop::Lone { self.held_part(&normal) } else { normal }
    }

    /// The weight of each stop's push, unless the pushes depend on each other.
    pub(super) fn weights(&self, phase: &Phase<A>) -> Option<Vec<Expr<A>>> {
        let pushes: Vec<Vec3<A>> =
            self.stops.iter().map(|(it, stop)| self.push(*stop, it.normal(phase))).collect();
        let equation = |push: &Vec3<A>| {
            let products = pushes.iter().map(|other| dot(push, other));
            products.chain([dot(push, &self.shortfall(phase))]).collect()
        };
        solve(pushes.iter().map(equation).collect(), &Judge::new::<A>(0))
    }

    /// The row that keeps the body on a stop.
    pub(super) fn stop_row(
        &self,
        contact: &Contact<A>,
        stop: Stop,
        phase: &Phase<A>,
    ) -> Constraint<A> {
        let mut row = Constraint::normal(contact, phase);
        row.response[..3].clone_from_slice(&self.push(stop, contact.normal(phase)));
        row
    }

    /// The rows that keep the wished velocity along whatever is square to every push.
    pub(super) fn wish_rows(&self, phase: &Phase<A>) -> Vec<Constraint<A>> {
        let push_and_rate = |(contact, stop): &(Arc<Contact<A>>, Stop)| {
            let turning = contact.feature.turning(&contact.relative_velocity(phase));
            [contact.normal(phase), turning].map(|it| self.push(*stop, it))
        };
        let square_to = |[a, a_rate]: [Vec3<A>; 2], [b, b_rate]: [Vec3<A>; 2]| {
            let way = self.held_part(&cross(&a, &b));
            let speed = dot(&way, &self.wished_velocity());
            let row = Constraint::speed(Role::Held, way, speed);
            let Some((curved, _)) = self.stops.iter().find(|(it, _)| !it.feature.is_flat()) else {
                return row;
            };
            let rate = add_scaled(&cross(&a_rate, &b), &Expr::of(1.0), &cross(&a, &b_rate));
            row.turning(dot(&rate, &self.shortfall(phase)), curved.surface.velocity)
        };
        let held = (0..3).filter_map(|axis| Some((axis, self.wished[axis]?)));
        match &self.stops[..] {
            [] => held
                .map(|(axis, it)| Constraint::speed(Role::Held, vector::unit(axis), Expr::of(it)))
                .collect(),
            _ if held.count() == 1 => Vec::new(),
            [only] => (0..3)
                .map(|axis| [vector::unit(axis), vector::of([0.0; 3])])
                .map(|axis| square_to(axis, push_and_rate(only)))
                .collect(),
            [first, second] => vec![square_to(push_and_rate(first), push_and_rate(second))],
            _ => Vec::new(),
        }
    }

    pub(super) fn rows(&self, phase: &Phase<A>) -> Vec<Constraint<A>> {
        let stops = self.stops.iter().map(|(contact, stop)| self.stop_row(contact, *stop, phase));
        stops.chain(self.wish_rows(phase)).collect()
    }

    /// The body with the velocity that the buttons and the stops give it.
    pub(super) fn imposed(&self, phase: &Phase<A>, world: &World<A>, judge: &Judge) -> Phase<A> {
        let velocity =
            from_fn(|axis| self.wished[axis].map_or(phase.velocity[axis].clone(), Expr::of));
        let wished = Phase { velocity, ..phase.clone() };
        if self.stops.is_empty() {
            return wished;
        }
        let rates = Constraints::of(self.rows(phase), world, judge).impose(&wished.rates(), judge);
        rates.map_or(wished.clone(), |rates| wished.with_rates(rates))
    }
}
