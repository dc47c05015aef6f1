//! A stretch of motion held as Taylor polynomials, and how long such a stretch may be.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;

use super::errors::Errors;
use crate::margins::{FORMULA, TAIL_BITS};

/// Position and velocity on one axis, in powers of the time elapsed over 2^`exponent`.
#[derive(Clone, Debug)]
pub(crate) struct Panel<A> {
    pub(crate) exponent: i32,
    pub(crate) position: Polynomial<A>,
    pub(crate) velocity: Polynomial<A>,
    /// The error that the panel adds to the velocity, in last places.
    pub(super) error: f64,
}

impl<A: Kernels> Panel<A> {
    /// The position is the velocity's quadrature: its polynomial, integrated term by term.
    #[inline(always)]
    pub(super) fn new(
        position: Real<A>,
        velocity: Polynomial<A>,
        exponent: i32,
        error: f64,
    ) -> Self {
        Self { exponent, position: velocity.integral(position, exponent), velocity, error }
    }

    /// The errors of the position and velocity after `time`, leaving out how the law amplifies them.
    #[inline(always)]
    pub(crate) fn errors(&self, time: f64, start: &Errors) -> [f64; 2] {
        let velocity = start.velocity + start.force * time + self.error;
        [start.position + FORMULA * self.position.0[0].size() + velocity * time, velocity]
    }
}

/// The highest order kept. It makes a panel about a tenth of the radius of convergence.
pub(crate) fn order<A: Kernels>() -> usize {
    A::precision() as usize * 3 / 10
}

/// A series with room for every order.
#[inline(always)]
pub(super) fn starting_with<A: Kernels>(first: Real<A>) -> Vec<Real<A>> {
    let mut terms = Vec::with_capacity(order::<A>() + 1);
    terms.push(first);
    terms
}

/// The terms so far in plain `f64`, in which a recurrence can go on to the rough orders.
#[inline(always)]
pub(super) fn roughened<A: Kernels>(terms: &[Real<A>]) -> Vec<Real<f64>> {
    let mut rough = Vec::with_capacity(order::<A>() + 1);
    rough.extend(terms.iter().map(Real::through_f64));
    rough
}

/// Takes over the orders that only `rough` has.
#[inline(always)]
pub(super) fn complete<A: Kernels>(terms: &mut Vec<Real<A>>, rough: &[Real<f64>]) {
    terms.extend(rough[terms.len()..].iter().map(Real::through_f64));
}

/// log2 of the largest argument at which the series keeps its accuracy, relative to 2^`size`: the
/// last two terms are below the working precision, and the first two rough ones are below 2⁻⁵².
#[inline(always)]
pub(super) fn reach<A: Kernels>(terms: &[Real<A>], size: f64) -> f64 {
    // A body may start from rest, and even with no acceleration, but then not with no jerk.
    reach_beside(
        terms,
        size.max(terms[0].bits()).max(terms[1].bits() - 3.0).max(terms[2].bits() - 6.0),
    )
}

/// [`reach`], relative to 2^`size` alone.
#[inline(always)]
pub(crate) fn reach_beside<A: Kernels>(terms: &[Real<A>], size: f64) -> f64 {
    let within = |n: usize, bits: i32| match terms.get(n) {
        Some(term) if !term.is_zero() => (size - f64::from(bits) - term.bits()) / n as f64,
        _ => f64::INFINITY,
    };
    let (last, fine) = (terms.len() - 1, A::precision() - TAIL_BITS);
    let rough = within(A::ROUGH_FROM, 52).min(within(A::ROUGH_FROM.saturating_add(1), 54));
    within(last, fine).min(within(last - 1, fine - 3)).min(rough)
}

/// 2^`bits`, rounded down to five binary digits, so that panels' start times add up exactly.
#[inline(always)]
pub(super) fn length<A: Kernels>(bits: f64) -> Real<A> {
    let whole = bits.floor();
    Real::of((libm::exp2(bits - whole) * 16.0).floor()).shifted(whole as i32 - 4)
}
