//! The second path's kernels: expansions summed in double-double. Errors are in units of u² = 2⁻¹⁰⁶.

use std::ops::RangeInclusive;

use super::estimate::Estimate;
use super::fast::{Reduced, STEP, reduce};
use super::tables::{GAMMA, LN_2};
use crate::num::cpu::fastest;
use crate::num::dd::{Dd, power_of_two};

/// Below this range the power series of Ei cancels more than 12 bits. Above it, the terms of the
/// asymptotic series fall below [`NEGLIGIBLE`] before they grow.
pub(super) const POWER_SERIES: RangeInclusive<f64> = -4.0..=80.0;
/// 4 u².
const NEGLIGIBLE: f64 = power_of_two(-104);
/// A series' error as a share of the summed magnitudes of its terms: 4,096 u².
///
/// ```text
/// 3,100   power series: at most 220 terms at 14 each, and the remainder
/// 2,950   Laguerre series: at most 100 terms at 28 each, and 110 besides
///   830   asymptotic series: at most 55 terms at 14 each, and 60 besides
/// ```
const SERIES_ERROR: f64 = power_of_two(-94);
/// The same for the exponential, the logarithm and the series of φ: 256 u².
const ELEMENTARY_ERROR: f64 = power_of_two(-98);

/// Σ xⁿ/(n n!) = Ei(x) - γ - ln|x|, within [`POWER_SERIES`].
pub(super) fn power_series(x: f64) -> Estimate {
    fastest(
        #[inline(always)]
        move || {
            let (mut value, mut magnitude) = (Dd::default(), 0.0);
            let (mut power, mut n) = (Dd::from(x), 1.0);
            // By the time a term is negligible, each is less than half of the one before.
            while power.hi.abs() > n * magnitude * NEGLIGIBLE {
                let term = power / n;
                value = value + term;
                magnitude += term.hi.abs();
                n += 1.0;
                power = power * (Dd::from(x) / n);
            }
            Estimate { value, error: magnitude * SERIES_ERROR, exponent: 0 }
        },
    )
}

/// e⁻ˣ Ei(x), outside [`POWER_SERIES`].
pub(super) fn scaled_ei(x: f64) -> Estimate {
    let value = fastest(
        #[inline(always)]
        move || if x < 0.0 { -laguerre_series(-x) } else { asymptotic_series(x) },
    );
    Estimate::relative(value, SERIES_ERROR, 0)
}

/// φₖ(x) = (1 + x/(k + 1) (1 + x/(k + 2) (…)))/k!, for k <= 2 and |x| < 1. Within 40 u², since each
/// step's 13 is divided by the steps after it.
pub(super) fn phi_series(k: usize, x: f64) -> Estimate {
    let value = fastest(
        #[inline(always)]
        move || nested_series(x.into(), k as i32 + 1..=30).scaled(1.0 / k as f64),
    );
    Estimate::relative(value, ELEMENTARY_ERROR, 0)
}

/// 1 + x/a (1 + x/(a + 1) (…)), for divisors from a on.
#[inline(always)]
fn nested_series(x: Dd, divisors: RangeInclusive<i32>) -> Dd {
    let mut sum = Dd::from(1.0);
    for n in divisors.rev() {
        sum = sum * (x / f64::from(n)) + 1.0;
    }
    sum
}

/// -eᶻ Ei(-z) = Σ 1/(n Lₙ₋₁ Lₙ), where Lₙ is the Laguerre polynomial at -z.
///
/// The partial sums are the Gauss-Laguerre rules for ∫ e⁻ᵗ/(z + t) dt, so the remainder is below
/// 1/(z Lₙ²). With Dₙ = n (Lₙ - Lₙ₋₁) the recurrence is Dₙ = Dₙ₋₁ + z Lₙ₋₁, and nothing cancels.
#[inline(always)]
fn laguerre_series(z: f64) -> Dd {
    let one = Dd::from(1.0);
    let (mut sum, mut difference, mut laguerre) = (Dd::default(), Dd::default(), one);
    let mut n = 1.0;
    while laguerre.hi < power_of_two(50) {
        difference = difference + laguerre * z;
        let next = laguerre + difference / n;
        sum = sum + one / (laguerre * next * n);
        laguerre = next;
        n += 1.0;
    }
    sum
}

/// e⁻ˣ Ei(x) ≈ Σ n!/xⁿ⁺¹. The remainder is within about 1 + √(π n/2) times the first term left out.
#[inline(always)]
fn asymptotic_series(x: f64) -> Dd {
    let (mut sum, mut term) = (Dd::default(), Dd::from(1.0));
    let mut n = 1.0;
    while term.hi > NEGLIGIBLE {
        sum = sum + term;
        term = term * (Dd::from(n) / x);
        n += 1.0;
    }
    sum / x
}

/// eˣ, for |x| < 750. Within 180 u², most of it from the two words of ln 2.
pub(super) fn exp(x: f64) -> Estimate {
    fastest(
        #[inline(always)]
        move || {
            let Reduced { exponent, power, steps, rest } = reduce(x);
            let r = Dd::product(steps, -STEP.lo) + rest;
            Estimate::relative(power * nested_series(r, 1..=9), ELEMENTARY_ERROR, exponent)
        },
    )
}

/// γ + ln|x|, for a finite `x` that is not zero.
pub(super) fn gamma_plus_ln(x: f64) -> Estimate {
    let log = fastest(
        #[inline(always)]
        move || ln(x.abs()),
    );
    let error = (log.hi.abs() + GAMMA[0]) * ELEMENTARY_ERROR;
    Estimate { value: log + Dd::new(GAMMA[0], GAMMA[1]), error, exponent: 0 }
}

/// ln x = e ln 2 + 2 atanh((m - 1)/(m + 1)), where x = 2ᵉ m and m is within √2 of 1. Within 80 u².
#[inline(always)]
fn ln(x: f64) -> Dd {
    let (m, e) = match libm::frexp(x) {
        (m, e) if m < std::f64::consts::FRAC_1_SQRT_2 => (2.0 * m, e - 1),
        split => split,
    };
    let w = Dd::from(m - 1.0) / Dd::sum(m, 1.0);
    let square = w * w;
    let mut sum = Dd::default();
    for n in (0..20).rev() {
        sum = sum * square + Dd::from(2.0) / f64::from(2 * n + 1);
    }
    Dd::new(LN_2[0], LN_2[1]) * f64::from(e) + w * sum
}
