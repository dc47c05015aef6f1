//! The exponential integral, correctly rounded.
//!
//! Three methods are tried in turn. The first two return an [`Estimate`] with a bound on its error,
//! and are believed only if every number within that bound rounds to the same `f64`.
//!
//! | Module            | Arithmetic          | Error                          |
//! |-------------------|---------------------|--------------------------------|
//! | [`fast`]          | `f64` and tables    | 2⁻⁶² of the value              |
//! | [`double_double`] | two `f64`           | 2⁻⁹⁴ of the terms that it sums |
//! | [`last_resort`]   | 3,072-bit fractions | 2⁻¹⁴⁰⁰, absolute               |

pub(super) mod digits;
mod double_double;
mod estimate;
mod fast;
mod fixed;
#[cfg(test)]
mod generate;
mod last_resort;
#[rustfmt::skip]
mod tables;
#[cfg(test)]
mod tests;

use crate::num::cpu::fastest;
use estimate::Estimate;
use fixed::Fixed;

/// Ei overflows from about 716.36.
const INFINITE_ABOVE: f64 = 717.0;
/// Ei rounds to -0 from about -738.53.
const ZERO_BELOW: f64 = -739.0;

/// The exponential integral Ei(x): the principal value of ∫ eᵗ/t dt from -∞ to `x`.
///
/// The result is the `f64` nearest to the exact value, with the same bits on every platform. That
/// includes arguments next to the zero at 0.3725…, subnormal arguments and subnormal results. The
/// claim rests on written error bounds and on tests against Arb and MPFR, not on a formal proof.
///
/// | `x`                  | `ei(x)` |
/// |----------------------|---------|
/// | ±0                   | -∞      |
/// | above 716.36, or +∞  | +∞      |
/// | below -738.53, or -∞ | -0      |
/// | NaN                  | NaN     |
///
/// For x > 0, the other exponential integral E₁(x) is `-ei(-x)`.
///
/// ```
/// use truearc::ei;
///
/// assert_eq!(ei(1.0), 1.8951178163559368);
/// assert_eq!(ei(0.3725074107813666), -5.1196989365556847e-17); // next to the zero
/// assert_eq!(ei(0.0), f64::NEG_INFINITY);
/// ```
#[must_use]
pub fn ei(x: f64) -> f64 {
    fastest(
        #[inline(always)]
        move || match fast::estimate(x).and_then(Estimate::round_normal) {
            Some(value) => value,
            None => without_fast_path(x),
        },
    )
}

#[cold]
#[inline(never)]
fn without_fast_path(x: f64) -> f64 {
    if x.is_nan() {
        x
    } else if x == 0.0 {
        f64::NEG_INFINITY
    } else if x > INFINITE_ABOVE {
        f64::INFINITY
    } else if x < ZERO_BELOW {
        -0.0
    } else {
        fastest(
            #[inline(always)]
            move || double_double::estimate(x).round(),
        )
        .unwrap_or_else(|| last_resort::ei(&Fixed::from(x)).to_f64())
    }
}
