//! A flight under `fading`, whose position has no closed form.
//!
//! Time is cut into panels. Each takes its starting velocity from the closed form, expands it in a
//! Taylor series, and integrates that.

use truearc_math::convolve::Convolve;
use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::real::Real;
use truearc_math::num::triple::Triple;
use truearc_math::polynomial::Polynomial;

use super::body::Body;
use super::fading_form::Fading;
use super::flight::{Flight, Forces};
use super::motion::Motion;
use super::panel::{self, Panel};
use super::parabola::Parabola;
use crate::margins::FORMULA;

impl<A: Kernels> Fading<A> {
    /// The velocity in powers of the time over 2^`exponent`, given those of λ = k u.
    #[inline(always)]
    fn series(&self, drag_rate: &[Real<A>], exponent: i32) -> Polynomial<A> {
        let mut terms = panel::starting_with(&self.velocity - &self.wind);
        terms.push((&self.acceleration - &drag_rate[0] * &terms[0]).shifted(exponent));
        extend(&mut terms, &drag_rate[..drag_rate.len().min(A::ROUGH_FROM - 1)], exponent);
        if drag_rate.len() >= A::ROUGH_FROM {
            let mut rough = panel::roughened(&terms);
            extend(&mut rough, &panel::roughened(drag_rate), exponent);
            panel::complete(&mut terms, &rough);
        }
        terms[0] = self.velocity.clone();
        Polynomial(terms)
    }
}

/// Matching powers in the equation gives, past the first, n v[n] = -Σ λ[j] (v - w)[n-1-j].
#[inline(always)]
fn extend<A: Convolve>(airspeed: &mut Vec<Real<A>>, drag_rate: &[Real<A>], exponent: i32) {
    for n in airspeed.len()..=drag_rate.len() {
        let step = Real::<A>::power_of_two(exponent) / -(n as f64);
        airspeed.push(A::convolve(&drag_rate[..n], airspeed) * step);
    }
}

/// k u, in powers of the time elapsed over 2^`exponent`.
#[inline(always)]
fn drag_rate_series<A: Kernels>(rate: &Real<A>, u0: &Real<A>, exponent: i32) -> Polynomial<A> {
    let ratio = -rate.shifted(exponent);
    let mut terms = panel::starting_with(rate * u0);
    for n in 1..panel::order::<A>() {
        terms.push(&terms[n - 1] * (&ratio / n as f64));
    }
    Polynomial(terms)
}

pub(super) fn flight<A: Kernels>(
    rates: &Triple<A>,
    wind: [f64; 3],
    body: &Body<A>,
    forces: &Forces<A>,
) -> Flight<A> {
    A::fastest(
        #[inline(always)]
        || {
            let mut flight = Flight::without_drag(body, forces);
            let mut reach = f64::INFINITY;
            // The last axis's rate, u₀ and series: axes usually share them.
            let mut shared: Option<(&Real<A>, Real<A>, Polynomial<A>)> = None;
            for (axis, rate) in rates.iter().enumerate() {
                // A slope can turn the wind onto an axis that it does not blow along.
                let velocity = &body.velocity[axis];
                let feels_air = *velocity != wind[axis]
                    || *velocity != forces.wind[axis]
                    || !forces.force[axis].is_zero();
                if rate.is_zero() || !feels_air {
                    continue;
                }
                let exponent = -rate.bits().floor() as i32;
                let (_, u0, drag_rate) = match shared.take().filter(|(other, ..)| *other == rate) {
                    Some(same) => shared.insert(same),
                    None => {
                        let u0 = A::exp(&-(rate * &body.time));
                        // All the drag still to come changes the airspeed by the share u₀.
                        if u0.vanishes_beside(&Real::of(1.0), 8) {
                            continue;
                        }
                        let series = drag_rate_series(rate, &u0, exponent);
                        shared.insert((rate, u0, series))
                    }
                };
                reach = reach.min(-rate.bits());
                if !forces.fixed[axis] {
                    let Parabola { position, velocity, acceleration } = forces.parabola(axis, body);
                    let wind = forces.wind[axis].clone();
                    let closed_form =
                        Fading { velocity, acceleration, wind, rate: rate.clone(), u0: u0.clone() };
                    let series = closed_form.series(&drag_rate.0, exponent);
                    reach =
                        reach.min(f64::from(exponent) + panel::reach(&series.0, f64::NEG_INFINITY));
                    let panel = Panel::new(position, series, exponent, 0.0);
                    flight.axes[axis] = Motion::Panel(panel, Some(Box::new(closed_form)));
                }
            }
            flight.length = reach.is_finite().then(|| panel::length(reach));

            for (axis, motion) in flight.axes.iter_mut().enumerate() {
                match motion {
                    Motion::Panel(panel, _) => {
                        panel.error = FORMULA * forces.velocity_size(axis, body);
                        flight.force_errors[axis] += FORMULA * forces.force[axis].size();
                    }
                    // The drag that was left out could break a tie.
                    _ if !(rates[axis].is_zero()
                        || forces.fixed[axis]
                        || body.velocity[axis] == forces.wind[axis]
                            && forces.force[axis].is_zero()) =>
                    {
                        flight.force_errors[axis] += LEAST_ERROR;
                    }
                    _ => {}
                }
            }
            flight
        },
    )
}
