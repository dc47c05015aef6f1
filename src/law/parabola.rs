//! No drag: v' = a, so v = v₀ + a t and p = p₀ + v₀ t + a t²/2.

use super::{Body, Forces};
use crate::num::dd::{Dd, power_of_two};
use crate::num::expansion::Expansion;
use crate::num::real::{Arithmetic, Real};

#[derive(Clone, Debug)]
pub(crate) struct Parabola<A> {
    pub(crate) position: Real<A>,
    pub(crate) velocity: Real<A>,
    pub(crate) acceleration: Real<A>,
}

impl<A: Arithmetic> Parabola<A> {
    #[inline(always)]
    pub(super) fn on_axis(axis: usize, body: &Body<A>, forces: &Forces<A>) -> Self {
        Self {
            position: body.position[axis].clone(),
            velocity: body.velocity[axis].clone(),
            acceleration: forces.acceleration[axis].clone(),
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, time: &Real<A>) -> (Real<A>, Real<A>) {
        let gained = &self.acceleration * time;
        (&self.position + (&self.velocity + gained.shifted(-1)) * time, &self.velocity + gained)
    }

    /// Position and velocity, rounded, `elapsed` after the time `start`. `noise` is how far
    /// earlier events may have moved the starting position and velocity.
    #[inline(always)]
    pub(crate) fn rounded_at(
        &self,
        start: &Real<A>,
        elapsed: &Real<A>,
        noise: (f64, f64),
    ) -> (f64, f64) {
        let (position, velocity) = self.at(elapsed);
        let word = |value: &Real<A>| value.0.as_dd();
        let in_range = || {
            Some([
                word(&self.position)?,
                word(&self.velocity)?,
                word(&self.acceleration)?,
                word(start)?,
                word(elapsed)?,
                word(&position)?,
                word(&velocity)?,
            ])
        };
        let Some([p, v, a, start, t, mut position, mut velocity]) = in_range() else {
            return (position.rounded(), velocity.rounded());
        };
        let velocity_size = v.hi.abs() + a.hi.abs() * t.hi;
        let position_size = p.hi.abs() + velocity_size * t.hi;
        let cancels = |value: Dd, size: f64| value.hi.abs() < size * power_of_two(-24);
        if cancels(position, position_size) || cancels(velocity, velocity_size) {
            (position, velocity) = exactly(p, v, a, t);
        }
        // Constants that are plain f64, and not mere noise, were typed or snapped: they are exact.
        let is_plain = |value: Dd, noise: f64| {
            value.lo == 0.0 && (value.hi == 0.0 || value.hi.abs() > noise * power_of_two(40))
        };
        if is_plain(p, noise.0) && is_plain(v, noise.1) && a.lo == 0.0 && start.lo == 0.0 {
            return (position.hi + 0.0, velocity.hi + 0.0);
        }
        let round = |value: Dd, noise: f64, size: f64| {
            Real(value).rounded_within(&Real::of(noise + size * power_of_two(-102)))
        };
        (
            round(position, noise.0 + noise.1 * t.hi, position_size),
            round(velocity, noise.1, velocity_size),
        )
    }
}

/// Every product and sum without rounding, so that a result near zero keeps all its digits.
#[cold]
fn exactly(position: Dd, velocity: Dd, acceleration: Dd, time: Dd) -> (Dd, Dd) {
    let (velocity, time) = (Expansion::from(velocity), Expansion::from(time));
    let half_gained = Expansion::from(acceleration.scaled(0.5)).times(&time);
    let mean_velocity = velocity.plus(&half_gained);
    let position = mean_velocity.times(&time).plus(&position.into());
    (position.approximate(), mean_velocity.plus(&half_gained).approximate())
}
