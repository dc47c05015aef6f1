//! The Taylor series of four variables on one panel, side by side.

use truearc_math::num::quad::{Compensated, Quad, Simd};

use crate::margins::Aim;

#[derive(Clone, Copy)]
pub(super) struct Series<'a> {
    pub(super) terms: &'a [Quad],
    /// The low words of the first terms.
    pub(super) lows: &'a [Quad],
}

impl Aim {
    /// The room that one series takes: its terms, and then their low words.
    pub(super) fn stride(&self) -> usize {
        self.order + 1 + self.fine
    }
}

impl<'a> Series<'a> {
    /// One of those that are stored in a row.
    #[inline(always)]
    pub(super) fn among(all: &'a [Quad], aim: &Aim, which: usize) -> Self {
        let (terms, lows) = all[which * aim.stride()..][..aim.stride()].split_at(aim.order + 1);
        Self { terms, lows }
    }

    /// The values at `N` points, whose steps do not wait on each other.
    #[inline(always)]
    pub(super) fn at<const N: usize>(
        self,
        simd: impl Simd,
        points: &[Compensated; N],
    ) -> [Compensated; N] {
        let (fine, plain) = self.terms.split_at(self.lows.len());
        let mut sums = [Compensated::ZERO; N];
        for &term in plain.iter().rev() {
            for (sum, x) in sums.iter_mut().zip(points) {
                sum.hi = simd.mul_add(sum.hi, x.hi, term);
            }
        }
        for (&hi, &lo) in fine.iter().zip(self.lows).rev() {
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

/// For arguments up to `x`: the most that the terms past the first add in the direction of `sign`,
/// and the most that they add either way. The terms from `early` on are small. They count as
/// adding, `late_weight` times over, which leaves a share for those that were left out.
#[inline(always)]
pub(super) fn excursion(
    simd: impl Simd,
    terms: &[Quad],
    x: f64,
    sign: Quad,
    late_weight: f64,
) -> [Quad; 2] {
    const EARLY: usize = 11;
    let (mut size, x) = (total_size(simd, &terms[EARLY..], x), Quad::splat(x));
    let mut added = simd.mul(size, Quad::splat(late_weight));
    for &term in terms[1..EARLY].iter().rev() {
        added = simd.max(Quad::ZERO, simd.mul_add(added, x, simd.mul(term, sign)));
        size = simd.mul_add(size, x, simd.abs(term));
    }
    [simd.mul(added, x), simd.mul(size, x)]
}

/// `powi`, with the same bits on every platform.
#[inline(always)]
pub(super) fn power(mut base: f64, mut exponent: usize) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    result
}
