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

use truearc_math::convolve::Convolve;
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::num::triple::{self, Triple};
use truearc_math::polynomial::{Descent, Polynomial};

use super::body::Body;
use super::flight::{Flight, Forces};
use super::motion::Motion;
use super::panel::{self, Panel};
use super::parabola::Parabola;
use crate::margins::FORMULA;

/// The equations' constants and starting values.
struct Split<A> {
    rate: Real<A>,
    coefficient: f64,
    /// |a|
    force: Real<A>,
    down: Triple<A>,
    y: Real<A>,
    across: Triple<A>,
    across_squared: Real<A>,
    /// W²
    steady_squared: Real<A>,
    speed: Real<A>,
    /// λ
    drag_rate: Real<A>,
}

/// Taylor coefficients, with time in units of a power of two.
struct Coefficients<A> {
    y: Vec<Real<A>>,
    shrink: Vec<Real<A>>,
    speed: Vec<Real<A>>,
    drag_rate: Vec<Real<A>>,
}

/// How the speed is expanded. On a straight line it is |y| or |P| E, which needs no square root,
/// and has a corner in place of the root's branch points.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    Curved,
    Rising,
    Falling,
    Coasting,
}

impl<A: Kernels> Split<A> {
    #[inline(always)]
    fn new(
        rate: Real<A>,
        coefficient: f64,
        wind: [f64; 3],
        body: &Body<A>,
        forces: &Forces<A>,
    ) -> Self {
        let airspeed = triple::difference(&body.velocity, &forces.wind);
        let steady = triple::difference(&forces.wind, &triple::of(wind));
        let (force, down) = triple::polar(&forces.force);
        let y = triple::dot(&airspeed, &down);
        let across = triple::add_scaled(&airspeed, &-&y, &down);
        let (across_squared, steady_squared) =
            (triple::dot(&across, &across), triple::dot(&steady, &steady));
        let speed = (&y * &y + &across_squared + &steady_squared).sqrt();
        let drag_rate = &rate + &speed * coefficient;
        Self {
            rate,
            coefficient,
            force,
            down,
            y,
            across,
            across_squared,
            steady_squared,
            speed,
            drag_rate,
        }
    }

    /// Whether λ has reached its final value: y is terminal, and what is left of P adds nothing.
    #[inline(always)]
    fn has_settled(&self) -> bool {
        (&self.force - &self.drag_rate * &self.y).vanishes_beside(&self.force, -7)
            && (&self.across_squared * self.coefficient)
                .vanishes_beside(&(&self.drag_rate * &self.speed), 2)
    }

    // An airspeed x adds about c x² / |a| to the drag's whole effect while gravity sweeps y past it.
    #[inline(always)]
    fn course(&self) -> Course {
        let is_negligible =
            |squared: &Real<A>| (squared * self.coefficient).vanishes_beside(&self.force, 10);
        match () {
            _ if !self.steady_squared.is_zero() => Course::Curved,
            _ if self.force.is_zero() => Course::Coasting,
            _ if !is_negligible(&self.across_squared) => Course::Curved,
            _ if self.y < 0.0 && !is_negligible(&(&self.y * &self.y)) => Course::Rising,
            _ => Course::Falling,
        }
    }

    /// log2 of a time within which the series surely converge well.
    #[inline(always)]
    fn horizon(&self, course: Course) -> f64 {
        // From rest, the speed that matters is the terminal one, and the rate is sqrt(c |a|).
        let relaxation = -self.drag_rate.bits().max((&self.force * self.coefficient).bits() / 2.0);
        match course {
            // The square root branches where the airspeed, continued to complex times, is zero.
            Course::Curved => relaxation
                .min(self.speed.bits() - (&self.force - &self.drag_rate * &self.y).bits() - 1.0),
            _ => relaxation,
        }
    }

