//! One number type over several arithmetics, so that each law is written once.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::dd::{Dd, power_of_two};

/// What an arithmetic supplies. Formulas use it through [`Real`].
pub trait Arithmetic: Clone + Debug + PartialOrd + Send + Sync + 'static {
    /// Larger numbers have overflowed, or are about to.
    const LARGEST_BITS: i32 = 1 << 23;

    /// Whether this is the plain double-double, which can be worked on four at a time.
    const IS_DD: bool = false;

    /// Significant bits.
    fn precision() -> i32;
    fn of(value: f64) -> Self;
    fn sum(&self, other: &Self) -> Self;
    fn product(&self, other: &Self) -> Self;
    fn quotient(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    fn root(&self) -> Self;
    /// Times 2^exponent.
    fn shifted(&self, exponent: i32) -> Self;
    /// The nearest `f64`.
    fn rounded(&self) -> f64;
    /// log2 of the size, at most 0.09 too low; minus infinity for zero.
    fn bits(&self) -> f64;
    /// Whether it has at most 53 significant bits.
    fn is_f64(&self) -> bool;

    #[inline(always)]
    fn is_zero(&self) -> bool {
        *self == Self::of(0.0)
    }

    #[inline(always)]
    fn of_dd(value: Dd) -> Self {
        Self::of(value.hi).plus(value.lo)
    }

    #[inline(always)]
    fn plus(&self, term: f64) -> Self {
        self.sum(&Self::of(term))
    }

    #[inline(always)]
    fn times(&self, factor: f64) -> Self {
        self.product(&Self::of(factor))
    }

    #[inline(always)]
    fn over(&self, divisor: f64) -> Self {
        self.quotient(&Self::of(divisor))
    }

    /// `self × factor + term`, accurate relative to the larger of the two parts.
    #[inline(always)]
    fn fused(&self, factor: &Self, term: &Self) -> Self {
        self.product(factor).sum(term)
    }

    /// Runs a kernel with the best instructions, if this arithmetic gains from them.
    #[inline(always)]
    fn fastest<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    /// The value, to about the precision of `f64`.
    #[inline(always)]
    fn approximate(&self) -> f64 {
        self.rounded()
    }

    /// The size times a `weight` of 0 or more, to a few digits.
    #[inline(always)]
    fn weighed(&self, weight: f64) -> Self {
        Real(self.times(weight)).abs().0
    }

    /// The `f64` that all numbers within `error` of this one round to, if there is one.
    #[inline(always)]
    fn rounded_within(&self, error: &Self) -> Option<f64> {
        let low = self.sum(&error.negated()).rounded();
        (low == self.sum(error).rounded()).then_some(low)
    }

    /// The value as a double-double, if it is one and products of three such stay in range.
    fn as_dd(&self) -> Option<Dd> {
        None
    }
}

/// A real number in the arithmetic `A`. Operators take values, references, or an `f64` on the right.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Real<A>(pub A);

impl<A: Arithmetic> Real<A> {
    #[inline(always)]
    pub fn of(value: f64) -> Self {
        Self(A::of(value))
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::of(0.0)
    }

    #[inline(always)]
    pub fn power_of_two(exponent: i32) -> Self {
        Self::of(1.0).shifted(exponent)
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    #[inline(always)]
    pub fn abs(&self) -> Self {
        if *self < 0.0 { -self } else { self.clone() }
    }

    #[inline(always)]
    pub fn sqrt(&self) -> Self {
        Self(self.0.root())
    }

    #[inline(always)]
    pub fn shifted(&self, exponent: i32) -> Self {
        Self(self.0.shifted(exponent))
    }

    #[inline(always)]
    pub fn rounded(&self) -> f64 {
        self.0.rounded() + 0.0
    }

    #[inline(always)]
    pub fn rounded_within(&self, error: &Self) -> Option<f64> {
        Some(self.0.rounded_within(&error.0)? + 0.0)
    }

    #[inline(always)]
    pub fn approximate(&self) -> f64 {
        self.0.approximate()
    }

    /// The absolute value, to about the precision of `f64`.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        self.0.approximate().abs()
    }

    /// The value itself in a plain double-double, and otherwise to about the precision of `f64`.
    #[inline(always)]
    pub fn narrowed(&self) -> Dd {
        let exact = if A::IS_DD { self.0.as_dd() } else { None };
        exact.unwrap_or_else(|| self.approximate().into())
    }

    #[inline(always)]
    pub fn weighed(&self, weight: f64) -> Self {
        Self(self.0.weighed(weight))
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.partial_cmp(self).is_some() && self.bits() < f64::from(A::LARGEST_BITS)
    }

    #[inline(always)]
    pub fn bits(&self) -> f64 {
        self.0.bits()
    }

    /// `self * factor + term` in one shorter step. Its error is relative to the parts, not the sum.
    #[inline(always)]
    pub fn mul_add(&self, factor: &Self, term: &Self) -> Self {
        Self(self.0.fused(&factor.0, &term.0))
    }

