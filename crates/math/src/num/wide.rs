//! A double-double with its exponent carried apart, so that nothing underflows before the one
//! final rounding. It is a few times slower, and is used only where range demands it.

use std::cmp::Ordering;

use super::dd::{Dd, power_of_two};
use super::real::Arithmetic;

/// `mantissa × 2^exponent`, with the mantissa's high word in [1, 2), or zero.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    mantissa: Dd,
    exponent: i32,
}

/// Anything smaller is zero, which keeps sums of exponents far from overflow.
const LEAST_EXPONENT: i32 = -(1 << 24);
const ZERO: Wide = Wide { mantissa: Dd::new(0.0, 0.0), exponent: 2 * LEAST_EXPONENT };

impl Wide {
    pub fn new(mantissa: Dd, exponent: i32) -> Self {
        if mantissa.hi == 0.0 || exponent < LEAST_EXPONENT {
            return ZERO;
        }
        let excess = libm::ilogb(mantissa.hi).clamp(-1074, 1023);
        Self {
            mantissa: mantissa.shifted(-excess),
            exponent: (exponent + excess).min(-LEAST_EXPONENT),
        }
    }

    /// As a double-double, which may underflow or overflow.
    pub(crate) fn narrowed(self) -> Dd {
        if self.mantissa.hi == 0.0 { self.mantissa } else { self.mantissa.shifted(self.exponent) }
    }

    pub(crate) fn parts(self) -> (Dd, i32) {
        (self.mantissa, self.exponent)
    }
}

impl PartialEq for Wide {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.mantissa.hi * other.mantissa.hi <= 0.0 {
            return self.mantissa.hi.partial_cmp(&other.mantissa.hi);
        }
        self.mantissa
            .shifted((self.exponent - other.exponent).clamp(-2, 2))
            .partial_cmp(&other.mantissa)
    }
}

impl Arithmetic for Wide {
    fn precision() -> i32 {
        Dd::precision()
    }

    fn of(value: f64) -> Self {
        Self::new(value.into(), 0)
    }

    fn sum(&self, other: &Self) -> Self {
        let (large, small) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        match small.exponent - large.exponent {
            ..-900 => *large,
            gap => {
                Self::new(large.mantissa + small.mantissa.scaled(power_of_two(gap)), large.exponent)
            }
        }
    }

    fn product(&self, other: &Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    fn quotient(&self, other: &Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }

    fn negated(&self) -> Self {
        Self { mantissa: -self.mantissa, ..*self }
    }

    fn root(&self) -> Self {
        Self::new(self.mantissa.shifted(self.exponent & 1).sqrt(), self.exponent >> 1)
    }

    fn shifted(&self, exponent: i32) -> Self {
        Self::new(self.mantissa, self.exponent.saturating_add(exponent))
    }

    fn rounded(&self) -> f64 {
        match self.exponent {
            -1022.. => libm::scalbn(self.mantissa.hi, self.exponent),
            ..-1076 => 0.0,
            _ => {
                // In units of the least subnormal, the answer is the nearest whole number. The high
                // word alone decides it, unless it lands on a half.
                let units = self.mantissa.shifted(self.exponent + 1074);
                let nudged = match (units.hi.fract().abs() == 0.5, units.lo) {
                    (true, lo) if lo != 0.0 => units.hi + 0.5_f64.copysign(lo),
                    _ => units.hi,
                };
                libm::scalbn(libm::rint(nudged), -1074)
            }
        }
    }

    fn bits(&self) -> f64 {
        self.mantissa.bits() + f64::from(self.exponent)
    }

    fn is_f64(&self) -> bool {
        self.mantissa.lo == 0.0
    }

    fn as_dd(&self) -> Option<Dd> {
        (self.mantissa.hi == 0.0 || self.exponent.abs() < 200).then(|| self.narrowed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subnormal_is_rounded_once() {
        let least = f64::from_bits(1);
        let units = |hi, lo| Wide::new(Dd::new(hi, lo), -1074).rounded() / least;
        assert_eq!([units(2.5, 0.0), units(2.5, 1e-30), units(2.5, -1e-30)], [2.0, 3.0, 2.0]);
        assert_eq!([units(1.5, 0.0), units(1.5, -1e-30), units(-1.5, 1e-30)], [2.0, 1.0, -1.0]);
        assert_eq!([units(0.5, 0.0), units(0.5, 1e-30), units(0.1, 0.0)], [0.0, 1.0, 0.0]);
    }

    #[test]
    fn range_is_not_limited_to_that_of_f64() {
        let tiny = Wide::of(f64::from_bits(3));
        assert_eq!(tiny.product(&tiny).root(), tiny);
        assert!(tiny.product(&tiny) > Wide::of(0.0) && tiny.product(&tiny) < tiny);
        assert!(tiny.negated() > Wide::of(-1.0));
    }
}
