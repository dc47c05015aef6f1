//! One axis of a flight, whatever the law: its values, their errors, and its series.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;
use truearc_model::geometry::margins::BOX_LEEWAY;

use super::errors::Errors;
use super::linear::Linear;
use super::oscillator::Oscillator;
use super::panel::Panel;
use super::parabola::Parabola;
use crate::margins::FORMULA;

/// Position and velocity, as functions of the time since the flight began.
#[derive(Clone, Debug)]
pub(crate) enum Motion<A> {
    Parabola(Parabola<A>),
    Linear(Linear<A>),
    /// The sum of the two.
    Launch(Box<(Linear<A>, Parabola<A>)>),
    Oscillator(Box<Oscillator<A>>),
    Panel(Panel<A>),
}

/// A position and a velocity, and the error of each in last places.
pub(crate) struct Evaluated<A> {
    pub(crate) values: [Real<A>; 2],
    pub(crate) errors: [Real<A>; 2],
}

impl<A: Kernels> Motion<A> {
    /// `free`, with the acceleration `-rate v` besides.
    #[inline(always)]
    pub(crate) fn damped(free: Parabola<A>, rate: &Real<A>) -> Self {
        if rate.is_zero() || (free.acceleration.is_zero() && free.velocity.is_zero()) {
            return Self::Parabola(free);
        }
        let Parabola { position, velocity, acceleration: force } = free;
        Self::Linear(Linear { position, velocity, force, rate: rate.clone() })
    }

    /// Whether the position and the velocity stay at zero.
    #[inline(always)]
    pub(crate) fn is_zero(&self) -> bool {
        let Self::Parabola(Parabola { position, velocity, acceleration }) = self else {
            return false;
        };
        position.is_zero() && velocity.is_zero() && acceleration.is_zero()
    }

    /// The values after `time`, which began with the errors `start`.
    pub(crate) fn at(&self, time: &Real<A>, start: &Errors) -> Evaluated<A> {
        let (values, errors) = match self {
            Self::Parabola(parabola) => {
                (parabola.at(time), parabola.errors(time.approximate(), start))
            }
            Self::Linear(linear) => linear.evaluate(time, start),
            // The remnant of the launch was computed afresh, through an exponential of the clock.
            Self::Launch(parts) => {
                let (glide, fall) = &**parts;
                let velocity = start.velocity + FORMULA * glide.velocity.size();
                let (a, [q, w]) = glide.evaluate(time, &Errors { velocity, ..Errors::default() });
                let drifts = !(fall.velocity.is_zero() && fall.acceleration.is_zero());
                let own = Errors { velocity: if drifts { velocity } else { 0.0 }, ..*start };
                let (b, [p, v]) = (fall.at(time), fall.errors(time.approximate(), &own));
                ((a.0 + b.0, a.1 + b.1), [p + q + FORMULA * fall.position.size(), v + w])
            }
            Self::Oscillator(oscillator) => {
                let response = oscillator.response(time);
                (
                    oscillator.at(time, &response),
                    oscillator.errors(time.approximate(), &response, start),
                )
            }
            Self::Panel(panel) => panel.at(time, start),
        };
        Evaluated { values: values.into(), errors }
    }

    /// The acceleration after `time`, when the position and velocity have these `values`, to a few digits.
    pub(crate) fn acceleration(&self, time: &Real<A>, values: &[Real<A>; 2]) -> f64 {
        match self {
            Self::Parabola(parabola) => parabola.acceleration.approximate(),
            Self::Linear(linear) => (&linear.force - &linear.rate * &values[1]).approximate(),
            Self::Launch(parts) => {
                let (glide, fall) = &**parts;
                (&fall.acceleration - &glide.rate * (&values[1] - fall.at(time).1)).approximate()
            }
            Self::Oscillator(spring) => {
                let offset = &values[0] - &spring.anchor_travel - time * spring.anchor_velocity;
                let slip = &values[1] - spring.anchor_velocity;
                (&spring.force - offset * spring.stiffness - slip * &spring.damping).approximate()
            }
            Self::Panel(panel) => panel.acceleration(time),
        }
    }

