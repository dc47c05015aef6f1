//! `linear`: v' = a - k (v - w).
//!
//! With the steady force f = a + k w, and E = e^(-kt) with its integrals E₁ and E₂:
//! v = v₀ E + f E₁, and p = p₀ + v₀ E₁ + f E₂. The terminal velocity f / k never appears, so
//! faint drag loses nothing.

use special::LambertW;
use truearc_math::kernels::{DecayIntegrals, Kernels};
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;

use super::errors::Errors;
use crate::margins::FORMULA;

type PositionAndVelocity<A> = (Real<A>, Real<A>);

#[derive(Clone, Debug)]
pub(crate) struct Linear<A> {
    pub(crate) position: Real<A>,
    pub(crate) velocity: Real<A>,
    pub(crate) force: Real<A>,
    pub(crate) rate: Real<A>,
}

impl<A: Kernels> Linear<A> {
    #[inline(always)]
    pub(crate) fn integrals(&self, time: &Real<A>) -> DecayIntegrals<A> {
        A::decay_integrals(&self.rate, time)
    }

    #[inline(always)]
    pub(crate) fn at(&self, integrals: &DecayIntegrals<A>) -> (Real<A>, Real<A>) {
        let DecayIntegrals { decay, once, twice } = integrals;
        let coasting = (self.velocity.mul_add(once, &self.position), &self.velocity * decay);
        if self.force.is_zero() {
            return coasting;
        }
        (self.force.mul_add(twice, &coasting.0), self.force.mul_add(once, &coasting.1))
    }

    /// The position and velocity, and their errors.
    #[inline(never)]
    pub(crate) fn evaluate(
        &self,
        time: &Real<A>,
        start: &Errors,
    ) -> (PositionAndVelocity<A>, [Real<A>; 2]) {
        A::fastest(
            #[inline(always)]
            || {
                let integrals = self.integrals(time);
                (self.at(&integrals), self.errors(time.approximate(), &integrals, start))
            },
        )
    }

    // An error in k or t is multiplied by k t in the exponent.
    #[inline(always)]
    pub(crate) fn errors(
        &self,
        time: f64,
        integrals: &DecayIntegrals<A>,
        start: &Errors,
    ) -> [Real<A>; 2] {
        let DecayIntegrals { decay, once, twice } = integrals;
        let (speed, force) =
            (FORMULA * self.velocity.size(), start.force + FORMULA * self.force.size());
        let position = start.position + FORMULA * self.position.size();
        let growth = 1.0 + (self.rate.approximate() * time).min(1e9);
        [
            Real::of(position + (start.velocity + speed) * once.size() + force * twice.size()),
            decay.weighed((start.velocity + speed * growth).max(LEAST_ERROR)) + force * once.size(),
        ]
    }

    /// E₁ and E in plain `f64`: what a change of the velocity does to the position and to itself.
    pub(super) fn response(rate: f64, time: f64) -> [f64; 2] {
        match rate * time {
            decays if decays < 1e-20 => [time, 1.0],
            decays => [-libm::expm1(-decays) / rate, libm::exp(-decays)],
        }
    }

    /// The rate, while the approach to the terminal velocity still shows beside that or `speed`.
    pub(super) fn visible_rate(&self, speed: f64) -> Option<f64> {
        let acceleration = &self.force - &self.rate * &self.velocity;
        let has_settled = acceleration.vanishes_beside(&self.force, -7)
            || acceleration.vanishes_beside(&(&self.rate * speed), 8);
        (!has_settled).then(|| self.rate.approximate())
    }

    pub(super) fn velocity_series(&self, exponent: i32, speed: f64) -> Polynomial<A> {
        if self.visible_rate(speed).is_none() {
            return Polynomial(vec![&self.force / &self.rate]);
        }
        let acceleration = &self.force - &self.rate * &self.velocity;
        decay_series(self.velocity.clone(), acceleration, &self.rate, exponent)
    }

    /// Estimates of when the position is zero, from the closed form.
    // With z = k t and the terminal velocity V = f / k, p = 0 reads z + α = β e^-z, where
    // β = v₀ / V - 1 and α = β + k p₀ / V. So z = W(β e^α) - α, on either branch of Lambert's W.
    // W is good to some 50 bits, and is NaN at its branch point, so these are only first guesses.
    pub(crate) fn zero_guesses(&self) -> impl Iterator<Item = f64> + use<A> {
        let rate = self.rate.rounded();
        let terminal = self.force.rounded() / rate;
        let beta = self.velocity.rounded() / terminal - 1.0;
        let alpha = beta + rate * self.position.rounded() / terminal;
        let argument = beta * libm::exp(alpha);
        let branches = [argument.lambert_w0(), argument.lambert_wm1()];
        // Near the branch point, which is where a short flight lands, W has lost too many digits.
        branches
            .into_iter()
            .map(move |w| w - alpha)
            .filter(|z| z.is_finite() && *z > 1e-4)
            .map(move |z| z / rate)
            .filter(|time| time.is_finite())
    }
}

/// A value whose `slope` decays at `rate`, in powers of the time over 2^`exponent`, which is at most
/// 2 / `rate`.
pub(super) fn decay_series<A: Kernels>(
    value: Real<A>,
    slope: Real<A>,
    rate: &Real<A>,
    exponent: i32,
) -> Polynomial<A> {
    let (first, ratio) = (slope.shifted(exponent), -rate.shifted(exponent));
    let (mut terms, mut term) = (vec![value], first.clone());
    while !term.vanishes_beside(&first, 2) && term.is_finite() {
        terms.push(term.clone());
        term = term * &ratio / terms.len() as f64;
    }
    Polynomial(terms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use truearc_math::num::dd::Dd;

    #[test]
    fn lambert_w_gives_the_landing_time() {
        let [position, velocity, force, rate] = [9.5, 8.0, -9.81, 0.5].map(Real::<Dd>::of);
        let guesses: Vec<f64> = Linear { position, velocity, force, rate }.zero_guesses().collect();
        // From Arb: the first impact of `bounce-linear`.
        assert!(
            guesses.len() == 1 && (guesses[0] - 2.488_314_794_582_011_7).abs() < 1e-13,
            "{guesses:?}"
        );
    }
}
