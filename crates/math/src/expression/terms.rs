//! The known Taylor coefficients of a formula, with the errors of the first few.

use std::ops::RangeInclusive;

use crate::kernels::Kernels;
use crate::margins::{LEAST_ERROR, ROUNDING};
use crate::num::ball::Ball;
use crate::num::real::Real;

/// Coefficients below this order carry their error. A series in which they all vanish is zero.
pub const JUDGED_ORDERS: usize = 6;

pub(super) struct Terms<A> {
    pub(super) terms: Vec<Real<A>>,
    radii: [f64; JUDGED_ORDERS],
}

impl<A: Kernels> Terms<A> {
    pub(super) fn new() -> Self {
        Self { terms: Vec::new(), radii: [0.0; JUDGED_ORDERS] }
    }

    pub(super) fn term(&self, order: usize) -> Ball<A> {
        match self.terms.get(order) {
            Some(term) => {
                Ball { value: term.clone(), radius: self.radii.get(order).copied().unwrap_or(0.0) }
            }
            None => Ball::exact(0.0),
        }
    }

    pub(super) fn push(&mut self, term: Ball<A>) {
        if let Some(radius) = self.radii.get_mut(self.terms.len()) {
            *radius = term.radius;
        }
        self.terms.push(term.value);
    }

    /// The sum of `self[j] other[n - j]` for j in `range`.
    pub(super) fn convolve(&self, other: &Self, n: usize, range: RangeInclusive<usize>) -> Ball<A> {
        let first = (n + 1).saturating_sub(other.terms.len()).max(*range.start());
        let last = (self.terms.len() - 1).min(*range.end());
        if first > last {
            return Ball::exact(0.0);
        }
        let (own, others) = (&self.terms[first..=last], &other.terms[n - last..=n - first]);
        let value = A::fastest(
            #[inline(always)]
            || A::convolve(own, others),
        );
        let radius = |j: usize| {
            let (a, b) = (self.term(j), other.term(n - j));
            if a.is_exactly(0.0) || b.is_exactly(0.0) {
                return 0.0;
            }
            let (a_size, b_size) = (a.value.size(), b.value.size());
            (a_size * (b.radius + 2.0 * ROUNDING * b_size) + b_size * a.radius).max(LEAST_ERROR)
        };
        let is_judged = last.max(n - first) < JUDGED_ORDERS;
        Ball { value, radius: if is_judged { (first..=last).map(radius).sum() } else { 0.0 } }
    }
}
