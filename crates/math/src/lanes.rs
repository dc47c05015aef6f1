//! Double-double polynomials, at one point or at several at once.
//!
//! Horner's rule is compensated: the high words run through plain `f64` steps, whose exact rounding errors
//! are gathered, with the low words, in a second `f64` recurrence. The result is within a few
//! 2⁻¹⁰⁶ of the sum of the terms' sizes. Lanes never mix, so the width does not change a bit.

use crate::num::dd::Dd;
use crate::num::fma::mul_add;
use crate::num::real::Real;

/// Samples evaluated together: two AVX2 registers, which hides most of the latency.
pub const LANES: usize = 8;

/// Lets a slice of [`Real`] serve as coefficients without a copy.
pub trait Coefficient {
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

/// `N` double-doubles, with like words side by side.
#[derive(Clone, Copy)]
pub struct Lanes<const N: usize> {
    pub hi: [f64; N],
    pub lo: [f64; N],
}

/// The polynomial at each point, not yet normalised. Terms from `rough_from` on must be under
/// 2⁻⁵² of the total, and are summed in plain `f64`.
#[inline(always)]
pub fn horner_lanes<const N: usize>(
    coefficients: &[impl Coefficient],
    rough_from: usize,
    x: &Lanes<N>,
) -> Lanes<N> {
    let (fine, rough) = coefficients.split_at(rough_from.min(coefficients.len()));
    let mut sum = Lanes { hi: [0.0; N], lo: [0.0; N] };
    for coefficient in rough.iter().rev() {
        for lane in 0..N {
            sum.hi[lane] = mul_add(sum.hi[lane], x.hi[lane], coefficient.value().hi);
        }
    }
    for coefficient in fine.iter().rev() {
        let coefficient = coefficient.value();
        for lane in 0..N {
            let product = Dd::product(sum.hi[lane], x.hi[lane]);
            let next = Dd::sum(product.hi, coefficient.hi);
            let errors = mul_add(sum.hi[lane], x.lo[lane], product.lo + coefficient.lo) + next.lo;
            sum.lo[lane] = mul_add(sum.lo[lane], x.hi[lane], errors);
            sum.hi[lane] = next.hi;
        }
    }
    sum
}

/// [`horner_lanes`] at one point.
#[inline(always)]
pub(crate) fn horner(coefficients: &[impl Coefficient], rough_from: usize, x: Dd) -> Dd {
    let sum = horner_lanes(coefficients, rough_from, &Lanes { hi: [x.hi], lo: [x.lo] });
    Dd::sum(sum.hi[0], sum.lo[0])
}
