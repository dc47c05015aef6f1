//! No drag: v' = a, so v = v₀ + a t and p = p₀ + v₀ t + a t²/2.

use truearc_math::margins::ROUNDING;
use truearc_math::num::dd::Dd;
use truearc_math::num::expansion::Expansion;
use truearc_math::num::fma::rounded_once;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::polynomial::Polynomial;

use super::errors::Errors;
use crate::margins::MODERATE;

#[derive(Clone, Debug)]
pub(crate) struct Parabola<A> {
    pub(crate) position: Real<A>,
    pub(crate) velocity: Real<A>,
    pub(crate) acceleration: Real<A>,
}

impl<A: Arithmetic> Parabola<A> {
    #[inline(always)]
    pub(crate) fn at(&self, time: &Real<A>) -> (Real<A>, Real<A>) {
        let gained = &self.acceleration * time;
        (&self.position + (&self.velocity + gained.shifted(-1)) * time, &self.velocity + gained)
    }

    /// Adding a term of zero rounds nothing, so a steady position or velocity stays exact.
    #[inline(always)]
    pub(crate) fn errors(&self, time: f64, start: &Errors) -> [Real<A>; 2] {
        let (speed, gained) = (self.velocity.size(), self.acceleration.size() * time);
        let rounded =
            |sum: f64, term: f64| if term == 0.0 { 0.0 } else { 2.0 * ROUNDING * (sum + term) };
        let velocity = start.velocity + start.force * time;
        [
            Real::of(
                start.position
                    + velocity * time
                    + rounded(self.position.size(), (speed + gained) * time),
            ),
            Real::of(velocity + rounded(speed, gained)),
        ]
    }

    pub(super) fn velocity_series(&self, exponent: i32) -> Polynomial<A> {
        let gained = (!self.acceleration.is_zero()).then(|| self.acceleration.shifted(exponent));
        Polynomial([self.velocity.clone()].into_iter().chain(gained).collect())
    }

    /// This parabola from the time `start` on, given that its constants have no error.
    pub(crate) fn exact_from(&self, start: f64) -> Option<ExactParabola> {
        let [position, velocity, acceleration] =
            [&self.position, &self.velocity, &self.acceleration].map(|it| it.0.as_dd());
        Some(ExactParabola {
            start,
            position: position?,
            velocity: velocity?,
            acceleration: acceleration?,
        })
    }
}

/// A parabola whose constants are exact, so that its ties and zeros can be decided with no more bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExactParabola {
    start: f64,
    position: Dd,
    velocity: Dd,
    pub(crate) acceleration: Dd,
}

impl ExactParabola {
    /// The position and the velocity at a time on the clock, with no rounding.
    fn at(&self, time: f64) -> Option<[Expansion; 2]> {
        let is_in_range = |time: f64| time == 0.0 || MODERATE.contains(&time);
        (is_in_range(time) && is_in_range(self.start)).then_some(())?;
        let time = Expansion::of([time, -self.start]);
        let half_gained = Expansion::from(self.acceleration.scaled(0.5)).times(&time);
        let mean_velocity = Expansion::from(self.velocity).plus(&half_gained);
        Some([
            mean_velocity.times(&time).plus(&self.position.into()),
            mean_velocity.plus(&half_gained),
        ])
    }

    /// The position and the velocity, rounded. One product with nothing added needs no expansion.
    pub(crate) fn rounded_at(&self, time: f64) -> Option<[f64; 2]> {
        let is_plain = self.start == 0.0
            && self.acceleration.hi == 0.0
            && self.position.lo == 0.0
            && self.velocity.lo == 0.0;
        if is_plain {
            return Some([
                rounded_once(self.velocity.hi, time, self.position.hi) + 0.0,
                self.velocity.hi + 0.0,
            ]);
        }
        Some(self.at(time)?.map(|value| value.rounded()))
    }

    /// The position and the velocity, if each is a double-double.
    pub(crate) fn dd_at(&self, time: f64) -> Option<[Dd; 2]> {
        let [position, velocity] = self.at(time)?;
        Some([position.as_dd()?, velocity.as_dd()?])
    }
}
