//! The Taylor series of four variables on one panel.

use crate::margins::{DRAFT_FINE_TERMS as FINE, DRAFT_ORDER as ORDER};
use crate::num::quad::{Compensated, Quad, Simd};

#[derive(Clone)]
pub(super) struct Series {
    pub(super) terms: [Compensated; ORDER + 1],
    /// The error at the start, with its slack, and how fast it grows.
    pub(super) error: [Quad; 2],
}

impl Series {
    pub(super) const ZERO: Self =
        Self { terms: [Compensated::ZERO; ORDER + 1], error: [Quad::ZERO; 2] };

    /// The values at `N` points, whose steps do not wait on each other.
    #[inline(always)]
    pub(super) fn at<const N: usize>(
        &self,
        simd: impl Simd,
        points: &[Quad; N],
    ) -> [Compensated; N] {
        let mut sums = [Compensated::exact(self.terms[ORDER].hi); N];
        for term in self.terms[FINE..ORDER].iter().rev() {
            for (sum, &x) in sums.iter_mut().zip(points) {
                sum.hi = simd.mul_add(sum.hi, x, term.hi);
            }
        }
        for &term in self.terms[..FINE].iter().rev() {
            for (sum, &x) in sums.iter_mut().zip(points) {
                *sum = simd.horner_step(*sum, x, term);
            }
        }
        sums
    }
}

/// Σ |term n| xⁿ.
#[inline(always)]
pub(super) fn total_size(simd: impl Simd, terms: &[Compensated], x: f64) -> Quad {
    let mut sum = Quad::ZERO;
    for term in terms.iter().rev() {
        sum = simd.mul_add(sum, Quad::splat(x), simd.abs(term.hi));
    }
    sum
}
