//! The Taylor series of four variables on one panel, side by side.

use truearc_math::kernels::Kernels;
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_math::num::real::Real;

use crate::margins::Aim;

/// So many plain terms make up nearly all of their sum, and are rounded as seldom as can be.
const LEADING_PLAIN: usize = 3;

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

    /// Fewer terms, and fewer low words.
    #[inline(always)]
    pub(super) fn abridged(self, [order, fine]: [usize; 2]) -> Self {
        Self { terms: &self.terms[..=order], lows: &self.lows[..fine] }
    }

    /// A bound on what [`Series::abridged`] adds to the error of a value, for arguments up to `x`.
    // The plain term j places past the fine ones meets at most 3 j + 2 errors of 2⁻⁵³ each: roundings,
    // and products that leave out the argument's low word. It is charged 3 j + 3.
    // What is left out counts twice. Both margins cover the rounding of the bound itself.
    #[inline(always)]
    pub(super) fn abridging_error(
        self,
        simd: impl Simd,
        [order, fine]: [usize; 2],
        x: f64,
    ) -> Quad {
        // Σ |term j| xʲ, and Σ (j + 1) |term j| xʲ.
        let (mut size, mut weighed) = (Quad::ZERO, Quad::ZERO);
        for &term in self.terms[fine..=order].iter().rev() {
            size = simd.mul_add(size, Quad::splat(x), simd.abs(term));
            weighed = simd.mul_add(weighed, Quad::splat(x), size);
        }
        let late = total_size(simd, &self.terms[order + 1..], x);
        let lows = total_size(simd, &self.lows[fine..], x);
        let left_out = simd.mul_add(late, Quad::splat(power(x, order + 1 - fine)), lows);
        let error =
            simd.mul_add(weighed, Quad::splat(1.5 * f64::EPSILON), simd.add(left_out, left_out));
        simd.mul(error, Quad::splat(power(x, fine)))
    }

    /// The values at `N` points, whose steps do not wait on each other.
    #[inline(always)]
    pub(super) fn at<const N: usize>(
        self,
        simd: impl Simd,
        points: &[Compensated; N],
    ) -> [Compensated; N] {
        let (fine, plain) = self.terms.split_at(self.lows.len());
        // The smallest terms are two series in x², whose steps do not wait on each other either.
        let (early, late) = plain.split_at(LEADING_PLAIN + (plain.len() - LEADING_PLAIN) % 2);
        let (mut squares, mut halves) = ([Quad::ZERO; N], [[Quad::ZERO; 2]; N]);
        for (square, x) in squares.iter_mut().zip(points) {
            *square = simd.mul(x.hi, x.hi);
        }
        for &[even, odd] in late.as_chunks().0.iter().rev() {
            for (sums, &square) in halves.iter_mut().zip(&squares) {
                *sums = [simd.mul_add(sums[0], square, even), simd.mul_add(sums[1], square, odd)];
            }
        }
        let mut sums = [Compensated::ZERO; N];
        for ((sum, [even, odd]), x) in sums.iter_mut().zip(halves).zip(points) {
            sum.hi = simd.mul_add(odd, x.hi, even);
        }
        for &term in early.iter().rev() {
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

/// The values at `x` of the variables from the place `first` on, whose series are `all` in a row.
pub(super) fn fill_values<A: Kernels>(
    all: &[Quad],
    aim: &Aim,
    first: usize,
    x: &Real<A>,
    values: &mut [Real<A>],
) {
    with_simd!(|simd| {
        let (x, mut found) = ([Compensated::splat(x.narrowed())], Compensated::ZERO);
        for (place, value) in (first..).zip(values) {
            if place == first || place % 4 == 0 {
                found = simd.normalized(Series::among(all, aim, place / 4).at(simd, &x)[0]);
            }
            *value = Real(A::of_dd(found.lane(place % 4)));
        }
    })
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
