//! Every force on a free body, and the flight that it gives where that has a fast path.

use std::array::from_fn;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, constants, cross, difference};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_model::rule::Rate;
use truearc_model::scenario::{Axis, Law};

use super::body::{Accelerations, Body, Phase};
use super::flight::{Flight, Forces};
use super::motion::Motion;
use super::oscillator::Oscillator;
use super::parabola::Parabola;
use super::{fading, launch, quadratic};
use crate::scenario::Scenario;

/// The forces that no button changes, in the arithmetic `A`.
#[derive(Clone, Debug)]
pub(crate) struct Medium<A> {
    /// `linear` if the drag is nothing else. A brake is part of the [`Load`].
    law: Law,
    rates: [Ball<A>; 3],
    coefficient: f64,
    pub(crate) wind: [f64; 3],
    launch_velocity: [f64; 3],
    pub(crate) stiffness: [f64; 3],
    pub(crate) anchor_velocity: [f64; 3],
    lift: f64,
    pub(crate) angular_drag: f64,
    /// What linear drag and the spring add to every load.
    pub(crate) base: Load<A>,
}

/// The acceleration `force - rate v`, on each axis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Load<A> {
    pub(crate) force: [Ball<A>; 3],
    pub(crate) rate: [Ball<A>; 3],
}

impl<A: Kernels> Load<A> {
    #[inline(always)]
    pub(crate) fn push(&mut self, axis: usize, force: &Ball<A>) {
        self.force[axis] = self.force[axis].sum(force);
    }

    /// Adds `rate (target - v)`.
    #[inline(always)]
    pub(crate) fn relax(&mut self, axis: usize, rate: &Ball<A>, target: f64) {
        self.rate[axis] = self.rate[axis].sum(rate);
        self.push(axis, &rate.product(&Ball::exact(target)));
    }
}

#[inline(always)]
pub(crate) fn decay_rate<A: Kernels>(rate: Rate) -> Ball<A> {
    match rate {
        Rate::Direct { value, times: 1.0 } => Ball::exact(value),
        Rate::Direct { value, times } => Ball::exact(value).product(&Ball::exact(times)),
        Rate::Kept { share: 1.0, .. } | Rate::Lost { share: 0.0, .. } => Ball::exact(0.0),
        Rate::Kept { share, times } => Ball::inexact(A::ln(share, false) * -times, 4.0),
        Rate::Lost { share, times } => Ball::inexact(A::ln(-share, true) * -times, 4.0),
    }
}

