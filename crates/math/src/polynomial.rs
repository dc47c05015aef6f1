//! Polynomials: evaluation, term-by-term quadrature, and finding every change of sign.

use crate::kernels::Kernels;
use crate::num::real::Real;

/// Coefficients, the constant first.
#[derive(Clone, Debug)]
pub struct Polynomial<A>(pub Vec<Real<A>>);

/// Where a polynomial comes down to zero.
#[derive(Debug, PartialEq)]
pub enum Descent<A> {
    Crossing(Real<A>),
    /// A turning point so near zero that rounding hides which side it is on.
    Touch(Real<A>),
}

impl<A: Kernels> Polynomial<A> {
    pub fn at(&self, x: &Real<A>) -> Real<A> {
        A::fastest(
            #[inline(always)]
            || A::horner(&self.0, x),
        )
    }

    pub fn coefficient(&self, order: usize) -> Real<A> {
        self.0.get(order).cloned().unwrap_or_else(Real::zero)
    }

    pub fn derivative(&self) -> Self {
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
    pub fn integral(&self, constant: Real<A>, exponent: i32) -> Self {
        let mut terms = Vec::with_capacity(self.0.len() + 1);
        terms.push(constant);
        for (n, coefficient) in self.0.iter().enumerate() {
            terms.push((coefficient / (n + 1) as f64).shifted(exponent));
        }
        Self(terms)
    }

    /// The polynomial of x whose value is this one's at 2^`exponent` x.
    pub fn stretched(&self, exponent: i32) -> Self {
        Self(
            self.0
                .iter()
                .zip(0..)
                .map(|(coefficient, n)| coefficient.shifted(n * exponent))
                .collect(),
        )
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|coefficient| -coefficient).collect())
    }

    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), Real::zero());
        for (sum, term) in self.0.iter_mut().zip(&other.0) {
            *sum = &*sum + term;
        }
    }

    /// The value and the slope, in plain `f64`.
    pub fn rough_at(&self, x: f64) -> [f64; 2] {
        self.0.iter().rev().fold([0.0; 2], |[value, slope], term| {
            [value * x + term.approximate(), slope * x + value]
        })
    }

    /// Whether the value surely stays at least `margin` from zero on [0, `end`]: whether the constant
    /// outweighs all the terms that pull against it. Plain `f64` settles all but the close cases.
    fn keeps_sign(&self, end: &Real<A>, margin: &Real<A>) -> bool {
        let Some((first, rest)) = self.0.split_first() else { return true };
        let sign = if self.0.iter().find(|term| !term.is_zero()).is_some_and(|term| *term < 0.0) {
            -1.0
        } else {
            1.0
        };
        let x = end.approximate();
        let [pulled, size] = rest.iter().rev().fold([0.0_f64; 2], |[pulled, size], term| {
            let term = sign * term.approximate();
            [(pulled + term).min(0.0) * x, (size + term.abs()) * x]
        });
        let spare = first.size() + pulled - margin.approximate();
        if spare.abs() > 1e-12 * (size + first.size()) + 1e-280 {
            return spare > 0.0;
        }
        let pulled = rest
            .iter()
            .rev()
            .fold(Real::zero(), |tail: Real<A>, term| (tail + term * sign).min(Real::zero()) * end);
        first.abs() + pulled >= *margin
    }

    /// The points in (0, `end`) where the slope changes sign, in order.
    ///
    /// By Rolle's theorem a function is monotone between the sign changes of its derivative, so it
    /// changes sign at most once between two of them. The recursion ends at the first derivative
    /// that provably keeps its sign. Nothing is sampled, so no pair of close roots is missed.
    fn turning_points(&self, end: &Real<A>) -> Vec<Real<A>> {
        let slope = self.derivative();
        if slope.keeps_sign(end, &Real::zero()) {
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

    /// Each place in (0, `end`] at which the value falls through zero, or dips to within `noise` of
    /// it, in order. The value at 0 must not be zero. `guesses` may hold estimates of the roots.
    pub fn descents<'a>(
        &'a self,
        end: &Real<A>,
        noise: impl Fn(&Real<A>) -> Real<A> + 'a,
        guesses: impl Fn() -> Vec<Real<A>> + 'a,
    ) -> impl Iterator<Item = Descent<A>> + 'a {
        let is_clear = self.keeps_sign(end, &noise(end));
        let mut stops = if is_clear { Vec::new() } else { self.turning_points(end) };
        stops.extend((!is_clear).then(|| end.clone()));
        let count = stops.len();
        let (mut left, mut is_above) = (Real::zero(), self.0[0] > 0.0);
        stops.into_iter().enumerate().filter_map(move |(index, right)| {
            let value = self.at(&right);
            if value.abs() <= noise(&right) {
                return (index + 1 < count).then_some(Descent::Touch(right));
            }
            let falls = is_above && value < 0.0;
            let root =
                falls.then(|| Descent::Crossing(self.falling_root(&left, &right, &guesses())));
            (left, is_above) = (right, value > 0.0);
            root
        })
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

    fn descents(sign: f64, roots: &[f64]) -> Vec<(bool, f64)> {
        let polynomial =
            roots.iter().fold(Polynomial(vec![Real::<Dd>::of(sign)]), |factor, &root| {
                let mut product = Polynomial(factor.0.iter().map(|term| term * -root).collect());
                product.add(&Polynomial([Real::zero()].into_iter().chain(factor.0).collect()));
                product
            });
        let found = polynomial.descents(&Real::of(1.0), |_| Real::of(1e-30), Vec::new);
        let rounded = |descent| match descent {
            Descent::Crossing(x) => (true, x.rounded()),
            Descent::Touch(x) => (false, x.rounded()),
        };
        found.map(rounded).collect()
    }

    #[test]
    fn close_roots_are_told_from_a_touch() {
        assert_eq!(descents(-1.0, &[0.3, 0.3 + 1e-12, 0.9]), [(true, 0.3), (true, 0.9)]);
        assert_eq!(descents(-1.0, &[0.3, 0.3, 0.9]), [(false, 0.3), (true, 0.9)]);
        assert_eq!(descents(1.0, &[0.3, 0.3, -2.0, -3.0]), [(false, 0.3)]);
    }

    #[test]
    fn only_a_fall_counts_however_early() {
        assert_eq!(descents(-1.0, &[1e-40, -1.0]), [(true, 1e-40)]);
        assert_eq!(descents(-1.0, &[0.25, 0.5]), [(true, 0.5)]);
    }
}
