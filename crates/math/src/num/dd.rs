//! Double-double: a number held as the unevaluated sum of two `f64`, good to about 106 bits.
//!
//! Relative error bounds are in units of u² = 2⁻¹⁰⁶ and assume no overflow or underflow. They hold
//! with or without a fused multiply-add, and follow
//! Joldes, Muller and Popescu, "Tight and rigorous error bounds for basic building blocks of
//! double-word arithmetic" (2017).

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::fma::{mul_add, product_error, residual};

/// `hi + lo`, where `hi` is the `f64` nearest to the sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Dd {
    pub hi: f64,
    pub lo: f64,
}

impl Dd {
    #[inline(always)]
    pub const fn new(hi: f64, lo: f64) -> Self {
        Self { hi, lo }
    }

    /// `a + b`, exactly.
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let hi = a + b;
        let b_part = hi - a;
        Self::new(hi, (a - (hi - b_part)) + (b - b_part))
    }

    /// `large + small`, exactly, provided that `large` is zero or has the larger exponent.
    #[inline(always)]
    pub(crate) fn ordered_sum(large: f64, small: f64) -> Self {
        let hi = large + small;
        Self::new(hi, small - (hi - large))
    }

    /// `a * b`, exactly.
    #[inline(always)]
    pub(crate) fn product(a: f64, b: f64) -> Self {
        Self::new(a * b, product_error(a, b))
    }

    /// `self * factor + term`, within 13 u² of the sum of the two parts' sizes.
    #[inline(always)]
    pub(crate) fn mul_add(self, factor: Self, term: Self) -> Self {
        let product = Self::product(self.hi, factor.hi);
        let highs = Self::sum(product.hi, term.hi);
        let lows = mul_add(self.lo, factor.hi, mul_add(self.hi, factor.lo, product.lo + term.lo));
        Self::sum(highs.hi, highs.lo + lows)
    }

    /// Both words times a power of two.
    #[inline(always)]
    pub fn scaled(self, power_of_two: f64) -> Self {
        Self::new(self.hi * power_of_two, self.lo * power_of_two)
    }

    /// One Newton step from the root of the high word.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        if self.hi == 0.0 {
            return self;
        }
        let root = self.hi.sqrt();
        let remainder = residual(self.hi, root, root) + self.lo;
        Self::ordered_sum(root, remainder / (2.0 * root))
    }
}

impl From<f64> for Dd {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::new(value, 0.0)
    }
}

impl Neg for Dd {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.hi, -self.lo)
    }
}

/// Within 3 u² of the sum, however much cancels.
impl Add for Dd {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let highs = Self::sum(self.hi, other.hi);
        let lows = Self::sum(self.lo, other.lo);
        let partial = Self::ordered_sum(highs.hi, highs.lo + lows.hi);
        Self::ordered_sum(partial.hi, lows.lo + partial.lo)
    }
}

/// Within 2 u².
impl Add<f64> for Dd {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: f64) -> Self {
        let highs = Self::sum(self.hi, other);
        Self::ordered_sum(highs.hi, self.lo + highs.lo)
    }
}

impl Sub for Dd {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// Within 5 u², or 8 u² unfused.
impl Mul for Dd {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let highs = Self::product(self.hi, other.hi);
        let cross = mul_add(self.hi, other.lo, self.lo * other.lo);
        Self::ordered_sum(highs.hi, highs.lo + mul_add(self.lo, other.hi, cross))
    }
}

/// Within 2 u², or 3 u² unfused.
impl Mul<f64> for Dd {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: f64) -> Self {
        let highs = Self::product(self.hi, other);
        Self::ordered_sum(highs.hi, mul_add(self.lo, other, highs.lo))
    }
}

/// Within 12 u²: 6 from the remainder, 3 from the divisor's low word and 3 from dividing.
impl Div for Dd {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: Self) -> Self {
        let first = self.hi / divisor.hi;
        let lows = mul_add(-first, divisor.lo, self.lo);
        let remainder = residual(self.hi, first, divisor.hi) + lows;
        Self::ordered_sum(first, remainder / divisor.hi)
    }
}

/// Within 3 u².
impl Div<f64> for Dd {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: f64) -> Self {
        let first = self.hi / divisor;
        let remainder = residual(self.hi, first, divisor) + self.lo;
        Self::ordered_sum(first, remainder / divisor)
    }
}

/// 2ⁿ, for n from -1022 to 1023.
#[inline(always)]
pub const fn power_of_two(n: i32) -> f64 {
    f64::from_bits(((n + 1023) as u64) << 52)
}
