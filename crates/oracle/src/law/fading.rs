//! A flight under `fading`, whose position has no closed form.
//!
//! Time is cut into panels. Each takes its starting velocity from the closed form, and the tape
//! expands that and integrates it.

use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::real::Real;
use truearc_math::num::triple::Triple;

use super::body::Body;
use super::fading_form::Fading;
use super::flight::{Flight, Forces, Unsolved};
use super::parabola::Parabola;

/// A panel lasts at most so many decay times, so that the drag's end is not passed by far.
const DECAY_TIMES: f64 = 4.0;

pub(super) fn flight<A: Kernels>(
    rates: &Triple<A>,
    wind: [f64; 3],
    body: &Body<A>,
    forces: &Forces<A>,
) -> Flight<A> {
    let (mut flight, mut unsolved) = (Flight::without_drag(body, forces), Unsolved::nothing());
    for (axis, rate) in rates.iter().enumerate() {
        // A slope can turn the wind onto an axis that it does not blow along.
        let is_moved = body.velocity[axis] != forces.wind[axis] || !forces.force[axis].is_zero();
        if rate.is_zero() || !(is_moved || body.velocity[axis] != wind[axis]) {
            continue;
        }
        let u0 = A::exp(&-(rate * &body.time));
        // All the drag still to come changes the airspeed by the share u₀. It could break a tie.
        if u0.vanishes_beside(&Real::of(1.0), 8) {
            if is_moved && !forces.fixed[axis] {
                flight.force_errors[axis] += LEAST_ERROR;
            }
            continue;
        }
        unsolved.longest = unsolved.longest.min(DECAY_TIMES / rate.approximate());
        if !forces.fixed[axis] {
            let Parabola { velocity, acceleration, .. } = forces.parabola(axis, body);
            let (wind, rate) = (forces.wind[axis].clone(), rate.clone());
            unsolved.motions[axis] = true;
            unsolved.velocities[axis] = Some(Fading { velocity, acceleration, wind, rate, u0 });
        }
    }
    if unsolved.motions.contains(&true) {
        flight.unsolved = Some(Box::new(unsolved));
    } else if unsolved.longest.is_finite() {
        // The drag still changes what a surface bears.
        flight.length = Some(Real::power_of_two(libm::ilogb(unsolved.longest / DECAY_TIMES)));
    }
    flight
}
