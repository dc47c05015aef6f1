//! The fast path: polynomials in `f64`, with only their leading terms in two words.
//!
//! ```text
//!         |x| < 1/32    Ei(x) = γ + ln|x| + x + x²/4 + …
//! 1/32 <= |x| < 1       Ei(x) = (x - x₀) P(x)      where Ei(x₀) = 0
//!    1 <= |x|           Ei(x) = eˣ P(x)
//! ```
//!
//! P is a polynomial of degree 12 on each eighth of a binade. In the error budgets, u = 2⁻⁵³ is one
//! rounding and ε = 2⁻⁶⁵. They count a multiply-add as two roundings. The words of a [`Dd`] may
//! overlap here.

use super::estimate::Estimate;
use super::tables::{LN_2, LN_2_SPLIT, LOGARITHMS, PIECES, POWERS_OF_TWO, ZERO};
use crate::num::dd::{Dd, power_of_two};
use crate::num::fma::{IS_FUSED, mul_add, product_error, residual};

/// The series serves below this magnitude, and the pieces start at it.
pub(super) const FIRST_PIECE: f64 = 1.0 / 32.0;
/// The magnitude from which P is multiplied by eˣ.
pub(super) const EXPONENTIAL_FROM: f64 = 1.0;
/// A piece is the numbers that share their sign, exponent and first three bits of fraction.
pub(super) const PIECE_SHIFT: u32 = 49;
/// Ei is a normal number from here...
pub(super) const LOWEST: f64 = -701.0;
/// ...to here.
pub(super) const HIGHEST: f64 = 716.0;

pub(super) const EPSILON: f64 = power_of_two(-65);
/// The relative error of a factor times P, besides that of P, which is stored with each piece.
///
/// ```text
/// 0.16 ε   the factor
/// 0.07 ε   the product of the low words, which is dropped: 2⁻¹⁸ × 4 u
/// 0.05 ε   rounding the low word, here and in the rounding test: 3 u × 2⁻¹⁸
/// ```
const PRODUCT_ERROR: f64 = 0.3 * EPSILON;
/// The absolute error of [`series`], whose value is at least 2.85 in magnitude.
///
/// ```text
/// 0.45 ε   truncating ln(1 + z): z⁹/9, with |z| < 2⁻⁷
/// 0.64 ε   its terms from z² on, added to the low word: 5 u × 2⁻¹⁵
/// 0.01 ε   truncating the series in x, and the tables
/// 3.06 ε   its terms from x² on: 3 u × 2⁻¹²
/// 2.28 ε   rounding the low word, here and in the rounding test: 2 u × (2⁻¹² + 2⁻¹⁵)
/// ```
const SERIES_ERROR: f64 = 6.5 * EPSILON;

/// `None` unless both `x` and Ei(x) are normal numbers, with a little room to spare.
#[inline(always)]
pub(super) fn estimate(x: f64) -> Option<Estimate> {
    if x.abs() < FIRST_PIECE {
        return (x.abs() >= f64::MIN_POSITIVE).then_some(Estimate {
            value: series(x),
            error: SERIES_ERROR,
            exponent: 0,
        });
    }
    if !(LOWEST..=HIGHEST).contains(&x) {
        return None;
    }
    let (factor, exponent) = if x.abs() < EXPONENTIAL_FROM { (past_zero(x), 0) } else { exp(x) };
    let (p, epsilons) = polynomial(x);
    let highs = Dd::product(factor.hi, p.hi);
    let lo = mul_add(factor.lo, p.hi, mul_add(factor.hi, p.lo, highs.lo));
    let error = highs.hi.abs() * mul_add(epsilons, EPSILON, PRODUCT_ERROR);
    Some(Estimate { value: Dd::new(highs.hi, lo), error, exponent })
}

/// γ + ln|x| + Σ xⁿ/(n n!), to n = 9.
#[inline(always)]
fn series(x: f64) -> Dd {
    // |x| = 2ᵉ m, and ln m = ln(1 + z) - ln r. As r has eight bits, z = m r - 1 is exact.
    let bits = x.abs().to_bits();
    let e = f64::from((bits >> 52) as i32 - 1023);
    let m = f64::from_bits(bits & ((1 << 52) - 1) | 1f64.to_bits());
    let [r, gamma_less_ln_r, its_low_word] = LOGARITHMS[(bits >> 45) as usize % 128];
    let z = -residual(1.0, m, r);

    // Both high words are multiples of 2⁻⁴², so their sum is exact.
    let with_z = Dd::ordered_sum(mul_add(e, LN_2_SPLIT[0], gamma_less_ln_r), z);
    let with_x = Dd::ordered_sum(with_z.hi, x);
    let lo = mul_add(e, LN_2_SPLIT[1], its_low_word) + with_z.lo + with_x.lo;

    const LOG: [f64; 7] = [-0.5, 1.0 / 3.0, -0.25, 0.2, -1.0 / 6.0, 1.0 / 7.0, -0.125];
    const EI: [f64; 8] = {
        let mut coefficients = [0.0; 8];
        let (mut n, mut factorial) = (2, 1);
        while n <= 9 {
            factorial *= n;
            coefficients[n - 2] = 1.0 / (n * factorial) as f64;
            n += 1;
        }
        coefficients
    };
    let lo = mul_add(z * z, horner(z, &LOG), lo);
    Dd::new(with_x.hi, mul_add(x * x, horner(x, &EI), lo))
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

/// Takes the nearest whole number of steps out of `x`, for 1 <= |x| < 750.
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

/// eˣ as a number near 1 and a power of two. The low word is below 2⁻¹⁸ of the high one.
///
/// ```text
/// 0.01 ε   truncating eʳ: r⁷/7!
/// 0.13 ε   its terms from r² on, added to the low word: 8 u × 2⁻¹⁸
/// 0.02 ε   their product with the low word of the power, which is dropped
/// ```
#[inline(always)]
fn exp(x: f64) -> (Dd, i32) {
    let Reduced { exponent, power, steps, rest } = reduce(x);
    let correction = steps * -STEP.lo;
    let r = rest + correction;
    let curve = horner(r, &[0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    let beyond_rest = mul_add(r * r, curve, correction);
    let linear = add_product(power.hi, power.hi, rest);
    let lo = mul_add(power.hi, beyond_rest, mul_add(power.lo, r, power.lo) + linear.lo);
    (Dd::new(linear.hi, lo), exponent)
}

/// The middle of the piece that holds `x`.
#[inline(always)]
pub(super) fn centre(x: f64) -> f64 {
    f64::from_bits((x.to_bits() >> PIECE_SHIFT << PIECE_SHIFT) | 1 << (PIECE_SHIFT - 1))
}

/// P(x) = c₀ + c₁ t + t² (c₂ + t tail(t)), where t = x - centre is exact, and a bound on its
/// relative error in units of ε. The low word is below 4 u of the high one.
#[inline(always)]
fn polynomial(x: f64) -> (Dd, f64) {
    let piece = (x.abs().to_bits() - FIRST_PIECE.to_bits()) >> PIECE_SHIFT;
    let [c0, c0_lo, c1, c1_lo, c2, c2_lo, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, epsilons] =
        PIECES[piece as usize][usize::from(x.is_sign_negative())];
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
    (Dd::new(total.hi, mul_add(t2, curve.lo + c2_lo, lo) + total.lo), epsilons)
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