    #[inline(always)]
    fn expand(&self, course: Course, exponent: i32) -> Coefficients<A> {
        let speed = match course {
            Course::Rising => -&self.y,
            Course::Falling => self.y.clone(),
            _ => self.speed.clone(),
        };
        let mut series = Coefficients {
            y: panel::starting_with(self.y.clone()),
            shrink: panel::starting_with(Real::of(1.0)),
            drag_rate: panel::starting_with(&self.rate + &speed * self.coefficient),
            speed: panel::starting_with(speed),
        };
        let (order, constants) =
            (panel::order::<A>(), [self.force.clone(), self.across_squared.clone()]);
        series.extend(order.min(A::ROUGH_FROM - 1), course, exponent, self.coefficient, &constants);
        if order >= A::ROUGH_FROM {
            let Coefficients { y, shrink, speed, drag_rate } = &mut series;
            let mut rough = Coefficients {
                y: panel::roughened(y),
                shrink: panel::roughened(shrink),
                speed: panel::roughened(speed),
                drag_rate: panel::roughened(drag_rate),
            };
            rough.extend(
                order,
                course,
                exponent,
                self.coefficient,
                &constants.map(|it| it.through_f64()),
            );
            panel::complete(y, &rough.y);
            panel::complete(shrink, &rough.shrink);
        }
        series
    }
}

impl<A: Convolve> Coefficients<A> {
    /// Matches powers of the time in the equations, one order after another, up to `order`.
    #[inline(always)]
    fn extend(
        &mut self,
        order: usize,
        course: Course,
        exponent: i32,
        coefficient: f64,
        [force, across_squared]: &[Real<A>; 2],
    ) {
        let Self { y, shrink, speed, drag_rate } = self;
        let half_inverse =
            if course == Course::Curved { Real::of(0.5) / &speed[0] } else { Real::zero() };
        for n in y.len()..=order {
            let step = Real::<A>::power_of_two(exponent) / -(n as f64);
            let drag = A::convolve(drag_rate, y);
            y.push(if n == 1 { drag - force } else { drag } * &step);
            shrink.push(A::convolve(drag_rate, shrink) * &step);
            speed.push(match course {
                Course::Rising => -&y[n],
                Course::Falling => y[n].clone(),
                Course::Coasting => &speed[0] * &shrink[n],
                // The order n of s² is 2 s[0] s[n], plus products of the terms between.
                Course::Curved => {
                    let known = A::convolve_self(y) - A::convolve_self(&speed[1..]);
                    across_squared.mul_add(&A::convolve_self(shrink), &known) * &half_inverse
                }
            });
            drag_rate.push(&speed[n] * coefficient);
        }
    }
}

pub(super) fn flight<A: Kernels>(
    rate: &Real<A>,
    coefficient: f64,
    wind: [f64; 3],
    body: &Body<A>,
    forces: &Forces<A>,
) -> Flight<A> {
    A::fastest(
        #[inline(always)]
        || {
            let split = Split::new(rate.clone(), coefficient, wind, body, forces);
            if split.has_settled() {
                let mut flight = Flight::without_drag(body, forces);
                for axis in (0..3).filter(|&axis| !forces.fixed[axis]) {
                    let (free, blown) =
                        (forces.parabola(axis, body), &split.drag_rate * &forces.wind[axis]);
                    flight.force_errors[axis] +=
                        4.0 * FORMULA * (blown.size() + free.acceleration.size());
                    let acceleration = free.acceleration + blown;
                    flight.axes[axis] =
                        Motion::damped(Parabola { acceleration, ..free }, &split.drag_rate);
                }
                return flight;
            }
            let course = split.course();
            let horizon = split.horizon(course);
            let exponent = horizon.ceil() as i32;
            let Coefficients { y, shrink, .. } = split.expand(course, exponent);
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
                // Splitting the airspeed mixes the axes that the force has a part along.
                let mixed = if down.is_zero() { 0.0 } else { split.speed.size() };
                let error = FORMULA * (forces.velocity_size(axis, body) + mixed);
                flight.force_errors[axis] += FORMULA * forces.force[axis].size();
                let panel =
                    Panel::new(body.position[axis].clone(), Polynomial(velocity), exponent, error);
                flight.axes[axis] = Motion::Panel(panel, None);
            }
            if course == Course::Rising {
                let (climb, end) = (Polynomial(y).negated(), length.shifted(-exponent));
                if let Some(Descent::Crossing(top)) =
                    climb.descents(&end, |_| Real::zero(), Vec::new).next()
                {
                    length = top.shifted(exponent);
                }
            }
            flight.length = Some(length);
            flight
        },
    )
}
