//! The exponential and the logarithm in double-double, each good to about 2⁻¹⁰³.

use std::sync::LazyLock;

use crate::horner::horner;
use crate::num::dd::Dd;
use crate::num::fma::{mul_add, residual};
use crate::num::real::Arithmetic;
use crate::num::wide::Wide;

const LN_2: Dd = Dd::new(std::f64::consts::LN_2, 2.319_046_813_846_299_6e-17);
/// Below this, differences of exponentials are summed as series.
pub(super) const SERIES_LIMIT: f64 = 0.25;

struct Tables {
    /// 2^(j/64)
    coarse: [Dd; 64],
    /// 2^(j/4096)
    fine: [Dd; 64],
    /// 1/(j+2)!, up to where 0.25^j/(j+2)! is below 2⁻¹⁰⁸.
    inverse_factorials: [Dd; 20],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let two_to_the = |power: f64| {
        let x = LN_2 * power;
        (1..=30).rev().fold(Dd::from(1.0), |tail, n| tail * x / f64::from(n) + 1.0)
    };
    Tables {
        coarse: std::array::from_fn(|j| two_to_the(j as f64 / 64.0)),
        fine: std::array::from_fn(|j| two_to_the(j as f64 / 4096.0)),
        // Factorials up to 22! are exact in f64.
        inverse_factorials: std::array::from_fn(|j| {
            Dd::from(1.0) / (2..=j + 2).map(|n| n as f64).product::<f64>()
        }),
    }
});

/// e^x as a mantissa and a power of two. Below e^(-10⁶) it is zero.
// With x = n ln2/4096 + r and |r| < 2^-13.5, the terms of e^r from r⁴ on are under 2^-58 and need
// only f64, and those from r⁸ on are under 2^-123.
#[inline(always)]
pub(super) fn exp_parts(x: Dd) -> (Dd, i32) {
    if x.hi < -1e6 {
        return (Dd::default(), 0);
    }
    let tables = &*TABLES;
    let unit = LN_2.scaled(1.0 / 4096.0);
    let n = (x.hi * (1.0 / unit.hi)).round_ties_even();
    // The residual is exact: it is a short multiple of the unit's last place.
    let r = Dd::sum(residual(x.hi, n, unit.hi), mul_add(-n, unit.lo, x.lo));
    let n = n as i64;
    let table = tables.coarse[(n >> 6 & 63) as usize] * tables.fine[(n & 63) as usize];
    // e^r = (1 + r) + r² (1/2 + r/6 + ...). The table joins each part while the series is summed.
    let (linear, square) = (table.mul_add(r, table), table * r * r);
    let series = horner(&tables.inverse_factorials[..6], 2, r);
    (square.mul_add(series, linear), (n >> 12) as i32)
}

/// (e^-z - 1 + z) / z² = 1/2! - z/3! + z²/4! - ..., for |z| up to [`SERIES_LIMIT`].
#[inline(always)]
pub(super) fn second_difference(z: Dd) -> Dd {
    horner(&TABLES.inverse_factorials, 11, -z)
}

/// ln(1 + x), for |x| up to 0.2.
// With y the f64 logarithm, d = (1 + x) e^-y - 1 is about 2^-53 y, and the answer is y + d - d²/2.
#[inline(always)]
fn ln_near_one(x: Dd) -> Dd {
    let y = libm::log1p(x.hi);
    let exp_m1 = (second_difference(y.into()) * y + -1.0) * y;
    let d = x + exp_m1 + x * exp_m1;
    d + -0.5 * d.hi * d.hi + y
}

/// ln x, for x > 0. A double-double holds 1 - share exactly, so this serves as `ln_1p` too.
#[inline(always)]
pub(super) fn ln(x: Dd) -> Dd {
    if (x.hi - 1.0).abs() <= 0.2 {
        return ln_near_one(x + -1.0);
    }
    let y = libm::log(x.hi);
    let (inverse, inverse_exponent) = exp_parts((-y).into());
    let (mantissa, exponent) = Wide::new(x, 0).parts();
    let d = mantissa.shifted(exponent + inverse_exponent).mul_add(inverse, (-1.0).into());
    d + -0.5 * d.hi * d.hi + y
}
