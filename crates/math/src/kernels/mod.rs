//! The functions that the laws need, in each arithmetic.

mod exponential;

use crate::convolve::Convolve;
use crate::horner::horner;
use crate::num::big::Big;
use crate::num::dd::Dd;
use crate::num::real::{Arithmetic, Real};
use crate::num::unbounded::Unbounded;
use crate::num::wide::Wide;
use exponential::{SERIES_LIMIT, exp_parts, ln, second_difference};

/// e^(-kt), and its first and second integrals from 0 to t.
#[derive(Clone, Debug)]
pub struct DecayIntegrals<A> {
    pub decay: Real<A>,
    pub once: Real<A>,
    pub twice: Real<A>,
}

pub trait Kernels: Convolve {
    fn exp(x: &Real<Self>) -> Real<Self>;

    /// ln(1 + x) if `plus_one`, else ln x.
    fn ln(x: f64, plus_one: bool) -> Real<Self>;

    /// (e^-z - 1 + z) / z², for z from 0 to 1/4.
    fn second_difference(z: &Real<Self>) -> Real<Self>;

    #[inline(always)]
    fn horner(coefficients: &[Real<Self>], x: &Real<Self>) -> Real<Self> {
        coefficients.iter().rev().fold(Real::zero(), |sum, coefficient| sum * x + coefficient)
    }

    // With z = k t: once = (1 - e^-z) / k, and twice = (t - once) / k. Both cancel for small z, so
    // there the series is summed and the relations are run backwards. Nothing then divides by k.
    #[inline(always)]
    fn decay_integrals(rate: &Real<Self>, time: &Real<Self>) -> DecayIntegrals<Self> {
        let z = rate * time;
        if z < SERIES_LIMIT {
            let second = Self::second_difference(&z);
            let first = -(&z * &second) + 1.0;
            return DecayIntegrals {
                decay: -(z * &first) + 1.0,
                once: first * time,
                twice: time * time * second,
            };
        }
        let (decay, inverse_rate) = (Self::exp(&-z), Real::of(1.0) / rate);
        let once = decay.mul_add(&-&inverse_rate, &inverse_rate);
        DecayIntegrals {
            decay,
            twice: once.mul_add(&-&inverse_rate, &(time * &inverse_rate)),
            once,
        }
    }

    /// (Ei(-u₀) - Ei(-u₁)) / k, where u₁ = u₀ e^(-kt) and u₀ is at most 1.
    // Ei(-u) = γ + ln u - Ein(u), with Ein(u) = Σ (-1)^(n+1) u^n / (n n!). The logarithms differ
    // by exactly k t, and u₀^n - u₁^n = (u₀ - u₁) Σ u₀^j u₁^(n-1-j), with u₀ - u₁ = k u₀ once.
    // So k divides out, and nothing cancels or underflows, however small k or u₁ is.
    #[inline(always)]
    fn ei_difference(u0: &Real<Self>, rate: &Real<Self>, time: &Real<Self>) -> Real<Self> {
        let integrals = Self::decay_integrals(rate, time);
        let u1 = u0 * &integrals.decay;
        // At order n these are ±u₁^(n-1) / n! and ±Σ u₀^j u₁^(n-1-j) / n!.
        let (mut power, mut mixed, mut slope) = (Real::of(1.0), Real::of(1.0), Real::of(1.0));
        let mut n = 1.0;
        while !mixed.vanishes_beside(&slope, 0) {
            n += 1.0;
            power = power * (&u1 / -n);
            mixed = mixed.mul_add(&(u0 / -n), &power);
            slope = slope + &mixed / n;
        }
        time - u0 * integrals.once * slope
    }
}

impl Kernels for Dd {
    #[inline(always)]
    fn exp(x: &Real<Self>) -> Real<Self> {
        let (mantissa, exponent) = exp_parts(x.0);
        Real(mantissa.shifted(exponent))
    }

    #[inline(always)]
    fn ln(x: f64, plus_one: bool) -> Real<Self> {
        Real(ln(Self::sum(x, f64::from(plus_one))))
    }

    #[inline(always)]
    fn second_difference(z: &Real<Self>) -> Real<Self> {
        Real(second_difference(z.0))
    }

    #[inline(always)]
    fn horner(coefficients: &[Real<Self>], x: &Real<Self>) -> Real<Self> {
        Real(horner(coefficients, usize::MAX, x.0))
    }
}

impl Kernels for Wide {
    #[inline(always)]
    fn exp(x: &Real<Self>) -> Real<Self> {
        let (mantissa, exponent) = exp_parts(x.0.narrowed());
        Real(Self::new(mantissa, exponent))
    }