impl<A: Kernels> Medium<A> {
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let (drag, wind) = (&scenario.resistance, scenario.wind_vector());
        let first = decay_rate(drag.rates[0]);
        let rates = drag
            .rates
            .map(|rate| if rate == drag.rates[0] { first.clone() } else { decay_rate(rate) });
        let law = match drag.law {
            Law::Quadratic if drag.coefficient > 0.0 => Law::Quadratic,
            Law::Fading | Law::Launch => drag.law,
            _ => Law::Linear,
        };
        let zeros = || from_fn(|_| Ball::exact(0.0));
        let mut base = Load { force: zeros(), rate: zeros() };
        let (mut stiffness, mut anchor_velocity) = ([0.0; 3], [0.0; 3]);
        for axis in 0..scenario.dimensions() {
            if law == Law::Linear {
                base.relax(axis, &rates[axis], wind[axis]);
            }
            if let Some(spring) = &scenario.table.spring {
                (stiffness[axis], anchor_velocity[axis]) =
                    (spring.stiffness(Axis::ALL[axis]), spring.velocity()[axis]);
                base.relax(
                    axis,
                    &Ball::exact(spring.damping(Axis::ALL[axis])),
                    anchor_velocity[axis],
                );
                base.push(
                    axis,
                    &Ball::exact(stiffness[axis]).product(&Ball::exact(spring.anchor()[axis])),
                );
            }
        }
        Self {
            law,
            rates,
            coefficient: drag.coefficient,
            wind,
            launch_velocity: scenario.table.velocity.values,
            stiffness,
            anchor_velocity,
            lift: scenario.lift(),
            angular_drag: scenario.angular_drag(),
            base,
        }
    }

    /// The equations of motion of a body that touches nothing.
    pub(crate) fn accelerations(&self, phase: &Phase<A>, load: &Load<A>) -> Accelerations<A> {
        let airspeed = difference(&phase.velocity, &vector::of(self.wind));
        let speed = self.airspeed(phase);
        let lift = cross(&vector::scaled(&phase.spin, &Expr::of(self.lift)), &airspeed);
        let linear = |axis: usize| {
            let (rate, stiffness) = (Expr::from(&self.rates[axis]), self.stiffness[axis]);
            let faded = || (-&rate * &phase.time).exp() * &rate;
            let drag = match (self.law, &speed) {
                _ if airspeed[axis].is_always(0.0) && self.law != Law::Launch => Expr::of(0.0),
                (_, Some(speed)) => (speed * self.coefficient + &rate) * &airspeed[axis],
                (Law::Fading, _) => faded() * &airspeed[axis],
                (Law::Launch, _) => faded() * self.launch_velocity[axis],
                _ => Expr::of(0.0),
            };
            let stretch = &phase.position[axis] * stiffness
                - &phase.time * (Expr::of(stiffness) * self.anchor_velocity[axis]);
            Expr::from(&load.force[axis])
                - &phase.velocity[axis] * Expr::from(&load.rate[axis])
                - stretch
                - drag
                + &lift[axis]
        };
        from_fn(
            |index| {
                if index < 3 { linear(index) } else { &phase.spin[index - 3] * -self.angular_drag }
            },
        )
    }

    /// The speed through the air, if the drag depends on it. The drag has a corner where it is zero.
    pub(crate) fn airspeed(&self, phase: &Phase<A>) -> Option<Expr<A>> {
        let speed = || Expr::norm(&difference(&phase.velocity, &vector::of(self.wind)));
        (self.law == Law::Quadratic).then(speed)
    }

    /// Whether the drag's rate is steady.
    pub(crate) fn is_linear(&self) -> bool {
        self.law == Law::Linear
    }

    /// Whether [`Medium::flight`] solves this load.
    pub(crate) fn has_fast_path(&self, load: &Load<A>) -> bool {
        let has_only_drag =
            || self.stiffness == [0.0; 3] && load.rate.iter().all(|rate| rate.is_exactly(0.0));
        self.lift == 0.0 && (self.is_linear() || has_only_drag())
    }

    /// Whether the forces of this load are all along gravity, the velocity or the way to one point.
    /// A body that starts from rest then keeps to a line.
    pub(crate) fn is_central(&self, load: &Load<A>, dimensions: usize) -> bool {
        let is_alike = |axis: usize| {
            self.stiffness[axis] == self.stiffness[0]
                && load.rate[axis] == load.rate[0]
                && self.rates[axis] == self.rates[0]
        };
        (1..dimensions).all(is_alike)
            && self.lift == 0.0
            && self.law != Law::Launch
            && [self.wind, self.anchor_velocity] == [[0.0; 3]; 2]
    }

    /// Whether this load is a steady force and nothing else.
    pub(crate) fn is_uniform(&self, load: &Load<A>) -> bool {
        self.is_linear()
            && self.lift == 0.0
            && self.stiffness == [0.0; 3]
            && load.rate.iter().all(|rate| rate.is_exactly(0.0))
    }

    /// Whether two axes feel the same drag and no spring, so that a slope may mix them.
    pub(crate) fn is_isotropic(&self, load: &Load<A>, [a, b]: [usize; 2]) -> bool {
        let has_no_spring = self.stiffness[a] == 0.0 && self.stiffness[b] == 0.0;
        has_no_spring
            && load.rate[a].value == load.rate[b].value
            && self.rates[a].value == self.rates[b].value
    }

    /// The forces on a body that touches nothing.
    pub(crate) fn unconstrained(&self, load: &Load<A>) -> Forces<A> {
        Forces::new(&constants(&load.force), &load.rate, &vector::of(self.wind), [false; 3])
    }

    /// The motion from `body` on, for as long as the forces last, as far as it has closed forms.
    pub(crate) fn flight(&self, body: &Body<A>, forces: &Forces<A>) -> Flight<A> {
        let rates = || self.rates.each_ref().map(|rate| rate.value.clone());
        match self.law {
            Law::Fading => fading::flight(&rates(), self.wind, body, forces),
            Law::Quadratic => {
                quadratic::flight(&self.rates[0].value, self.coefficient, self.wind, body, forces)
            }
            _ => Flight::endless(from_fn(|axis| self.motion(axis, body, forces)), forces),
        }
    }

    fn motion(&self, axis: usize, body: &Body<A>, forces: &Forces<A>) -> Motion<A> {
        let (free, rate) = (forces.parabola(axis, body), &forces.rate[axis]);
        let (stiffness, anchor_velocity) = (self.stiffness[axis], self.anchor_velocity[axis]);
        if forces.fixed[axis] {
            return Motion::Parabola(free);
        }
        if self.law == Law::Launch {
            return launch::motion(
                free,
                self.launch_velocity[axis],
                &self.rates[axis].value,
                &body.time,
            );
        }
        if stiffness == 0.0 {
            return Motion::damped(free, rate);
        }
        let is_balanced =
            || free.position.0.is_f64() && free.acceleration == &free.position * stiffness;
        if anchor_velocity == 0.0 && free.velocity.is_zero() && is_balanced() {
            return Motion::Parabola(Parabola { acceleration: Real::zero(), ..free });
        }
        let anchor_travel = &body.time * anchor_velocity;
        Motion::Oscillator(Box::new(Oscillator {
            offset: free.position - &anchor_travel,
            slip: free.velocity - anchor_velocity,
            force: free.acceleration - rate * anchor_velocity,
            damping: rate.clone(),
            stiffness,
            anchor_velocity,
            anchor_travel,
        }))
    }

    /// The spin about each axis under a steady torque. A `fixed` one does not change.
    pub(crate) fn spin(&self, body: &Body<A>, torque: &Vec3<A>, fixed: bool) -> [Motion<A>; 3] {
        from_fn(|axis| {
            let acceleration = torque[axis].ball().value.clone();
            let free = Parabola {
                position: Real::zero(),
                velocity: body.spin[axis].clone(),
                acceleration,
            };
            Motion::damped(free, &Real::of(if fixed { 0.0 } else { self.angular_drag }))
        })
    }
}
