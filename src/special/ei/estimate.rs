//! An approximation with an error bound, and the test of whether that decides its rounding.

use crate::num::dd::{Dd, power_of_two};

/// The exact result lies within `error` of `value`, both times 2^`exponent`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) value: Dd,
    /// Must also cover the rounding of `value.lo ± error`.
    pub(super) error: f64,
    pub(super) exponent: i32,
}

impl Estimate {
    /// The nearest `f64`, if that is decided. It must be a normal number; the words of `value` may
    /// overlap.
    #[inline(always)]
    pub(super) fn round_normal(self) -> Option<f64> {
        let bits = round_both_ends(self.value, self.error)?.to_bits();
        Some(f64::from_bits(bits.wrapping_add_signed(i64::from(self.exponent) << 52)))
    }

    /// The nearest `f64`, if that is decided, be it subnormal, zero or infinite.
    #[inline(always)]
    pub(super) fn round(self) -> Option<f64> {
        let Self { value, error, exponent } = self;
        let smallest_normal = power_of_two((-1022 - exponent).max(-1022));
        let rounded = if value.hi.abs() < smallest_normal {
            // Adding the smallest normal number moves the last bit to where a subnormal has it, so
            // that there is one rounding. The sum and the test lose at most 4 u² of it.
            let offset = smallest_normal.copysign(value.hi);
            let error = error + smallest_normal * power_of_two(-104);
            (round_both_ends(value + offset, error)? - offset).copysign(offset)
        } else {
            round_both_ends(value, error)?
        };
        Some(rounded * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2))
    }
}

/// Rounding is monotonic, so if the ends of an interval agree then so does all between them.
#[inline(always)]
fn round_both_ends(value: Dd, error: f64) -> Option<f64> {
    let one_end = value.hi + (value.lo - error);
    let other_end = value.hi + (value.lo + error);
    (one_end == other_end).then_some(one_end)
}
