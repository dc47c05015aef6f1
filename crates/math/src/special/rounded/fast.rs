//! The fast path's kernels: polynomials in `f64`, with only their leading terms in two words.
//!
//! The table holds a polynomial P of degree 12 for each eighth of a binade:
//!
//! ```text
//!   -1 <   x  <= -1/64    Ei(x) = P(x)
//! 1/64 <=  x  < 1         Ei(x) = (x - x₀) P(x)      where Ei(x₀) = 0
//!    1 <= |x| < 1024      Ei(x) = eˣ P(x)
//! ```
//!
//! In the error budgets, u = 2⁻⁵³ is one rounding and ε = 2⁻⁶⁵. They count a multiply-add as two
//! roundings. The words of a [`Dd`] may overlap here. No kernel branches or panics, whatever its
//! argument, so that a loop over one can run in SIMD lanes.

use super::estimate::Estimate;
use super::tables::{LN_2, LN_2_SPLIT, LOGARITHMS, PIECES, POWERS_OF_TWO, ZERO};
use crate::num::dd::{Dd, power_of_two};
use crate::num::fma::{IS_FUSED, mul_add, product_error, residual};

/// The pieces start at this magnitude...
pub(super) const FIRST_PIECE: f64 = 1.0 / 64.0;
/// ...and end at this one, 16 binades on.
pub(super) const PIECES_TO: f64 = 1024.0;
/// The magnitude from which P is e⁻ˣ Ei(x).
pub(super) const EXPONENTIAL_FROM: f64 = 1.0;
/// A piece is the numbers that share their sign, exponent and first three bits of fraction.
pub(super) const PIECE_SHIFT: u32 = 49;
/// The magnitude below which [`taylor`] serves.
pub(super) const TAYLOR_TO: f64 = 1.0;
/// The magnitude below which [`short_taylor`] serves.
pub(super) const SHORT_TAYLOR_TO: f64 = 1.0 / 16.0;
pub(super) const TAYLOR_TERMS: usize = 21;

pub(super) const EPSILON: f64 = power_of_two(-65);

/// Ei(x), for 1 <= |x| < 750.
#[inline(always)]
pub(super) fn ei_far(x: f64) -> Estimate {
    let exp = exp(x);
    times_piece(exp.value, exp.exponent, x)
}

/// Ei(x), for 1/64 <= x < 1.
#[inline(always)]
pub(super) fn ei_round_its_zero(x: f64) -> Estimate {
    times_piece(past_zero(x), 0, x)
}

/// P(x), for 1/64 <= |x| < 1024.
#[inline(always)]
pub(super) fn piece(x: f64) -> Estimate {
    let (p, error) = polynomial(x);
    Estimate::relative(p, error, 0)
}

/// A factor times P(x). The relative error, besides that of P:
///
/// ```text
/// 0.16 ε   the factor
/// 0.07 ε   the product of the low words, which is dropped: 2⁻¹⁸ × 4 u
/// 0.07 ε   rounding the low word, here and in the rounding test: 4 u × 2⁻¹⁸
/// ```
#[inline(always)]
fn times_piece(factor: Dd, exponent: i32, x: f64) -> Estimate {
    let (p, error) = polynomial(x);
    let highs = Dd::product(factor.hi, p.hi);
    let lo = mul_add(factor.hi, p.lo, mul_add(factor.lo, p.hi, highs.lo));
    Estimate::relative(Dd::new(highs.hi, lo), error + 0.31 * EPSILON, exponent)
}

/// Ei(x) = γ + ln|x| + Σ xⁿ/(n n!), to n = 8, for a normal `x` with |x| < 1/64. The absolute error:
///
/// ```text
/// 1.10 ε   γ + ln|x|
/// 0.01 ε   truncating the series
/// 0.76 ε   its terms from x² on: 3 u × 2⁻¹⁴
/// 0.88 ε   rounding the low word, here and in the rounding test: u × (2 × 2⁻¹⁴ + 3 × 2⁻¹⁵)
/// ```
#[inline(always)]
pub(super) fn ei_near_its_pole(x: f64) -> Estimate {
    const FROM_SQUARE: [f64; 7] = {
        let mut coefficients = [0.0; 7];
        let (mut n, mut factorial) = (2, 1);
        while n <= 8 {
            factorial *= n;
            coefficients[n - 2] = 1.0 / (n * factorial) as f64;
            n += 1;
        }
        coefficients
    };
    let log = gamma_plus_ln(x).value;
    let with_x = Dd::ordered_sum(log.hi, x);
    let lo = mul_add(x * x, horner(x, &FROM_SQUARE), log.lo + with_x.lo);
    Estimate { value: Dd::new(with_x.hi, lo), error: 2.8 * EPSILON, exponent: 0 }
}

