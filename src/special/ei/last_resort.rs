//! The last resort: the power series in [`Fixed`], with bits enough to ignore all cancellation.
//!
//! For |x| <= 1024 a rounding of 2⁻³⁰⁷² grows by less than e¹⁰²⁴ < 2¹⁴⁷⁸, and there are fewer than
//! 2¹³ terms. With the error of γ, the result is within 2⁻¹⁴⁰⁰, which is 2⁻³²⁶ of the smallest
//! subnormal. No stored constant is used, so this is also the source of the tables.

use std::sync::LazyLock;

use super::fixed::Fixed;

pub(super) static LN_2: LazyLock<Fixed> = LazyLock::new(|| ln_near_one(&Fixed::from(2.0)));

/// Euler's constant, from γ + ln 1024 + Σ (-1024)ⁿ/(n n!) = Ei(-1024), which is below 2⁻¹⁴⁸⁷.
pub(super) static GAMMA: LazyLock<Fixed> =
    LazyLock::new(|| LN_2.clone() * -10 - &power_series(&Fixed::from(-1024.0)));

/// Ei(x) = γ + ln|x| + Σ xⁿ/(n n!), for a nonzero `x` of magnitude at most 1024.
pub(super) fn ei(x: &Fixed) -> Fixed {
    ln(&x.abs()) + &GAMMA + &power_series(x)
}

fn power_series(x: &Fixed) -> Fixed {
    let (mut sum, mut power, mut n) = (Fixed::default(), x.clone(), 1);
    while !power.is_zero() {
        sum = sum + &(power.clone() / n);
        n += 1;
        power = power * x / n;
    }
    sum
}

/// For a positive `x`.
pub(super) fn ln(x: &Fixed) -> Fixed {
    let exponent = x.exponent();
    LN_2.clone() * exponent + &ln_near_one(&x.scaled(-exponent))
}

/// ln m = 2 atanh((m - 1)/(m + 1)), for m from 1 to 2.
fn ln_near_one(m: &Fixed) -> Fixed {
    let one = Fixed::from(1.0);
    let w = (m.clone() - &one) / &(m.clone() + &one);
    let square = w.clone() * &w;
    let (mut sum, mut power, mut n) = (Fixed::default(), w, 1);
    while !power.is_zero() {
        sum = sum + &(power.clone() / n);
        n += 2;
        power = power * &square;
    }
    sum * 2
}
