//! `linear`: v' = a - k (v - w).
//!
//! With the push f = a + k w, and E = e^(-kt) with its integrals E₁ and E₂:
//! v = v₀ E + f E₁, and p = p₀ + v₀ E₁ + f E₂. The terminal velocity f / k never appears, so
//! faint drag loses nothing.

use ::special::LambertW;

use super::{Motion, Parabola};
use crate::num::real::Real;
use crate::special::{DecayIntegrals, Kernels, Polynomial};

#[derive(Clone, Debug)]
pub(crate) struct Linear<A> {
    pub(crate) position: Real<A>,
    pub(crate) velocity: Real<A>,
    pub(crate) push: Real<A>,
    pub(crate) rate: Real<A>,
}

#[inline(always)]
pub(super) fn motion<A: Kernels>(free: Parabola<A>, wind: &Real<A>, rate: &Real<A>) -> Motion<A> {
    if rate.is_zero() || (free.acceleration.is_zero() && free.velocity == *wind) {
        return Motion::Parabola(free);
    }
    let push = if wind.is_zero() { free.acceleration } else { free.acceleration + rate * wind };
    Motion::Linear(Linear {
        position: free.position,
        velocity: free.velocity,
        push,
        rate: rate.clone(),
    })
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
        if self.push.is_zero() {
            return coasting;
        }
        (self.push.mul_add(twice, &coasting.0), self.push.mul_add(once, &coasting.1))
    }

    /// A bound on the rounding error of the velocity. It lets 12 × 0.1¹ be seen as the tie it is.
    #[inline(always)]
    pub(crate) fn velocity_noise(&self, integrals: &DecayIntegrals<A>, clock: f64) -> Real<A> {
        let amplification = 4.0 + (self.rate.rounded() * clock).min(4000.0);
        let decayed = self.velocity.0.product_size(&integrals.decay.0, amplification);
        Real(decayed)
            .max(Real(self.push.0.product_size(&integrals.once.0, 4.0)))
            .shifted(6 - A::precision())
    }

    /// Whether what is left of the approach to terminal velocity no longer shows at `time`.
    pub(super) fn has_settled(&self, time: &Real<A>) -> bool {
        let transient = (&self.push - &self.rate * &self.velocity).bits();
        let head_start =
            if self.push.is_zero() { 0.0 } else { (transient - self.push.bits()).max(0.0) };
        (&self.rate * time).rounded()
            > (f64::from(A::precision() + 8) + head_start) * std::f64::consts::LN_2
    }

    /// The velocity from `time` on, in powers of the time elapsed over 2^`exponent`, which is at
    /// most 2 / k unless the motion has settled.
    pub(super) fn velocity_series(&self, time: &Real<A>, exponent: i32) -> Polynomial<A> {
        if self.has_settled(time) {
            return Polynomial(vec![&self.push / &self.rate]);
        }
        let integrals = self.integrals(time);
        let first =
            ((&self.push - &self.rate * &self.velocity) * &integrals.decay).shifted(exponent);
        let (ratio, mut term) = (-self.rate.shifted(exponent), first.clone());
        let mut terms = vec![self.at(&integrals).1];
        while !term.vanishes_beside(&first, 2) {
            terms.push(term.clone());
            term = term * &ratio / terms.len() as f64;
        }
        Polynomial(terms)
    }

    /// Estimates of when the position is zero, from the closed form.
    // With z = k t and the terminal velocity V = f / k, p = 0 reads z + α = β e^-z, where
    // β = v₀ / V - 1 and α = β + k p₀ / V. So z = W(β e^α) - α, on either branch of Lambert's W.
    // W is good to some 50 bits, and is NaN at its branch point, so these are only first guesses.
    pub(crate) fn zero_guesses(&self) -> impl Iterator<Item = f64> + use<A> {
        let rate = self.rate.rounded();
        let terminal = self.push.rounded() / rate;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::Dd;

    #[test]
    fn lambert_w_gives_the_landing_time() {
        let [position, velocity, push, rate] = [9.5, 8.0, -9.81, 0.5].map(Real::<Dd>::of);
        let guesses: Vec<f64> = Linear { position, velocity, push, rate }.zero_guesses().collect();
        // From Arb: the first impact of `bounce-linear`.
        assert!(
            guesses.len() == 1 && (guesses[0] - 2.488_314_794_582_011_7).abs() < 1e-13,
            "{guesses:?}"
        );
    }
}
