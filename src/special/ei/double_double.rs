//! The second path: three expansions summed in double-double. Errors are in units of u² = 2⁻¹⁰⁶.

use super::estimate::Estimate;
use super::fast::{Reduced, STEP, reduce};
use super::tables::{GAMMA, LN_2};
use crate::num::dd::{Dd, power_of_two};

/// Below this the power series cancels more than 12 bits.
const SERIES_FROM: f64 = -4.0;
/// Above this the terms of the asymptotic series fall below [`NEGLIGIBLE`] before they grow.
const SERIES_TO: f64 = 80.0;
/// 4 u².
const NEGLIGIBLE: f64 = power_of_two(-104);
/// The error as a share of the summed magnitudes of the terms: 4,096 u².
///
/// ```text
/// 3,200   power series: at most 220 terms at 14 each, 90 for γ + ln|x|, and the remainder
/// 3,100   Laguerre series: at most 100 terms at 28 each, 110 besides, and 180 for times eˣ
/// 1,020   asymptotic series: at most 55 terms at 14 each, 60 besides, and 180 for times eˣ
/// ```
const ERROR: f64 = power_of_two(-94);

/// For a nonzero `x` of magnitude below 750.
#[inline(always)]
pub(super) fn estimate(x: f64) -> Estimate {
    if (SERIES_FROM..=SERIES_TO).contains(&x) {
        return power_series(x);
    }
    let (exp, exponent) = exp(x);
    let value = exp * if x < 0.0 { -laguerre_series(-x) } else { asymptotic_series(x) };
    Estimate { value, error: value.hi.abs() * ERROR, exponent }
}

/// Ei(x) = γ + ln|x| + Σ xⁿ/(n n!).
#[inline(always)]
fn power_series(x: f64) -> Estimate {
    let log = ln(x.abs());
    let mut value = log + Dd::new(GAMMA[0], GAMMA[1]);
    let mut magnitude = log.hi.abs() + GAMMA[0];
    let mut power = Dd::from(x);
    let mut n = 1.0;
    // By the time a term is negligible, each is less than half of the one before.
    while power.hi.abs() > n * magnitude * NEGLIGIBLE {
        let term = power / n;
        value = value + term;
        magnitude += term.hi.abs();
        n += 1.0;
        power = power * (Dd::from(x) / n);
    }
    Estimate { value, error: magnitude * ERROR, exponent: 0 }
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

/// eˣ as a number near 1 and a power of two. Within 170 u², most of it from the two words of ln 2.
#[inline(always)]
fn exp(x: f64) -> (Dd, i32) {
    let Reduced { exponent, power, steps, rest } = reduce(x);
    let r = Dd::product(steps, -STEP.lo) + rest;
    let mut sum = Dd::from(1.0);
    for n in (1..=9).rev() {
        sum = sum * (r / f64::from(n)) + 1.0;
    }
    (power * sum, exponent)
}

/// ln x = e ln 2 + 2 atanh((m - 1)/(m + 1)), where x = 2ᵉ m and m is within √2 of 1. Within 50 u².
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
