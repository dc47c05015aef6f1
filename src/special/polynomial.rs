//! Polynomials: evaluation, term-by-term quadrature, and finding every change of sign.

use super::Kernels;
use crate::num::real::Real;

/// Coefficients, the constant first.
#[derive(Clone, Debug)]
pub(crate) struct Polynomial<A>(pub(crate) Vec<Real<A>>);

impl<A: Kernels> Polynomial<A> {
    #[inline(always)]
    pub(crate) fn at(&self, x: &Real<A>) -> Real<A> {
        A::horner(&self.0, x)
    }

    pub(crate) fn coefficient(&self, order: usize) -> Real<A> {
        self.0.get(order).cloned().unwrap_or_else(Real::zero)
    }

    fn derivative(&self) -> Self {
        Self(
            self.0
                .iter()
                .enumerate()
                .skip(1)
                .map(|(n, coefficient)| coefficient * n as f64)
                .collect(),
        )
    }

    /// `constant` plus 2^`exponent` times the integral from zero.
    #[inline(always)]
    pub(crate) fn integral(&self, constant: Real<A>, exponent: i32) -> Self {
        let mut terms = Vec::with_capacity(self.0.len() + 1);
        terms.push(constant);
        for (n, coefficient) in self.0.iter().enumerate() {
            terms.push((coefficient / (n + 1) as f64).shifted(exponent));
        }
        Self(terms)
    }

    /// The polynomial of x whose value is this one's at 2^`exponent` x.
    pub(crate) fn stretched(&self, exponent: i32) -> Self {
        Self(
            self.0
                .iter()
                .zip(0..)
                .map(|(coefficient, n)| coefficient.shifted(n * exponent))
                .collect(),
        )
    }

    pub(crate) fn negated(&self) -> Self {
        Self(self.0.iter().map(|coefficient| -coefficient).collect())
    }

    /// Adds `weight` times `terms`.
    pub(crate) fn accumulate(&mut self, weight: &Real<A>, terms: &[Real<A>]) {
        if self.0.len() < terms.len() {
            self.0.resize(terms.len(), Real::zero());
        }
        for (sum, term) in self.0.iter_mut().zip(terms) {
            *sum = &*sum + weight * term;
        }
    }

    /// A lower bound on [0, `end`]: the constant, and only the terms that pull it down.
    fn floor(&self, end: &Real<A>) -> Real<A> {
        let pulls = self.0.iter().skip(1).rev().fold(Real::zero(), |tail: Real<A>, coefficient| {
            (tail + coefficient).min(Real::zero()) * end
        });
        pulls + self.coefficient(0)
    }

    /// The points in (0, `end`) where the slope changes sign, in order.
    ///
    /// By Rolle's theorem a function is monotone between the sign changes of its derivative, so it
    /// changes sign at most once between two of them. The recursion ends at the first derivative
    /// that provably keeps its sign. Nothing is sampled, so no pair of close roots is missed.
    fn turning_points(&self, end: &Real<A>) -> Vec<Real<A>> {
        let slope = self.derivative();
        if slope.floor(end) >= 0.0 || slope.negated().floor(end) >= 0.0 {
            return Vec::new();
        }
        let (mut left, mut left_value, mut roots) =
            (Real::zero(), slope.coefficient(0), Vec::new());
        for right in slope.turning_points(end).into_iter().chain([end.clone()]) {
            let right_value = slope.at(&right);
            if left_value > 0.0 && right_value < 0.0 {
                roots.push(slope.falling_root(&left, &right, &[]));
            } else if left_value < 0.0 && right_value > 0.0 {
                roots.push(slope.negated().falling_root(&left, &right, &[]));
            }
            if !right_value.is_zero() || left_value.is_zero() {
                (left, left_value) = (right, right_value);
            }
        }
        roots
    }

