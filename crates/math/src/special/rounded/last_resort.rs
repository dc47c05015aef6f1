//! The last resort: power series in [`Fixed`], with bits enough to ignore all cancellation.
//!
//! For |x| <= 1024 a rounding of 2⁻³⁰⁷² grows by less than e¹⁰²⁴ < 2¹⁴⁷⁸, and there are fewer than
//! 2¹³ terms. With the error of γ, the result is within 2⁻¹⁴⁰⁰, which is 2⁻³²⁶ of the smallest
//! subnormal. Past 1024, e^-|x| is below that error. No stored constant is used, so this is also
//! the source of the tables.

use std::sync::LazyLock;

use super::fixed::Fixed;

pub(super) static LN_2: LazyLock<Fixed> = LazyLock::new(|| ln_near_one(&Fixed::from(2.0)));

/// Euler's constant, from γ + ln 1024 + Σ (-1024)ⁿ/(n n!) = Ei(-1024), which is below 2⁻¹⁴⁸⁷.
pub(super) static GAMMA: LazyLock<Fixed> =
    LazyLock::new(|| LN_2.clone() * -10 - &power_series(&Fixed::from(-1024.0)));

/// Ei(x) = γ + ln|x| + Σ xⁿ/(n n!), for a nonzero `x` of magnitude at most 1024.
pub fn ei(x: &Fixed) -> Fixed {
    ln(&x.abs()) + &GAMMA + &power_series(x)
}

/// e⁻ˣ Ei(x), within 2⁻⁶⁴⁰ of 1/x. From 512, the asymptotic series is cut at its least term or before.
pub(super) fn scaled_ei(x: &Fixed) -> Fixed {
    if x.abs() < Fixed::from(512.0) {
        return ei(x) / &exp(x);
    }
    let (mut sum, mut term, mut n) = (Fixed::default(), Fixed::from(1.0) / x, 0);
    while !term.is_zero() && n < 512 {
        sum = sum + &term;
        n += 1;
        term = term * n / x;
    }
    sum
}

/// For an `x` of at least -1024.
pub(super) fn ein(x: &Fixed) -> Fixed {
    if *x > Fixed::from(1024.0) { ln(x) + &GAMMA } else { power_series(&(x.clone() * -1)) * -1 }
}

/// For a magnitude of at most 1024.
pub(super) fn exp(x: &Fixed) -> Fixed {
    phi(0, x)
}

/// φₖ(x) = Σ xⁿ/(n + k)!, for k <= 2 and an `x` of at most 1024.
pub(super) fn phi(k: usize, x: &Fixed) -> Fixed {
    let one = Fixed::from(1.0);
    if *x < Fixed::from(-1024.0) {
        // φₖ₊₁ = (φₖ - 1/k!)/x, from φ₀ = 0. That makes φ₂(-2⁵⁴) an exact tie, which the missing eˣ
        // breaks upwards, as `to_f64` does.
        return (0..k).fold(Fixed::default(), |phi, _| (phi - &one) / x);
    }
    let mut n = k as i32;
    let (mut sum, mut term) = (Fixed::default(), one / n.max(1));
    while !term.is_zero() {
        sum = sum + &term;
        n += 1;
        term = term * x / n;
    }
    sum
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
