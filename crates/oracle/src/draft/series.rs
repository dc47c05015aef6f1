//! The Taylor series of four variables on one panel.

use truearc_math::num::quad::{Compensated, Quad, Simd};

use crate::margins::{DRAFT_FINE_TERMS as FINE, DRAFT_ORDER as ORDER};

#[derive(Clone)]
pub(super) struct Series {
    pub(super) terms: [Quad; ORDER + 1],
    /// The low words of the first terms.
    lows: [Quad; FINE],
    /// The error at the start, with its slack, and how fast it grows.
    pub(super) error: [Quad; 2],
}

impl Series {
    pub(super) const ZERO: Self =
        Self { terms: [Quad::ZERO; _], lows: [Quad::ZERO; _], error: [Quad::ZERO; 2] };

    #[inline(always)]
    pub(super) fn term(&self, n: usize) -> Compensated {
        Compensated { hi: self.terms[n], lo: self.lows.get(n).copied().unwrap_or_default() }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, n: usize, term: Compensated) {
        self.terms[n] = term.hi;
        if let Some(low) = self.lows.get_mut(n) {
            *low = term.lo;
        }
    }

    /// The values at `N` points, whose steps do not wait on each other.
    #[inline(always)]
    pub(super) fn at<const N: usize>(
        &self,
        simd: impl Simd,
        points: &[Quad; N],
    ) -> [Compensated; N] {
        let mut sums = [Compensated::exact(self.terms[ORDER]); N];
        for &term in self.terms[FINE..ORDER].iter().rev() {
            for (sum, &x) in sums.iter_mut().zip(points) {
                sum.hi = simd.mul_add(sum.hi, x, term);
            }
        }
        for (&hi, &lo) in self.terms[..FINE].iter().zip(&self.lows).rev() {
            for (sum, &x) in sums.iter_mut().zip(points) {
                *sum = simd.horner_step(*sum, x, Compensated { hi, lo });
            }
        }
        sums
    }
}

/// Σ |term n| xⁿ.
#[inline(always)]
pub(super) fn total_size(simd: impl Simd, terms: &[Quad], x: f64) -> Quad {
    let mut sum = Quad::ZERO;
    for &term in terms.iter().rev() {
        sum = simd.mul_add(sum, Quad::splat(x), simd.abs(term));
    }
    sum
}