/// γ + ln|x|, for a normal `x` that is not near ±0.56, where that is zero. The absolute error:
///
/// ```text
/// 0.45 ε   truncating ln(1 + z): z⁹/9, with |z| < 2⁻⁷
/// 0.64 ε   its terms from z² on, added to the low word: 5 u × 2⁻¹⁵
/// 0.01 ε   the tables
/// 0.13 ε   the rounding test: u × 2⁻¹⁵
/// ```
#[inline(always)]
pub(super) fn gamma_plus_ln(x: f64) -> Estimate {
    // |x| = 2ᵉ m, and ln m = ln(1 + z) - ln r. As r has eight bits, z = m r - 1 is exact.
    let bits = x.abs().to_bits();
    let e = f64::from((bits >> 52) as i32 - 1023);
    let m = f64::from_bits(bits & ((1 << 52) - 1) | 1f64.to_bits());
    let [r, gamma_less_ln_r, its_low_word] = LOGARITHMS[(bits >> 45) as usize % 128];
    let z = -residual(1.0, m, r);

    // Both high words are multiples of 2⁻⁴², so their sum is exact.
    let with_z = Dd::ordered_sum(mul_add(e, LN_2_SPLIT[0], gamma_less_ln_r), z);
    let lo = mul_add(e, LN_2_SPLIT[1], its_low_word) + with_z.lo;
    const FROM_SQUARE: [f64; 7] = [-0.5, 1.0 / 3.0, -0.25, 0.2, -1.0 / 6.0, 1.0 / 7.0, -0.125];
    let value = Dd::new(with_z.hi, mul_add(z * z, horner(z, &FROM_SQUARE), lo));
    Estimate { value, error: 1.3 * EPSILON, exponent: 0 }
}

/// e⁻ˣ Ei(x) ≈ (1 + 1/x + 2!/x² + … + 8!/x⁸)/x, for |x| >= 1024. The error of the sum:
///
/// ```text
/// 0.02 ε   truncating it: 9!/x⁹
/// 0.06 ε   its terms from x⁻² on, added to the low word: 7 u × 2⁻¹⁹
/// ```
#[inline(always)]
pub(super) fn asymptotic_series(x: f64) -> Estimate {
    let w = 1.0 / x;
    let tail = horner(w, &[2.0, 6.0, 24.0, 120.0, 720.0, 5040.0, 40320.0]);
    let line = Dd::ordered_sum(1.0, w);
    let lo = mul_add(w * w, tail, mul_add(residual(1.0, w, x), w, line.lo));
    Estimate { value: Dd::new(line.hi, lo), error: 0.1 * EPSILON, exponent: 0 }.over(x)
}

/// A series whose n-th coefficient is at most 1/(n + 1)!, for |x| < 1. The absolute error:
///
/// ```text
/// 0.04 ε   truncating it: 1/22!
/// 0.27 ε   its terms from x⁷ on: 2.6 u / 8!
/// ```
#[inline(always)]
pub(super) fn taylor(series: &[[f64; 2]; TAYLOR_TERMS], x: f64) -> Estimate {
    Estimate {
        value: compensated::<7, TAYLOR_TERMS>(series, x),
        error: 0.35 * EPSILON,
        exponent: 0,
    }
}

/// The same for |x| < 1/16.
///
/// ```text
/// 0.01 ε   truncating it: x¹¹/12!
/// 0.09 ε   its terms from x³ on: 2.1 u × x³/4!
/// ```
#[inline(always)]
pub(super) fn short_taylor(series: &[[f64; 2]; TAYLOR_TERMS], x: f64) -> Estimate {
    Estimate { value: compensated::<3, 11>(series, x), error: 0.11 * EPSILON, exponent: 0 }
}

/// Horner's rule on `TERMS` terms, of which the first `FINE` keep their rounding errors. Each term
/// must outweigh the sum of the later ones.
#[inline(always)]
fn compensated<const FINE: usize, const TERMS: usize>(
    series: &[[f64; 2]; TAYLOR_TERMS],
    x: f64,
) -> Dd {
    let mut sum = Dd::from(series[TERMS - 1][0]);
    for &[coefficient, _] in series[FINE..TERMS - 1].iter().rev() {
        sum.hi = mul_add(sum.hi, x, coefficient);
    }
    for &[hi, lo] in series[..FINE].iter().rev() {
        let product = Dd::product(sum.hi, x);
        let next = Dd::ordered_sum(hi, product.hi);
        sum = Dd::new(next.hi, mul_add(sum.lo, x, product.lo + lo + next.lo));
    }
    sum
}

/// x - x₀, within 4 u² of itself. Where it cancels, the first two steps are exact.
#[inline(always)]
fn past_zero(x: f64) -> Dd {
    let first = Dd::sum(x, -ZERO[0]);
    let second = Dd::ordered_sum(first.hi, first.lo - ZERO[1]);
    Dd::new(second.hi, second.lo - ZERO[2])
}