    /// The derivatives of the position, then the velocity, by the position, velocity and clock at
    /// the start. A panel's come from its tape, and are given here as if it had no drag.
    pub(super) fn transition(&self, time: &Real<A>) -> [[f64; 3]; 2] {
        let rate = match self {
            Self::Linear(linear) => linear.rate.approximate(),
            Self::Launch(parts) if parts.1.velocity.is_zero() && parts.1.acceleration.is_zero() => {
                parts.0.rate.approximate()
            }
            Self::Oscillator(oscillator) => {
                let response = oscillator.response(time);
                let [cosine, sine, slope] =
                    [response.cosine, response.sine, response.slope].map(|it| it.approximate());
                let (pull, anchor) = (oscillator.stiffness * sine, oscillator.anchor_velocity);
                return [[cosine, sine, anchor * (1.0 - cosine)], [-pull, slope, anchor * pull]];
            }
            _ => 0.0,
        };
        let [travel, decay] = Linear::<A>::response(rate, time.approximate());
        [[1.0, travel, 0.0], [0.0, decay, 0.0]]
    }

    /// As [`Oscillator::range`], if it is a spring's motion or stands still.
    pub(crate) fn range(&self, time: f64, errors: [f64; 2]) -> Option<[f64; 2]> {
        match self {
            Self::Oscillator(oscillator) => Some(oscillator.range(time, errors)),
            Self::Parabola(it) if it.velocity.is_zero() && it.acceleration.is_zero() => {
                let spread = errors[0] + errors[1] * time + BOX_LEEWAY * it.position.size();
                Some([-spread, spread].map(|spread| it.position.approximate() + spread))
            }
            _ => None,
        }
    }

    /// The rate at which an exponential in the motion changes, while one shows beside `speed`.
    pub(super) fn visible_rate(&self, speed: f64) -> Option<f64> {
        match self {
            Self::Linear(linear) => linear.visible_rate(speed),
            Self::Launch(parts) => parts.0.visible_rate(speed),
            Self::Oscillator(oscillator) => oscillator.visible_rate(speed),
            Self::Parabola(_) | Self::Panel(..) => None,
        }
    }

    /// The velocity in powers of the time over 2^`exponent`, which is at most 2 / `visible_rate`.
    pub(super) fn velocity_series(&self, exponent: i32, speed: f64) -> Polynomial<A> {
        match self {
            Self::Parabola(parabola) => parabola.velocity_series(exponent),
            Self::Linear(linear) => linear.velocity_series(exponent, speed),
            Self::Launch(parts) => {
                let mut series = parts.0.velocity_series(exponent, speed);
                series.add(&parts.1.velocity_series(exponent));
                series
            }
            Self::Oscillator(oscillator) => match oscillator.visible_rate(speed) {
                Some(_) => oscillator.velocity_series(exponent),
                None => Polynomial(vec![Real::of(oscillator.anchor_velocity)]),
            },
            Self::Panel(Panel { panels, velocity, .. }) => {
                panels.polynomial(0, *velocity).stretched(exponent - panels.starts[0].exponent)
            }
        }
    }

    /// About how many bits the velocity has after `time`, if it may decay for good.
    #[inline(always)]
    pub(crate) fn faintest(&self, time: f64) -> Option<f64> {
        let (velocity, rate) = match self {
            Self::Linear(linear) if linear.force.is_zero() => (&linear.velocity, &linear.rate),
            Self::Launch(parts) => (&parts.0.velocity, &parts.0.rate),
            Self::Oscillator(oscillator) => {
                let size = oscillator
                    .slip
                    .bits()
                    .max(oscillator.offset.bits())
                    .max(oscillator.force.bits());
                return size
                    .is_finite()
                    .then(|| size - oscillator.slowest_rate() * time * std::f64::consts::LOG2_E);
            }
            Self::Panel(Panel { panels, velocity, .. }) => {
                let last = panels.first(panels.starts.len() - 1, *velocity);
                return Some(last.bits()).filter(|bits| bits.is_finite());
            }
            _ => return None,
        };
        (!velocity.is_zero())
            .then(|| velocity.bits() - rate.approximate() * time * std::f64::consts::LOG2_E)
    }
}
