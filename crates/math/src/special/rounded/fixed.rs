//! Fixed-point numbers with any integer part and 3,072 bits of fraction.

use std::ops::{Add, Div, Mul, Sub};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

const FRACTION_BITS: usize = 3072;

/// A multiple of 2⁻³⁰⁷². Sums are exact; products and quotients are within one unit.
#[derive(Clone, Debug, Default, PartialEq, PartialOrd)]
pub(in crate::special) struct Fixed(IBig);

impl Fixed {
    pub(super) fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub(super) fn abs(&self) -> Self {
        Self(self.magnitude().into())
    }

    fn magnitude(&self) -> UBig {
        (&self.0).unsigned_abs()
    }

    /// The integer e with 2ᵉ <= |self| < 2ᵉ⁺¹.
    pub(super) fn exponent(&self) -> i32 {
        self.magnitude().bit_len() as i32 - 1 - FRACTION_BITS as i32
    }

    /// `self` × 2ⁿ, rounded down.
    pub(super) fn scaled(&self, n: i32) -> Self {
        let places = n.unsigned_abs() as usize;
        Self(if n >= 0 { &self.0 << places } else { &self.0 >> places })
    }

    /// The nearest `f64`, be it subnormal, zero or infinite. Ties go away from zero.
    pub(super) fn to_f64(&self) -> f64 {
        let last_place = (self.exponent() - 52).max(-1074);
        let halves = self.magnitude() >> (FRACTION_BITS as i32 + last_place - 1) as usize;
        let significand = u64::try_from(halves).expect("at most 54 bits are left").div_ceil(2);
        let magnitude = libm::scalbn(significand as f64, last_place);
        if self.0.sign() == Sign::Negative { -magnitude } else { magnitude }
    }
}

/// Exact for every finite `f64`.
impl From<f64> for Fixed {
    fn from(value: f64) -> Self {
        let (fraction, exponent) = libm::frexp(value);
        let significand = IBig::from(libm::scalbn(fraction, 53) as i64);
        Self(significand << (FRACTION_BITS as i32 + exponent - 53) as usize)
    }
}

impl Add<&Fixed> for Fixed {
    type Output = Self;
    fn add(self, other: &Self) -> Self {
        Self(self.0 + &other.0)
    }
}

impl Sub<&Fixed> for Fixed {
    type Output = Self;
    fn sub(self, other: &Self) -> Self {
        Self(self.0 - &other.0)
    }
}

impl Mul<&Fixed> for Fixed {
    type Output = Self;
    fn mul(self, other: &Self) -> Self {
        Self((self.0 * &other.0) >> FRACTION_BITS)
    }
}

impl Div<&Fixed> for Fixed {
    type Output = Self;
    fn div(self, divisor: &Self) -> Self {
        Self((self.0 << FRACTION_BITS) / &divisor.0)
    }
}

impl Mul<i32> for Fixed {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * factor)
    }
}

/// Rounds towards zero, so the terms of a series end at zero whatever their sign.
impl Div<i32> for Fixed {
    type Output = Self;
    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_round_down_and_quotients_towards_zero() {
        let units = |count: i128| Fixed(count.into());
        assert_eq!(units(-3).scaled(-1), units(-2));
        assert_eq!(units(-1 << 64) * &units(1), units(-1));
        assert_eq!(units(-3) / 2, units(-1));
        assert_eq!(units(-3) / &Fixed::from(2.0), units(-1));
    }
}
