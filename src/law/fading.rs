//! `fading`: v' = a - k u (v - w), with u = e^(-kt): a drag that dies away.
//!
//! Since u' = -k u, the integrating factor is e^(-u), and
//!
//! v - w = e^(u - u₀) (v₀ - w) + a e^u (Ei(-u₀) - Ei(-u)) / k.
//!
//! The position has no such form. Time is cut into panels; each takes its starting velocity from
//! the closed form, expands it in a Taylor series, and integrates that.

use super::{Body, Flight, Forces, Medium, Motion, Panel, Parabola, panel};
use crate::num::cpu::fastest;
use crate::num::dd::Dd;
use crate::num::real::Real;
use crate::num::wide::Wide;
use crate::special::{Convolve, Kernels, Polynomial};

/// One axis, from the instant at which e^(-kt) is `u0`.
#[derive(Clone, Debug)]
pub(super) struct Fading<A> {
    velocity: Real<A>,
    acceleration: Real<A>,
    wind: Real<A>,
    rate: Real<A>,
    u0: Real<A>,
}

impl<A: Kernels> Fading<A> {
    #[inline(always)]
    pub(super) fn velocity_after(&self, time: &Real<A>) -> Real<A> {
        // u₀ - u and 1 - e^(u - u₀) both come as integrals, which do not cancel.
        let integrals = A::decay_integrals(&self.rate, time);
        let spent = &self.u0 * &self.rate * integrals.once;
        let drag = A::decay_integrals(&Real::of(1.0), &spent);
        let coasting = &self.velocity * drag.decay + &self.wind * drag.once;
        if self.acceleration.is_zero() {
            return coasting;
        }
        let u = &self.u0 * integrals.decay;
        coasting + &self.acceleration * A::exp(&u) * A::ei_difference(&self.u0, &self.rate, time)
    }

    /// The velocity in powers of the time over 2^`exponent`, given those of λ = k u.
    #[inline(always)]
    fn series(&self, pull: &[Real<A>], exponent: i32) -> Polynomial<A> {
        let mut terms = panel::starting_with(&self.velocity - &self.wind);
        terms.push((&self.acceleration - &pull[0] * &terms[0]).shifted(exponent));
        extend(&mut terms, &pull[..pull.len().min(A::ROUGH_FROM - 1)], exponent);
        if pull.len() >= A::ROUGH_FROM {
            let mut rough = panel::roughened(&terms);
            extend(&mut rough, &panel::roughened(pull), exponent);
            panel::complete(&mut terms, &rough);
        }
        terms[0] = self.velocity.clone();
        Polynomial(terms)
    }
}

/// Matching powers in the equation gives, past the first, n v[n] = -Σ λ[j] (v - w)[n-1-j].
#[inline(always)]
fn extend<A: Convolve>(airspeed: &mut Vec<Real<A>>, pull: &[Real<A>], exponent: i32) {
    for n in airspeed.len()..=pull.len() {
        let step = Real::<A>::power_of_two(exponent) / -(n as f64);
        airspeed.push(A::convolve(&pull[..n], airspeed) * step);
    }
}

/// k u, in powers of the time elapsed over 2^`exponent`.
#[inline(always)]
fn pull_series<A: Kernels>(rate: &Real<A>, u0: &Real<A>, exponent: i32) -> Polynomial<A> {
    let ratio = -rate.shifted(exponent);
    let mut terms = panel::starting_with(rate * u0);
    for n in 1..panel::order::<A>() {
        terms.push(&terms[n - 1] * (&ratio / n as f64));
    }
    Polynomial(terms)
}

pub(super) fn flight<A: Kernels>(
    medium: &Medium<A>,
    body: &Body<A>,
    forces: &Forces<A>,
) -> Flight<A> {
    fastest(
        #[inline(always)]
        || {
            let mut flight = Flight::without_drag(body, forces);
            let mut reach = f64::INFINITY;
            for (axis, rate) in medium.rates.iter().enumerate() {
                // A slope can turn the wind onto an axis that it does not blow along.
                let velocity = &body.velocity[axis];
                let feels_air = *velocity != medium.wind[axis]
                    || *velocity != forces.wind[axis]
                    || !forces.acceleration[axis].is_zero();
                if rate.is_zero() || !feels_air {
                    continue;
                }
                let u0 = A::exp(&-(rate * &body.time));
                // All the drag still to come changes the airspeed by the share u₀.
                if u0.vanishes_beside(&Real::of(1.0), 8) {
                    continue;
                }
                let exponent = -rate.bits().floor() as i32;
                let same_rate = flight
                    .pulls
                    .iter()
                    .find(|(other, ..)| other.is_some_and(|other| medium.rates[other] == *rate));
                let pull = match same_rate {
                    Some((.., pull)) => pull.clone(),
                    None => pull_series(rate, &u0, exponent),
                };
                reach = reach.min(-rate.bits());
                if !forces.fixed[axis] {
                    let Parabola { position, velocity, acceleration } =
                        Parabola::on_axis(axis, body, forces);
                    let closed_form = Fading {
                        velocity,
                        acceleration,
                        wind: forces.wind[axis].clone(),
                        rate: rate.clone(),
                        u0,
                    };
                    let series = closed_form.series(&pull.0, exponent);
                    reach =
                        reach.min(f64::from(exponent) + panel::reach(&series.0, f64::NEG_INFINITY));
                    flight.axes[axis] =
                        Motion::Panel(Panel::new(position, series, exponent, Some(closed_form)));
                }
                flight.pulls.push((Some(axis), exponent, pull));
            }
            flight.length = (!flight.pulls.is_empty()).then(|| panel::length(reach));
            flight
        },
    )
}

/// The closed form in still air, from `airspeed` at `time` to `step` later, rounded to `f64`.
pub(crate) fn fading_velocity(
    airspeed: f64,
    acceleration: f64,
    rate: f64,
    time: f64,
    step: f64,
) -> f64 {
    fn advance<A: Kernels>(numbers: [f64; 5]) -> f64 {
        let [velocity, acceleration, rate, time, step] = numbers.map(Real::<A>::of);
        let u0 = A::exp(&-(&rate * time));
        Fading { velocity, acceleration, wind: Real::zero(), rate, u0 }
            .velocity_after(&step)
            .rounded()
    }
    let numbers = [airspeed, acceleration, rate, time, step];
    if rate < 1e-100 { advance::<Wide>(numbers) } else { advance::<Dd>(numbers) }
}
