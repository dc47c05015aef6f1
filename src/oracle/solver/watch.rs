//! Finding events within a flight. Each is the first zero of a polynomial on some span.

use super::Solver;
use super::constraint::{Constraint, Member, Set};
use crate::law::{Body, Flight, Linear, Motion, Span};
use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::oracle::EventKind;
use crate::special::{Kernels, Polynomial};

/// What ends a flight early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trigger {
    /// The body reaches a wall, or the cap.
    Contact(usize),
    /// An active constraint would have to pull.
    Release(usize),
    /// A braked axis reaches zero.
    Stop(usize),
}

/// A quantity that must stay positive, and how far below zero rounding alone could take it.
struct Watched<A> {
    value: Polynomial<A>,
    noise: Polynomial<A>,
}

impl<A: Kernels> Watched<A> {
    /// `weights` · `components`, with `start` in place of its constant term.
    fn along(
        weights: &Triple<A>,
        components: &[Polynomial<A>; 3],
        start: Real<A>,
        slack: Real<A>,
    ) -> Self {
        let (mut value, mut noise) =
            (Polynomial(vec![Real::zero()]), Polynomial(vec![Real::zero()]));
        for (weight, component) in
            weights.iter().zip(components).filter(|(weight, _)| !weight.is_zero())
        {
            value.accumulate(weight, &component.0);
            let leading: Vec<Real<A>> = component.0.iter().take(3).map(Real::abs).collect();
            noise.accumulate(&weight.abs().shifted(10 - A::precision()), &leading);
        }
        (value.0[0], noise.0[0]) = (start, slack.max(noise.coefficient(0)));
        Self { value, noise }
    }

    /// Allows for a rounding error in the derivative of this `order`. On leaving a wall from rest
    /// such errors are all that there is, and must not be read as motion.
    fn with_slack(mut self, slack: Real<A>, order: usize, span: &Span<A>) -> Self {
        let mut terms = vec![Real::zero(); order];
        terms.push(slack.shifted(order as i32 * span.exponent));
        self.noise.accumulate(&Real::of(1.0), &terms);
        self
    }

    fn descent(&self, span: &Span<A>, guesses: &[Real<A>]) -> Option<Real<A>> {
        self.value.first_descent(&self.noise, &Real::zero(), &span.end, guesses)
    }
}

fn constants<A: Kernels>(polynomials: &[Polynomial<A>; 3]) -> Triple<A> {
    polynomials.each_ref().map(|polynomial| polynomial.coefficient(0))
}

