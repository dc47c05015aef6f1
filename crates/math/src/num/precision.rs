//! What the arithmetics of any precision share: the precision, a count of work, and decimal digits.

use std::cell::Cell;

use super::real::Arithmetic;

thread_local! {
    static BITS: Cell<u32> = const { Cell::new(128) };
    static WORK: Cell<u64> = const { Cell::new(0) };
}

/// Runs `work` with every operation of a [`Multiprecision`] on this thread rounding to `bits`.
pub fn with_precision<R>(bits: u32, work: impl FnOnce() -> R) -> R {
    let before = BITS.replace(bits);
    let result = work();
    BITS.set(before);
    result
}

pub(super) fn bits() -> u32 {
    BITS.get()
}

/// Counts a product of two numbers of so many 64-bit words. The unit is under a nanosecond, with the
/// sum that goes with most products, but the count is the same on every machine.
pub(super) fn count_product(words: [usize; 2]) {
    WORK.set(WORK.get() + 150 + (words[0] * words[1] + 8 * (words[0] + words[1])) as u64);
}

/// The work that this thread has done so far.
pub fn work_done() -> u64 {
    WORK.get()
}

/// An arithmetic whose precision [`with_precision`] sets.
pub trait Multiprecision: Arithmetic {
    /// Whether no rounding went into the number.
    fn is_exact(&self) -> bool;
    /// The value rounded to `digits` significant decimal digits, ties to even.
    fn decimal(&self, digits: usize) -> Decimal;
}

/// `0.digits × 10^point`.
#[derive(Clone, Debug, PartialEq)]
pub struct Decimal {
    negative: bool,
    digits: String,
    point: i32,
}

impl Decimal {
    pub(super) fn new(negative: bool, digits: String, point: i32) -> Self {
        Self { negative, digits, point }
    }

    pub fn is_even(&self) -> bool {
        self.digits.ends_with(['0', '2', '4', '6', '8'])
    }
}

/// Plain where that needs no made-up digits and few leading zeros; otherwise scientific.
impl std::fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (digits, sign) = (&self.digits, if self.negative { "-" } else { "" });
        let with_point = |at: usize| {
            format!("{}.{}", &digits[..at], &digits[at..]).trim_end_matches('.').to_owned()
        };
        match self.point {
            point @ -4..=0 => write!(formatter, "{sign}0.{}{digits}", "0".repeat(-point as usize)),
            point @ 1.. if point as usize <= digits.len() => {
                write!(formatter, "{sign}{}", with_point(point as usize))
            }
            point => write!(formatter, "{sign}{}e{}", with_point(1), point - 1),
        }
    }
}
