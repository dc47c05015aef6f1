//! The one score: a description length, in bits.
//!
//! An account of a log is priced as a message that would let a reader rebuild the log to its printed
//! digits. It pays for each edit to a sound loop, for the digits of each constant, and for each miss.
//! The shortest account is the likeliest, and one that is `n` bits longer is `2^n` times less so.

use truearc_message::digits::rounded;

/// Saying which statement is edited, and how: a loop has some dozens of usual bugs.
pub const EDIT: f64 = 5.0;
/// Saying that a new segment starts at a row, and which law it has.
pub const CUT: f64 = 9.0;
/// A measured constant's sign and size, before its digits.
pub const CONSTANT: f64 = 3.0;
/// An account that is within this of the best is its rival: the odds are under 8 to 1.
pub const MARGIN: f64 = 3.0;

/// Giving a number that may be anywhere in `range`, to within `precision`.
pub fn digits(range: f64, precision: f64) -> f64 {
    libm::log2(1.0 + range.abs() / precision)
}

/// Giving a constant that a person typed. Those are mostly round, so only its shortest form within
/// `uncertainty` is paid for, with its size.
pub fn typed(value: f64, uncertainty: f64) -> f64 {
    CONSTANT + rounded(value, uncertainty).1 as f64 * std::f64::consts::LOG2_10
}

/// What a miss of so many standard deviations costs. Real logs have outliers, so the density is
/// Student's with four degrees of freedom: near zero it is half the chi-square, in bits.
pub fn miss(deviations: f64) -> f64 {
    const FREEDOM: f64 = 4.0;
    (FREEDOM + 1.0) / 2.0 * libm::log2(1.0 + deviations * deviations / FREEDOM)
}

/// What normal misses cost, from the sum of their `squares` and their degrees of `freedom`. Their
/// variance is the `floor` that noise accounts for, or else their own if that is more.
pub fn misfit(squares: f64, freedom: f64, floor: f64) -> f64 {
    let excess = (squares / (freedom.max(1.0) * floor)).max(1.0);
    (squares / (excess * floor) * std::f64::consts::LOG2_E + freedom * libm::log2(excess)) / 2.0
}

/// The price of a thing that may be said in either of two ways, each with its own price.
pub fn either(one: f64, other: f64) -> f64 {
    let least = one.min(other);
    if least.is_finite() {
        least - libm::log2(1.0 + libm::exp2(-(one - other).abs()))
    } else {
        least
    }
}

/// Of accounts and their prices, those within [`MARGIN`] of the best, the best first.
pub fn nearest_to_best<T>(accounts: impl IntoIterator<Item = (f64, T)>) -> Vec<(f64, T)> {
    let mut all: Vec<(f64, T)> = accounts.into_iter().filter(|it| it.0.is_finite()).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let best = all.first().map_or(0.0, |it| it.0);
    all.retain(|it| it.0 < best + MARGIN);
    all
}
