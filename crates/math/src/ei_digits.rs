//! Ei at any precision.

use crate::num::big::Big;
use crate::num::precision::with_precision;
use crate::num::real::{Arithmetic, Real};

/// Σ xⁿ / (n n!)
fn power_series(x: &Real<Big>) -> Real<Big> {
    let (mut power, mut sum, mut n) = (x.clone(), x.clone(), 1.0);
    while n <= x.size() || !power.vanishes_beside(&sum, 0) {
        n += 1.0;
        power = power * x / n;
        sum = sum + &power / n;
    }
    sum
}

/// Ei of a number that is not zero, to the working precision or, near its zero, to that many places.
pub fn big_ei(x: &Real<Big>) -> Real<Big> {
    let bits = Big::precision() as u32 + 32;
    // Past this the least term of the asymptotic series, about e^-|x|, is below the last place.
    let far = (f64::from(bits) * std::f64::consts::LN_2).ceil() + 16.0;
    if x.size() >= far {
        return with_precision(bits, || {
            let (mut term, mut sum, mut n) = (Real::of(1.0), Real::of(1.0), 0.0);
            while !term.vanishes_beside(&sum, 0) {
                n += 1.0;
                term = term * n / x;
                sum = sum + &term;
            }
            Real(x.0.exp()) / x * sum
        });
    }
    // Ei(x) = γ + ln|x| + the series, which for x < 0 cancels from e^|x| down to e^-|x|. Euler's
    // constant comes from the same formula at an argument so negative that Ei is negligible.
    let cancelled = |size: f64| (size * std::f64::consts::LOG2_E) as u32;
    let extra = if *x < 0.0 { cancelled(x.size()) } else { 0 };
    let negligible_at = Real::<Big>::of(-far - f64::from(extra));
    let gamma = with_precision(bits + extra + cancelled(negligible_at.size()), || {
        -(Real(negligible_at.abs().0.ln()) + power_series(&negligible_at))
    });
    with_precision(bits + 2 * extra, || gamma + Real(x.abs().0.ln()) + power_series(x))
}
