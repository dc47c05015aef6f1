//! `launch`: v' = a - k e^(-kt) v₀, so v = v₀ e^(-kt) + a t.
//!
//! The motion is a sum: what is left of the launch velocity glides under `linear` with no force,
//! and the rest is a parabola.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use super::linear::Linear;
use super::motion::Motion;
use super::parabola::Parabola;

pub(super) fn motion<A: Kernels>(
    free: Parabola<A>,
    launch_velocity: f64,
    rate: &Real<A>,
    time: &Real<A>,
) -> Motion<A> {
    if launch_velocity == 0.0 || rate.is_zero() {
        return Motion::Parabola(free);
    }
    let remnant = if time.is_zero() {
        Real::of(launch_velocity)
    } else {
        A::exp(&-(rate * time)) * launch_velocity
    };
    // On an axis that was never pushed the difference is only rounding, and must not outlive the decay.
    let drift =
        Some(&free.velocity - &remnant).filter(|drift| !drift.vanishes_beside(&remnant, -20));
    let glide = Linear {
        position: Real::zero(),
        velocity: remnant,
        force: Real::zero(),
        rate: rate.clone(),
    };
    Motion::Launch(Box::new((
        glide,
        Parabola { velocity: drift.unwrap_or_else(Real::zero), ..free },
    )))
}