    /// The first point in [`from`, `end`] where the value passes through zero on its way to below
    /// `-noise`. A dip that stays within the noise is a touch, not a crossing. `guesses` may hold
    /// an estimate of the root.
    pub(crate) fn first_descent(
        &self,
        noise: &Self,
        from: &Real<A>,
        end: &Real<A>,
        guesses: &[Real<A>],
    ) -> Option<Real<A>> {
        if self.floor(end) >= -noise.coefficient(0) {
            return None;
        }
        let mut left = from.clone();
        let turns = self.turning_points(end).into_iter().filter(|turn| turn > from);
        for right in turns.chain([end.clone()]) {
            if self.at(&right) < -noise.at(&right) {
                return Some(if self.at(&left) > 0.0 {
                    self.falling_root(&left, &right, guesses)
                } else {
                    left
                });
            }
            left = right;
        }
        None
    }

    /// Where the first three terms fall through zero, in the form that does not cancel.
    fn quadratic_guess(&self) -> Option<Real<A>> {
        let [c, b, a] = [0, 1, 2].map(|order| self.coefficient(order));
        let discriminant = &b * &b - &a * &c * 4.0;
        match discriminant > 0.0 {
            true if b < 0.0 => Some(c * 2.0 / (discriminant.sqrt() - b)),
            true if !a.is_zero() => Some((discriminant.sqrt() + b) / (a * -2.0)),
            _ => None,
        }
    }

    /// The root between a positive value at `left` and a negative one at `right`, by Newton's
    /// method, with bisection whenever a step would leave the bracket.
    fn falling_root(&self, left: &Real<A>, right: &Real<A>, guesses: &[Real<A>]) -> Real<A> {
        let (mut left, mut right, slope) = (left.clone(), right.clone(), self.derivative());
        let guess = guesses
            .iter()
            .cloned()
            .chain(self.quadratic_guess())
            .find(|x| left < *x && *x <= right);
        let mut x = guess.unwrap_or_else(|| (&left + &right) * 0.5);
        let mut last_step = f64::INFINITY;
        for _ in 0..8 * A::precision() {
            let (value, slope) = (self.at(&x), slope.at(&x));
            if value.is_zero() {
                break;
            }
            *(if value > 0.0 { &mut left } else { &mut right }) = x.clone();
            let newton = (slope < 0.0)
                .then(|| &x - value / slope)
                .filter(|next| left <= *next && *next <= right);
            let is_newton = newton.is_some();
            let next = newton.unwrap_or_else(|| (&left + &right) * 0.5);
            let step = (&next - &x).bits() - x.bits();
            x = next;
            // Near a double root, rounding stops Newton's steps from shrinking before the last bit.
            let stalled = is_newton && step >= last_step && step < -f64::from(A::precision() / 2);
            if stalled || step < f64::from(4 - A::precision()) {
                break;
            }
            last_step = if is_newton { step } else { f64::INFINITY };
        }
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::Dd;

    fn with_roots(sign: f64, roots: &[f64]) -> Polynomial<Dd> {
        roots.iter().fold(Polynomial(vec![Real::of(sign)]), |factor, &root| {
            let mut product =
                Polynomial([Real::zero()].into_iter().chain(factor.0.clone()).collect());
            product.accumulate(&Real::of(-root), &factor.0);
            product
        })
    }

    fn first(polynomial: &Polynomial<Dd>) -> Option<f64> {
        let noise = Polynomial(vec![Real::of(1e-30)]);
        polynomial
            .first_descent(&noise, &Real::zero(), &Real::of(1.0), &[])
            .map(|root| root.rounded())
    }

    #[test]
    fn close_roots_are_told_from_a_touch() {
        assert_eq!(first(&with_roots(-1.0, &[0.3, 0.3 + 1e-12, 0.9])), Some(0.3));
        assert_eq!(first(&with_roots(-1.0, &[0.3, 0.3, 0.9])), Some(0.9));
        assert_eq!(first(&with_roots(1.0, &[0.3, 0.3, -2.0, -3.0])), None);
    }

    #[test]
    fn a_root_at_the_start_counts_only_if_the_value_falls() {
        assert_eq!(first(&with_roots(-1.0, &[0.0, 1e-40, -1.0])), Some(1e-40));
        assert_eq!(first(&with_roots(-1.0, &[0.0, -1.0])), Some(0.0));
    }
}
