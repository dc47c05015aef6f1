//! `fading`: v' = a - k u (v - w), with u = e^(-kt): a drag that dies away.
//!
//! Since u' = -k u, the integrating factor is e^(-u), and
//!
//! v - w = e^(u - u₀) (v₀ - w) + a e^u (Ei(-u₀) - Ei(-u)) / k.

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;
use truearc_math::num::wide::Wide;

/// One axis, from the instant at which e^(-kt) is `u0`.
#[derive(Clone, Debug)]
pub(crate) struct Fading<A> {
    pub(super) velocity: Real<A>,
    pub(super) acceleration: Real<A>,
    pub(super) wind: Real<A>,
    pub(super) rate: Real<A>,
    pub(super) u0: Real<A>,
}

impl<A: Kernels> Fading<A> {
    #[inline(never)]
    pub(crate) fn velocity_after(&self, time: &Real<A>) -> Real<A> {
        A::fastest(
            #[inline(always)]
            || self.closed_form(time),
        )
    }

    /// The size of what cancels in the velocity after `time`.
    pub(super) fn size(&self, time: f64) -> f64 {
        self.velocity.size() + self.wind.size() + self.acceleration.size() * time
    }

    #[inline(always)]
    fn closed_form(&self, time: &Real<A>) -> Real<A> {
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
}

/// The closed form in still air, from `airspeed` at `time` to `step` later, rounded to `f64`.
#[doc(hidden)]
pub fn fading_velocity(airspeed: f64, acceleration: f64, rate: f64, time: f64, step: f64) -> f64 {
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