    /// Whether this is too small to change `other` at the working precision, with `spare` bits
    /// to spare.
    #[inline(always)]
    pub fn vanishes_beside(&self, other: &Self, spare: i32) -> bool {
        self.bits() <= other.bits() - f64::from(A::precision() + spare)
    }

    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $with_real:expr, $with_f64:expr) => {
        operator!(@one $trait, $method, Real<A>, Real<A>, |$a, $b| $with_real);
        operator!(@one $trait, $method, Real<A>, &Real<A>, |$a, $b| $with_real);
        operator!(@one $trait, $method, &Real<A>, Real<A>, |$a, $b| $with_real);
        operator!(@one $trait, $method, &Real<A>, &Real<A>, |$a, $b| $with_real);
        operator!(@one $trait, $method, Real<A>, f64, |$a, $b| $with_f64);
        operator!(@one $trait, $method, &Real<A>, f64, |$a, $b| $with_f64);
    };
    (@one $trait:ident, $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        impl<A: Arithmetic> $trait<$right> for $left {
            type Output = Real<A>;
            #[inline(always)]
            fn $method(self, $b: $right) -> Real<A> {
                let $a = &self.0;
                Real($result)
            }
        }
    };
}

operator!(Add, add, |a, b| a.sum(&b.0), a.plus(b));
operator!(Sub, sub, |a, b| a.sum(&b.0.negated()), a.plus(-b));
operator!(Mul, mul, |a, b| a.product(&b.0), a.times(b));
operator!(Div, div, |a, b| a.quotient(&b.0), a.over(b));

impl<A: Arithmetic> Neg for &Real<A> {
    type Output = Real<A>;
    #[inline(always)]
    fn neg(self) -> Real<A> {
        Real(self.0.negated())
    }
}

impl<A: Arithmetic> Neg for Real<A> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        -&self
    }
}

impl<A: Arithmetic> PartialEq<f64> for Real<A> {
    #[inline(always)]
    fn eq(&self, other: &f64) -> bool {
        self.0 == A::of(*other)
    }
}

impl<A: Arithmetic> PartialOrd<f64> for Real<A> {
    #[inline(always)]
    fn partial_cmp(&self, other: &f64) -> Option<Ordering> {
        self.0.partial_cmp(&A::of(*other))
    }
}

impl Arithmetic for Dd {
    const LARGEST_BITS: i32 = 1000;
    const IS_DD: bool = true;

    #[inline(always)]
    fn of_dd(value: Dd) -> Self {
        value
    }

    #[inline(always)]
    fn precision() -> i32 {
        106
    }

    #[inline(always)]
    fn of(value: f64) -> Self {
        value.into()
    }

    #[inline(always)]
    fn sum(&self, other: &Self) -> Self {
        *self + *other
    }

    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        *self * *other
    }

    #[inline(always)]
    fn quotient(&self, other: &Self) -> Self {
        *self / *other
    }

    #[inline(always)]
    fn negated(&self) -> Self {
        -*self
    }

    #[inline(always)]
    fn root(&self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn shifted(&self, exponent: i32) -> Self {
        if (-1022..=1023).contains(&exponent) {
            return self.scaled(power_of_two(exponent));
        }
        Self::new(libm::scalbn(self.hi, exponent), libm::scalbn(self.lo, exponent))
    }

    #[inline(always)]
    fn rounded(&self) -> f64 {
        self.hi
    }

    /// The bit pattern of a float, read as a fixed-point number, is a chord of its logarithm.
    #[inline(always)]
    fn bits(&self) -> f64 {
        if self.hi == 0.0 {
            return f64::NEG_INFINITY;
        }
        self.hi.abs().to_bits() as i64 as f64 * power_of_two(-52) - 1023.0
    }

    #[inline(always)]
    fn plus(&self, term: f64) -> Self {
        *self + term
    }

    #[inline(always)]
    fn times(&self, factor: f64) -> Self {
        *self * factor
    }

    #[inline(always)]
    fn over(&self, divisor: f64) -> Self {
        *self / divisor
    }

    #[inline(always)]
    fn fused(&self, factor: &Self, term: &Self) -> Self {
        self.mul_add(*factor, *term)
    }

    #[inline(always)]
    fn fastest<R>(kernel: impl FnOnce() -> R) -> R {
        super::cpu::fastest(kernel)
    }

    #[inline(always)]
    fn is_f64(&self) -> bool {
        self.lo == 0.0
    }

    #[inline(always)]
    fn weighed(&self, weight: f64) -> Self {
        (self.hi.abs() * weight).into()
    }

    #[inline(always)]
    fn rounded_within(&self, error: &Self) -> Option<f64> {
        let low = self.hi + (self.lo - error.hi);
        (low == self.hi + (self.lo + error.hi)).then_some(low)
    }

    #[inline(always)]
    fn as_dd(&self) -> Option<Dd> {
        Some(*self)
    }
}
