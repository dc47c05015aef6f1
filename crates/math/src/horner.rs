//! Double-double polynomials.
//!
//! Horner's rule is compensated: the high words run through plain `f64` steps, whose exact rounding errors
//! are gathered, with the low words, in a second `f64` recurrence. The result is within a few
//! 2⁻¹⁰⁶ of the sum of the terms' sizes.

use crate::num::dd::Dd;
use crate::num::fma::mul_add;
use crate::num::real::Real;

/// Lets a slice of [`Real`] serve as coefficients without a copy.
pub(crate) trait Coefficient {
    fn value(&self) -> Dd;
}

impl Coefficient for Dd {
    #[inline(always)]
    fn value(&self) -> Dd {
        *self
    }
}

impl Coefficient for Real<Dd> {
    #[inline(always)]
    fn value(&self) -> Dd {
        self.0
    }
}

/// Terms from `rough_from` on must be under 2⁻⁵² of the total, and are summed in plain `f64`.
#[inline(always)]
pub(crate) fn horner(coefficients: &[impl Coefficient], rough_from: usize, x: Dd) -> Dd {
    let (fine, rough) = coefficients.split_at(rough_from.min(coefficients.len()));
    let (mut hi, mut lo) = (0.0, 0.0);
    for coefficient in rough.iter().rev() {
        hi = mul_add(hi, x.hi, coefficient.value().hi);
    }
    for coefficient in fine.iter().rev() {
        let coefficient = coefficient.value();
        let product = Dd::product(hi, x.hi);
        let next = Dd::sum(product.hi, coefficient.hi);
        lo = mul_add(lo, x.hi, mul_add(hi, x.lo, product.lo + coefficient.lo) + next.lo);
        hi = next.hi;
    }
    Dd::sum(hi, lo)
}