impl<A: Kernels> Solver<'_, A> {
    /// The first trigger within `length` of the flight's start, and its time from that start.
    pub(super) fn first_trigger(
        &self,
        flight: &Flight<A>,
        length: &Real<A>,
    ) -> Option<(Real<A>, Trigger)> {
        let waiting = || (0..self.constraints.len()).filter(|&index| !self.resting.contains(index));
        if waiting().next().is_none()
            && self.braking == [false; 3]
            && (self.active.members.is_empty() || flight.pulls.is_empty())
        {
            return None;
        }
        flight.spans(length).find_map(|span| {
            let contacts = waiting().filter_map(|index| {
                Some((self.contact(index, flight, &span)?, Trigger::Contact(index)))
            });
            let releases = self.active.members.iter().filter_map(|member| {
                Some((self.release(member, flight, &span)?, Trigger::Release(member.index)))
            });
            let stops =
                (0..3).filter_map(|axis| Some((self.stop(axis, &span)?, Trigger::Stop(axis))));
            let (x, trigger) = contacts
                .chain(releases)
                .chain(stops)
                .reduce(|first, other| if other.0 < first.0 { other } else { first })?;
            Some((span.time(&x), trigger))
        })
    }

    fn contact(&self, index: usize, flight: &Flight<A>, span: &Span<A>) -> Option<Real<A>> {
        let constraint = &self.constraints[index];
        let normal = &constraint.normal;
        let Some(gap) = constraint.gap(&constants(&span.position)) else {
            let margin = constraint.departure(&constants(&span.velocity));
            return Watched::along(
                normal,
                &span.velocity,
                margin,
                self.uncertainty.velocity_slack(normal),
            )
            .descent(span, &[]);
        };
        // Leaving a wall, the gap is exactly zero. That keeps the last, tiny bounces accurate.
        let is_leaving = span.start.is_zero() && self.touching.contains(index);
        let gap = if is_leaving { Real::zero() } else { gap };
        let mut watched =
            Watched::along(normal, &span.position, gap, self.uncertainty.position_slack(normal));
        if is_leaving && self.is_level_with(index) {
            watched = watched
                .with_slack(self.uncertainty.velocity_slack(normal), 1, span)
                .with_slack(self.force_slack(normal), 2, span);
        }
        let guesses =
            self.gap_as_linear(constraint, flight).into_iter().flat_map(|gap| gap.zero_guesses());
        let guesses: Vec<Real<A>> =
            guesses.map(|time| (-&span.start + time).shifted(-span.exponent)).collect();
        watched.descent(span, &guesses)
    }

    /// The distance to a wall, if it follows the `linear` law itself: when every axis that the
    /// normal involves does, at one rate.
    fn gap_as_linear(&self, constraint: &Constraint<A>, flight: &Flight<A>) -> Option<Linear<A>> {
        let (mut push, mut rate) = (Real::zero(), None);
        for axis in (0..3).filter(|&axis| constraint.involves(axis)) {
            let Motion::Linear(linear) = &flight.axes[axis] else { return None };
            if *rate.get_or_insert(&linear.rate) != &linear.rate {
                return None;
            }
            push = push + &constraint.normal[axis] * &linear.push;
        }
        let (position, velocity) =
            (constraint.gap(&self.body.position)?, constraint.departure(&self.body.velocity));
        Some(Linear { position, velocity, push, rate: rate?.clone() })
    }

    // A constraint with dual d pushes with -d · (a - λ (v - w)). Since d · v is constant while it
    // holds, the push changes only if the drag's rate λ does.
    fn release(&self, member: &Member<A>, flight: &Flight<A>, span: &Span<A>) -> Option<Real<A>> {
        let involves = |axis: usize| !member.dual[axis].is_zero();
        if (0..3).any(|axis| involves(axis) && self.held[axis].is_some()) {
            return None;
        }
        let (_, exponent, pull) =
            flight.pulls.iter().find(|(axis, ..)| axis.is_none_or(involves))?;
        let airspeed = triple::difference(&self.body.velocity, &triple::of(self.medium.wind));
        let mut push = Polynomial(vec![-triple::dot(&member.dual, &self.applied)]);
        push.accumulate(
            &triple::dot(&member.dual, &airspeed),
            &pull.stretched(span.exponent - exponent).0,
        );
        Watched { value: push, noise: Polynomial(vec![self.force_slack(&member.dual)]) }
            .descent(span, &[])
    }

    fn stop(&self, axis: usize, span: &Span<A>) -> Option<Real<A>> {
        if !self.braking[axis] {
            return None;
        }
        let velocity = &self.body.velocity[axis];
        let heading = std::array::from_fn(|i| {
            Real::of(if i != axis {
                0.0
            } else if *velocity > 0.0 {
                1.0
            } else {
                -1.0
            })
        });
        Watched::along(&heading, &span.velocity, velocity.abs(), Real::zero()).descent(span, &[])
    }

    fn up(&self) -> Triple<A> {
        triple::polar(&triple::of(self.scenario.table.gravity.values.map(|component| -component))).1
    }

    /// The velocity against gravity, if apexes are wanted.
    pub(super) fn climb(&self, velocity: &Triple<A>) -> Option<Real<A>> {
        self.rising.map(|_| triple::dot(&self.up(), velocity))
    }

    /// A climb that a bounce or a button ends is no apex.
    pub(super) fn forget_climb_unless(&mut self, before: &Option<Real<A>>) {
        if let (Some(before), Some(now)) = (before, self.climb(&self.body.velocity))
            && (now - before).abs() > self.uncertainty.velocity_slack(&self.up())
        {
            self.rising = Some(false);
        }
    }

    /// Records the apexes within `length` of the flight's start.
    pub(super) fn find_apexes(&mut self, flight: &Flight<A>, length: &Real<A>) {
        let Some(mut rising) = self.rising else { return };
        let up = self.up();
        for span in flight.spans(length) {
            let start = triple::dot(&up, &constants(&span.velocity));
            // The slack is for noise that turning has mixed in, which a level axis does not have.
            let slack = if self.uncertainty.is_tracked() {
                self.uncertainty.velocity_slack(&up)
            } else {
                Real::zero()
            };
            let mut watched = Watched::along(&up, &span.velocity, start, slack);
            if span.start.is_zero() && self.touching != Set::EMPTY {
                watched = watched.with_slack(self.force_slack(&up), 1, &span);
            }
            let Watched { value: climb, noise } = watched;
            let (fall, mut from) = (climb.negated(), Real::zero());
            // A steady climb of zero has ended without an apex.
            let is_level = span.start.is_zero()
                && climb.0[0].is_zero()
                && climb.0.iter().all(|term| term.abs() <= noise.0[0]);
            rising = !is_level && (rising || climb.0[0] > noise.0[0]);
            while let Some(x) =
                if rising { &climb } else { &fall }.first_descent(&noise, &from, &span.end, &[])
            {
                if rising {
                    let (position, velocity) = flight.at(&span.time(&x));
                    self.record_apex(Body {
                        time: &self.body.time + span.time(&x),
                        position,
                        velocity,
                    });
                }
                (rising, from) = (!rising, x);
            }
        }
        self.rising = Some(rising);
    }

    /// An apex at the very last instant has no fall after it to show it.
    pub(super) fn find_final_apex(&mut self) {
        if self.rising != Some(true) {
            return;
        }
        let up = self.up();
        let acceleration = self.active.along_free_directions(&self.free_acceleration(&self.body));
        if triple::dot(&up, &self.body.velocity) <= self.uncertainty.velocity_slack(&up)
            && triple::dot(&up, &acceleration) < -self.force_slack(&up)
        {
            self.record_apex(self.body.clone());
        }
    }

    fn record_apex(&mut self, mut body: Body<A>) {
        let up = self.up();
        body.velocity = triple::add_scaled(&body.velocity, &-triple::dot(&up, &body.velocity), &up);
        // Square to an axis the zero is exact, whatever rounding went into the velocity.
        if let Some(axis) = crate::vector::only_axis(self.scenario.table.gravity.values) {
            body.velocity[axis] = Real::zero();
        }
        self.record(EventKind::Apex, None, body);
    }
}