/// eˣ = 2^`exponent` × `power` × e^(`rest` - `steps` × [`STEP`]`.lo`).
pub(super) struct Reduced {
    pub(super) exponent: i32,
    /// 2^(j/128), for some j from 0 to 127.
    pub(super) power: Dd,
    pub(super) steps: f64,
    /// Exact, and at most 2⁻⁸·⁵ in magnitude.
    pub(super) rest: f64,
}

/// ln 2 / 128.
pub(super) const STEP: Dd = Dd::new(LN_2[0] / 128.0, LN_2[1] / 128.0);

/// Takes the nearest whole number of steps out of `x`, for |x| < 750.
#[inline(always)]
pub(super) fn reduce(x: f64) -> Reduced {
    // Adding this rounds to an integer and leaves it in the low bits.
    const ROUNDER: f64 = 1.5 * power_of_two(52);
    let shifted = mul_add(x, 1.0 / STEP.hi, ROUNDER);
    let (count, steps) = (shifted.to_bits() as i32, shifted - ROUNDER);
    let [hi, lo] = POWERS_OF_TWO[(count & 127) as usize];
    Reduced {
        exponent: count >> 7,
        power: Dd::new(hi, lo),
        steps,
        rest: residual(x, steps, STEP.hi),
    }
}

/// eˣ, for |x| < 750. The low word is below 2⁻¹⁸ of the high one. The relative error:
///
/// ```text
/// 0.01 ε   truncating eʳ: r⁷/7!
/// 0.13 ε   its terms from r² on, added to the low word: 8 u × 2⁻¹⁸
/// 0.02 ε   their product with the low word of the power, which is dropped
/// ```
#[inline(always)]
pub(super) fn exp(x: f64) -> Estimate {
    let Reduced { exponent, power, steps, rest } = reduce(x);
    let correction = steps * -STEP.lo;
    let r = rest + correction;
    let curve = horner(r, &[0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    let beyond_rest = mul_add(r * r, curve, correction);
    let linear = add_product(power.hi, power.hi, rest);
    let lo = mul_add(power.hi, beyond_rest, mul_add(power.lo, r, power.lo) + linear.lo);
    Estimate::relative(Dd::new(linear.hi, lo), 0.17 * EPSILON, exponent)
}

/// The row of the table that holds `x`. Sixteen binades in a row differ in their last four bits.
#[inline(always)]
pub(super) fn row(x: f64) -> usize {
    (x.to_bits() >> PIECE_SHIFT) as usize % 128
}

/// The middle of the piece that holds `x`.
#[inline(always)]
pub(super) fn centre(x: f64) -> f64 {
    f64::from_bits((x.to_bits() >> PIECE_SHIFT << PIECE_SHIFT) | 1 << (PIECE_SHIFT - 1))
}

/// P(x) = c₀ + c₁ t + t² (c₂ + t tail(t)), where t = x - centre is exact, and a bound on its
/// relative error. The low word is below 4 u of the high one.
#[inline(always)]
fn polynomial(x: f64) -> (Dd, f64) {
    let [c0, c0_lo, c1, c1_lo, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, error] =
        PIECES.as_flattened()[2 * row(x) + usize::from(x.is_sign_negative())];
    let t = x - centre(x);
    let square = Dd::product(t, t);
    let t2 = square.hi;

    // Estrin's scheme, for a short chain of dependent operations.
    let from_4 = mul_add(t2, mul_add(t, c7, c6), mul_add(t, c5, c4));
    let from_8 = mul_add(t2, mul_add(t2, c12, mul_add(t, c11, c10)), mul_add(t, c9, c8));
    let tail = mul_add(t, mul_add(t2 * t2, from_8, from_4), c3);

    let curve = add_product(c2, t, tail);
    let line = add_product(c0, t, c1);
    let total = add_product(line.hi, t2, curve.hi);
    let lo = mul_add(square.lo, curve.hi, mul_add(t, c1_lo, c0_lo) + line.lo);
    (Dd::new(total.hi, mul_add(t2, curve.lo, lo) + total.lo), error)
}

/// `large + a * b`. Within 2 u² if |a b| <= |large| / 2, for then the subtraction is exact;
/// otherwise within about u |a b|.
#[inline(always)]
fn add_product(large: f64, a: f64, b: f64) -> Dd {
    if IS_FUSED {
        let hi = mul_add(a, b, large);
        return Dd::new(hi, mul_add(a, b, large - hi));
    }
    let sum = Dd::sum(large, a * b);
    Dd::new(sum.hi, sum.lo + product_error(a, b))
}

/// The polynomial with these coefficients, the constant first.
#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = mul_add(x, sum, coefficient);
    }
    sum
}