    fn ln(x: f64, plus_one: bool) -> Real<Self> {
        // For so small an x, ln(1 + x) is x to 900 bits, and a low word would underflow.
        if plus_one && x.abs() < 1e-280 {
            return Real::of(x);
        }
        Real(Self::new(<Dd as Kernels>::ln(x, plus_one).0, 0))
    }

    #[inline(always)]
    fn second_difference(z: &Real<Self>) -> Real<Self> {
        Real(Self::new(second_difference(z.0.narrowed()), 0))
    }
}

impl Kernels for Unbounded {
    fn exp(x: &Real<Self>) -> Real<Self> {
        Real(match &x.0 {
            Self::Wide(x) => Self::Wide(Wide::exp(&Real(*x)).0),
            Self::Big(x) => Self::Big(x.exp()),
        })
    }

    fn ln(x: f64, plus_one: bool) -> Real<Self> {
        Real(match (Self::is_wide(), plus_one) {
            (true, _) => Self::Wide(Wide::ln(x, plus_one).0),
            (false, true) => Self::Big(Big::of(x).ln_1p()),
            (false, false) => Self::Big(Big::of(x).ln()),
        })
    }

    fn second_difference(z: &Real<Self>) -> Real<Self> {
        if let Self::Wide(z) = z.0 {
            return Real(Self::Wide(Wide::second_difference(&Real(z)).0));
        }
        let (mut term, mut sum, mut n) = (Real::of(0.5), Real::of(0.5), 2.0);
        while !term.vanishes_beside(&sum, 0) && term.is_finite() {
            n += 1.0;
            term = term * z / -n;
            sum = sum + &term;
        }
        sum
    }
}

/// The textbook formulas on MPFR's own functions, with guard bits for what they cancel. They share
/// no series with the default build, which makes them a second opinion.
#[cfg(feature = "mpfr")]
mod mpfr {
    use super::*;
    use crate::num::mp::Mp;
    use crate::num::precision::with_precision;

    fn guarded(small: &Real<Mp>, work: impl FnOnce() -> Real<Mp>) -> Real<Mp> {
        let cancelled = (-small.bits()).max(0.0) as u32;
        with_precision(Mp::precision() as u32 + cancelled + 16, work)
    }

    impl Convolve for Mp {}

    impl Kernels for Mp {
        fn exp(x: &Real<Self>) -> Real<Self> {
            Real(x.0.exp())
        }

        fn ln(x: f64, plus_one: bool) -> Real<Self> {
            Real(if plus_one { Self::of(x).ln_1p() } else { Self::of(x).ln() })
        }

        fn second_difference(z: &Real<Self>) -> Real<Self> {
            if z.is_zero() {
                return Real::of(0.5);
            }
            guarded(z, || (Real((-z).0.exp_m1()) + z) / z / z)
        }

        fn ei_difference(u0: &Real<Self>, rate: &Real<Self>, time: &Real<Self>) -> Real<Self> {
            if time.is_zero() {
                return time.clone();
            }
            guarded(&(rate * time), || {
                let u1 = u0 * <Self as Kernels>::exp(&-(rate * time));
                (Real((-u0).0.ei()) - Real((-u1).0.ei())) / rate
            })
        }
    }

    #[test]
    fn the_double_double_kernels_keep_100_bits() {
        let mut random = fastrand::Rng::with_seed(1);
        let lost = |ours: Real<Dd>, truth: Real<Mp>| {
            ((Real::<Mp>::of(ours.0.hi) + ours.0.lo - &truth) / truth).bits() + 106.0
        };
        with_precision(256, || {
            for _ in 0..5000 {
                let (k, t) = (libm::exp2(random.f64() * 12.0 - 11.0), random.f64());
                let ours = Dd::decay_integrals(&Real::of(k), &Real::of(t));
                let truth = Mp::decay_integrals(&Real::of(k), &Real::of(t));
                assert!(lost(ours.decay, truth.decay) < 4.0, "decay: {k} {t}");
                assert!(lost(ours.once, truth.once) < 6.0, "once: {k} {t}");
                assert!(lost(ours.twice, truth.twice) < 8.0, "twice: {k} {t}");
                for (x, plus_one) in
                    [(t, false), (t * 1e-310, false), (-t * k / 2.0, true), (-t * 1e-20, true)]
                {
                    assert!(
                        lost(<Dd as Kernels>::ln(x, plus_one), <Mp as Kernels>::ln(x, plus_one))
                            < 6.0,
                        "ln: {x}"
                    );
                }
                let u = random.f64();
                let ours = Dd::ei_difference(&Real::of(u), &Real::of(k), &Real::of(t));
                let truth = Mp::ei_difference(&Real::of(u), &Real::of(k), &Real::of(t));
                assert!(lost(ours, truth) < 7.0, "Ei: {u} {k} {t}");
            }
        });
    }
}
