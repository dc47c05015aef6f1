//! `quadratic`: v' = a - λ (v - w), with λ = k + c |v - w|.
//!
//! Split the airspeed into y along a and a part P across it. Only y is pushed, so the part across
//! keeps its direction and shrinks by one factor E:
//!
//! y' = |a| - λ y,  E' = -λ E,  λ = k + c s,  s² = y² + P² E² + W²,
//!
//! where W is the steady airspeed in directions that the body cannot move in. These are solved by
//! Taylor series, one panel at a time. Working with E keeps a decaying component accurate relative
//! to itself, however small it gets. Once λ stops changing, the law is `linear`.

use super::{Body, Flight, Forces, Medium, Motion, Panel, Parabola, linear, panel};
use crate::num::cpu::fastest;
use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::special::{Convolve, Kernels, Polynomial};

/// The equations' constants and starting values.
struct Split<A> {
    rate: Real<A>,
    coefficient: f64,
    /// |a|
    push: Real<A>,
    down: Triple<A>,
    y: Real<A>,
    across: Triple<A>,
    across_squared: Real<A>,
    /// W²
    steady_squared: Real<A>,
    speed: Real<A>,
    /// λ
    pull: Real<A>,
}

/// Taylor coefficients, with time in units of a power of two.
struct Series<A> {
    y: Vec<Real<A>>,
    shrink: Vec<Real<A>>,
    speed: Vec<Real<A>>,
    pull: Vec<Real<A>>,
}

/// How the speed is expanded. On a straight line it is |y| or |P| E, which needs no square root,
/// and has a corner in place of the root's branch points.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Curved,
    Rising,
    Falling,
    Coasting,
}

impl<A: Kernels> Split<A> {
    #[inline(always)]
    fn new(medium: &Medium<A>, body: &Body<A>, forces: &Forces<A>) -> Self {
        let airspeed = triple::difference(&body.velocity, &forces.wind);
        let steady = triple::difference(&forces.wind, &triple::of(medium.wind));
        let (push, down) = triple::polar(&forces.acceleration);
        let y = triple::dot(&airspeed, &down);
        let across = triple::add_scaled(&airspeed, &-&y, &down);
        let (across_squared, steady_squared) =
            (triple::dot(&across, &across), triple::dot(&steady, &steady));
        let speed = (&y * &y + &across_squared + &steady_squared).sqrt();
        let (rate, coefficient) = (medium.rates[0].clone(), medium.coefficient);
        let pull = &rate + &speed * coefficient;
        Self {
            rate,
            coefficient,
            push,
            down,
            y,
            across,
            across_squared,
            steady_squared,
            speed,
            pull,
        }
    }

    /// Whether λ has reached its final value: y is terminal, and what is left of P adds nothing.
    #[inline(always)]
    fn has_settled(&self) -> bool {
        (&self.push - &self.pull * &self.y).vanishes_beside(&self.push, -7)
            && (&self.across_squared * self.coefficient)
                .vanishes_beside(&(&self.pull * &self.speed), 2)
    }

    // An airspeed x adds about c x² / |a| to the drag's whole effect while gravity sweeps y past it.
    #[inline(always)]
    fn shape(&self) -> Shape {
        let is_negligible =
            |squared: &Real<A>| (squared * self.coefficient).vanishes_beside(&self.push, 10);
        match () {
            _ if !self.steady_squared.is_zero() => Shape::Curved,
            _ if self.push.is_zero() => Shape::Coasting,
            _ if !is_negligible(&self.across_squared) => Shape::Curved,
            _ if self.y < 0.0 && !is_negligible(&(&self.y * &self.y)) => Shape::Rising,
            _ => Shape::Falling,
        }
    }

    /// log2 of a time within which the series surely converge well.
    #[inline(always)]
    fn horizon(&self, shape: Shape) -> f64 {
        // From rest, the speed that matters is the terminal one, and the rate is sqrt(c |a|).
        let relaxation = -self.pull.bits().max((&self.push * self.coefficient).bits() / 2.0);
        match shape {
            // The square root branches where the airspeed, continued to complex times, is zero.
            Shape::Curved => {
                relaxation.min(self.speed.bits() - (&self.push - &self.pull * &self.y).bits() - 1.0)
            }
            _ => relaxation,
        }
    }

