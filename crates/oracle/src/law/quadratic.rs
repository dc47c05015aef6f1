//! `quadratic`: v' = a - λ (v - w), with λ = k + c |v - w|.
//!
//! The tape solves it until λ stops changing, and from then on the law is `linear`. To tell when,
//! split the airspeed into y along a, a part P across it that only shrinks, and the steady part W in
//! directions that the body cannot move in: y' = |a| - λ y, and |v - w|² = y² + P² + W².

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::num::triple;

use super::body::Body;
use super::flight::{Flight, Forces, Unsolved};
use super::motion::Motion;
use super::parabola::Parabola;
use crate::margins::FORMULA;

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
            let airspeed = triple::difference(&body.velocity, &forces.wind);
            let steady = triple::difference(&forces.wind, &triple::of(wind));
            let (force, down) = triple::polar(&forces.force);
            let y = triple::dot(&airspeed, &down);
            let across = triple::add_scaled(&airspeed, &-&y, &down);
            let (across, steady) = (triple::dot(&across, &across), triple::dot(&steady, &steady));
            let speed = (&y * &y + &across + &steady).sqrt();
            let drag_rate = rate + &speed * coefficient;
            let is_terminal = (&force - &drag_rate * &y).vanishes_beside(&force, -7);

            let mut flight = Flight::without_drag(body, forces);
            if !(is_terminal && (across * coefficient).vanishes_beside(&(&drag_rate * speed), 2)) {
                let mut unsolved = Unsolved::nothing();
                for (axis, is_open) in unsolved.motions[..3].iter_mut().enumerate() {
                    *is_open = !(airspeed[axis].is_zero() && forces.force[axis].is_zero());
                }
                // On longer panels the series' own error would keep y from settling.
                let terminal_rate = (force * coefficient).sqrt() + steady.sqrt() * coefficient;
                unsolved.longest = 1.0 / (terminal_rate + rate).approximate();
                flight.unsolved = Some(Box::new(unsolved));
                return flight;
            }
            for axis in (0..3).filter(|&axis| !forces.fixed[axis]) {
                let (free, blown) = (forces.parabola(axis, body), &drag_rate * &forces.wind[axis]);
                flight.force_errors[axis] +=
                    4.0 * FORMULA * (blown.size() + free.acceleration.size());
                let acceleration = free.acceleration + blown;
                flight.axes[axis] = Motion::damped(Parabola { acceleration, ..free }, &drag_rate);
            }
            flight
        },
    )
}
