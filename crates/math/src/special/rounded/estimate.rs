//! An approximation with an error bound, and the test of whether that decides its rounding.

use std::ops::Neg;

use crate::num::dd::{Dd, power_of_two};
use crate::num::fma::{mul_add, residual};

/// The share of its result that an operation on estimates may add to the error.
const ROUNDING: f64 = power_of_two(-101);

/// The exact result lies within `error` of `value`, both times 2^`exponent`. The words of `value`
/// may overlap. Operations carry errors to first order; the budgets leave room for the rest.
#[derive(Clone, Copy, Debug)]
pub(in crate::special) struct Estimate {
    pub(super) value: Dd,
    /// Must also cover the rounding of `value.lo ± error`.
    pub(super) error: f64,
    pub(super) exponent: i32,
}

impl Estimate {
    #[inline(always)]
    pub(super) fn exact(value: Dd) -> Self {
        Self { value, error: 0.0, exponent: 0 }
    }

    /// `value`, give or take this share of it.
    #[inline(always)]
    pub(super) fn relative(value: Dd, share: f64, exponent: i32) -> Self {
        Self { value, error: value.hi.abs() * share, exponent }
    }

    #[inline(always)]
    fn result(value: Dd, inherited: f64, exponent: i32) -> Self {
        Self { value, error: mul_add(value.hi.abs(), ROUNDING, inherited), exponent }
    }

    #[inline(always)]
    fn normalised(self) -> Dd {
        Dd::ordered_sum(self.value.hi, self.value.lo)
    }

    /// Where the exponents are over 200 apart, the term with the lower one must be negligible.
    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let a = power_of_two((self.exponent - exponent).max(-200));
        let b = power_of_two((other.exponent - exponent).max(-200));
        let value = self.normalised().scaled(a) + other.normalised().scaled(b);
        Self::result(value, mul_add(self.error, a, other.error * b), exponent)
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        let (a, b) = (self.normalised(), other.normalised());
        let inherited = mul_add(self.error, b.hi.abs(), other.error * a.hi.abs());
        Self::result(a * b, inherited, self.exponent + other.exponent)
    }

    /// Within 12 u². Quotients by one divisor share their only division.
    #[inline(always)]
    pub(super) fn over(self, divisor: f64) -> Self {
        let (dividend, inverse) = (self.normalised(), 1.0 / divisor);
        let hi = dividend.hi * inverse;
        let lo = (residual(dividend.hi, hi, divisor) + dividend.lo) * inverse;
        Self::result(Dd::ordered_sum(hi, lo), self.error * inverse.abs(), self.exponent)
    }

    /// The nearest `f64`, which must be a normal number, and whether it is decided.
    #[inline(always)]
    pub(super) fn round_normal(self) -> (f64, bool) {
        let (rounded, is_decided) = round_both_ends(self.value, self.error);
        let bits = rounded.to_bits().wrapping_add_signed(i64::from(self.exponent) << 52);
        (f64::from_bits(bits), is_decided)
    }

    /// The nearest `f64`, if that is decided, be it subnormal, zero or infinite.
    #[inline(always)]
    pub(super) fn round(self) -> Option<f64> {
        let Self { value, error, exponent } = self;
        let smallest_normal = power_of_two((-1022 - exponent).max(-1022));
        let (rounded, is_decided) = if value.hi.abs() < smallest_normal {
            // Adding the smallest normal number moves the last bit to where a subnormal has it, so
            // that there is one rounding. The sum and the test lose at most 4 u² of it.
            let offset = smallest_normal.copysign(value.hi);
            let error = error + smallest_normal * power_of_two(-104);
            let (sum, is_decided) = round_both_ends(value + offset, error);
            ((sum - offset).copysign(offset), is_decided)
        } else {
            round_both_ends(value, error)
        };
        is_decided
            .then(|| rounded * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2))
    }
}

impl Neg for Estimate {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

/// Rounding is monotonic, so if the ends of an interval agree then so does all between them.
#[inline(always)]
fn round_both_ends(value: Dd, error: f64) -> (f64, bool) {
    let one_end = value.hi + (value.lo - error);
    let other_end = value.hi + (value.lo + error);
    (one_end, one_end == other_end)
}