    #[inline(always)]
    fn expand(&self, shape: Shape, exponent: i32) -> Series<A> {
        let speed = match shape {
            Shape::Rising => -&self.y,
            Shape::Falling => self.y.clone(),
            _ => self.speed.clone(),
        };
        let mut series = Series {
            y: panel::starting_with(self.y.clone()),
            shrink: panel::starting_with(Real::of(1.0)),
            pull: panel::starting_with(&self.rate + &speed * self.coefficient),
            speed: panel::starting_with(speed),
        };
        let (order, constants) =
            (panel::order::<A>(), [self.push.clone(), self.across_squared.clone()]);
        series.extend(order.min(A::ROUGH_FROM - 1), shape, exponent, self.coefficient, &constants);
        if order >= A::ROUGH_FROM {
            let Series { y, shrink, speed, pull } = &mut series;
            let mut rough = Series {
                y: panel::roughened(y),
                shrink: panel::roughened(shrink),
                speed: panel::roughened(speed),
                pull: panel::roughened(pull),
            };
            rough.extend(
                order,
                shape,
                exponent,
                self.coefficient,
                &constants.map(|it| it.through_f64()),
            );
            panel::complete(y, &rough.y);
            panel::complete(shrink, &rough.shrink);
            panel::complete(pull, &rough.pull);
        }
        series
    }
}

impl<A: Convolve> Series<A> {
    /// Matches powers of the time in the equations, one order after another, up to `order`.
    #[inline(always)]
    fn extend(
        &mut self,
        order: usize,
        shape: Shape,
        exponent: i32,
        coefficient: f64,
        [push, across_squared]: &[Real<A>; 2],
    ) {
        let Self { y, shrink, speed, pull } = self;
        let half_inverse =
            if shape == Shape::Curved { Real::of(0.5) / &speed[0] } else { Real::zero() };
        for n in y.len()..=order {
            let step = Real::<A>::power_of_two(exponent) / -(n as f64);
            let drag = A::convolve(pull, y);
            y.push(if n == 1 { drag - push } else { drag } * &step);
            shrink.push(A::convolve(pull, shrink) * &step);
            speed.push(match shape {
                Shape::Rising => -&y[n],
                Shape::Falling => y[n].clone(),
                Shape::Coasting => &speed[0] * &shrink[n],
                // The order n of s² is 2 s[0] s[n], plus products of the terms between.
                Shape::Curved => {
                    let known = A::convolve_self(y) - A::convolve_self(&speed[1..]);
                    across_squared.mul_add(&A::convolve_self(shrink), &known) * &half_inverse
                }
            });
            pull.push(&speed[n] * coefficient);
        }
    }
}

pub(super) fn flight<A: Kernels>(
    medium: &Medium<A>,
    body: &Body<A>,
    forces: &Forces<A>,
) -> Flight<A> {
    fastest(
        #[inline(always)]
        || {
            let split = Split::new(medium, body, forces);
            let parabola = |axis: usize| Parabola::on_axis(axis, body, forces);
            if split.has_settled() {
                return Flight::endless(
                    [0, 1, 2].map(|axis| {
                        linear::motion(parabola(axis), &forces.wind[axis], &split.pull)
                    }),
                );
            }
            let shape = split.shape();
            let horizon = split.horizon(shape);
            let exponent = horizon.ceil() as i32;
            let Series { y, shrink, pull, .. } = split.expand(shape, exponent);
            let reach = panel::reach(&y, split.speed.bits()).min(panel::reach(&shrink, 0.0));
            let mut length = panel::length(horizon.min(f64::from(exponent) + reach));

            let mut flight = Flight::without_drag(body, forces);
            for axis in 0..3 {
                let (across, down) = (&split.across[axis], &split.down[axis]);
                let mut velocity = Vec::new();
                match (across.is_zero(), down.is_zero()) {
                    (true, true) => continue,
                    (false, true) => velocity.extend(shrink.iter().map(|shrink| across * shrink)),
                    (true, false) => velocity.extend(y.iter().map(|y| down * y)),
                    (false, false) => velocity.extend(
                        shrink.iter().zip(&y).map(|(shrink, y)| across * shrink + down * y),
                    ),
                }
                velocity[0] = body.velocity[axis].clone();
                flight.axes[axis] = Motion::Panel(Panel::new(
                    body.position[axis].clone(),
                    Polynomial(velocity),
                    exponent,
                    None,
                ));
            }
            if shape == Shape::Rising {
                let (climb, no_noise) = (Polynomial(y).negated(), Polynomial(Vec::new()));
                let top =
                    climb.first_descent(&no_noise, &Real::zero(), &length.shifted(-exponent), &[]);
                length = top.map_or(length, |top| top.shifted(exponent));
            }
            flight.length = Some(length);
            flight.pulls.push((None, exponent, Polynomial(pull)));
            flight
        },
    )
}
