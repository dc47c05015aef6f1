//! A number with a bound on its error: midpoint-radius arithmetic, to first order.

use super::real::{Arithmetic, Real};
use crate::margins::{LEAST_ERROR, ROUNDING};

/// `value`, give or take `radius` × 2^-precision. A radius of zero means that the value is exact,
/// which is what tells a true tie from a near one.
#[derive(Clone, Debug, PartialEq)]
pub struct Ball<A> {
    pub value: Real<A>,
    pub radius: f64,
}

impl<A: Arithmetic> Ball<A> {
    #[inline(always)]
    pub fn exact(value: f64) -> Self {
        Self { value: Real::of(value), radius: 0.0 }
    }

    /// The result of about `operations` roundings.
    #[inline(always)]
    pub fn inexact(value: Real<A>, operations: f64) -> Self {
        Self { radius: (operations * ROUNDING * value.size()).max(LEAST_ERROR), value }
    }

    #[inline(always)]
    pub fn is_exactly(&self, value: f64) -> bool {
        self.radius == 0.0 && self.value == value
    }

    #[inline(always)]
    fn result(value: Real<A>, is_exact: bool, inherited: f64, from: [&Self; 2]) -> Self {
        let radius = if is_exact { inherited } else { inherited + ROUNDING * value.size() };
        let is_sharp = is_exact && from[0].radius == 0.0 && from[1].radius == 0.0;
        Self { value, radius: if is_sharp { 0.0 } else { radius.max(LEAST_ERROR) } }
    }

    #[inline(always)]
    pub fn negated(&self) -> Self {
        Self { value: -&self.value, radius: self.radius }
    }

    // Two `f64` whose exponents differ by under 50 have a sum that fits in 106 bits.
    pub fn sum(&self, other: &Self) -> Self {
        let (a, b) = (&self.value, &other.value);
        let fits = || a.0.is_f64() && b.0.is_f64() && (a.bits() - b.bits()).abs() < 50.0;
        let sum = a + b;
        let is_exact = a.is_zero() || b.is_zero() || fits() || (sum.is_zero() && *a == -b);
        Self::result(sum, is_exact, self.radius + other.radius, [self, other])
    }

    pub fn product(&self, other: &Self) -> Self {
        if self.is_exactly(0.0) || other.is_exactly(0.0) {
            return Self::exact(0.0);
        }
        let (a, b) = (&self.value, &other.value);
        let is_exact = (a.0.is_f64() && b.0.is_f64()) || *b == 1.0 || *b == -1.0;
        let inherited = a.size() * other.radius + b.size() * self.radius;
        Self::result(a * b, is_exact, inherited, [self, other])
    }

    pub fn quotient(&self, other: &Self) -> Self {
        if self.is_exactly(0.0) {
            return self.clone();
        }
        let (value, divisor) = (&self.value / &other.value, &other.value);
        let is_exact = value.0.is_f64() && divisor.0.is_f64() && &value * divisor == self.value;
        let inherited = (self.radius + value.size() * other.radius) / divisor.size();
        Self::result(value, is_exact, inherited, [self, other])
    }

    /// The Euclidean length. Along an axis it adds no error.
    pub fn norm(components: &[Self]) -> Self {
        let inherited: f64 = components.iter().map(|component| component.radius).sum();
        let mut parts = components.iter().map(|it| &it.value).filter(|value| !value.is_zero());
        if parts.clone().count() <= 1 {
            return Self { value: parts.next().map_or(Real::zero(), Real::abs), radius: inherited };
        }
        let squared = parts.fold(Self::exact(0.0), |sum, part| {
            let part = Self { value: part.clone(), radius: 0.0 };
            sum.sum(&part.product(&part))
        });
        let root = squared.value.sqrt();
        let is_exact = squared.radius == 0.0 && root.0.is_f64() && &root * &root == squared.value;
        let own = if is_exact { 0.0 } else { Self::inexact(root.clone(), 2.0).radius };
        Self { value: root, radius: inherited + own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::Dd;

    #[test]
    fn only_a_result_that_was_not_rounded_is_exact() {
        let of = Ball::<Dd>::exact;
        assert!(of(0.1).product(&of(3.0)).radius == 0.0 && of(0.1).sum(&of(3.0)).radius == 0.0);
        assert!(Ball::norm(&[of(3.0), of(4.0)]).quotient(&of(2.0)).is_exactly(2.5));
        assert!(of(1.0).quotient(&of(3.0)).radius > 0.0);
        assert!(Ball::norm(&[of(1.0), of(1.0)]).radius > 0.0);
        // The 1e-40 is lost, so the zero that is left must not pass for exact.
        let long = of(0.1).product(&of(0.7));
        assert!(long.sum(&of(1e-40)).sum(&long.negated()).radius > 0.0);
    }
}
