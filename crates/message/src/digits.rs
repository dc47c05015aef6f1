//! Numbers cut to the digits that mean something.

use crate::text::significant;

/// The number with the fewest digits within `uncertainty` of `value`.
pub fn roundest(value: f64, uncertainty: f64) -> f64 {
    rounded(value, uncertainty).0
}

/// That number, and its count of digits.
pub fn rounded(value: f64, uncertainty: f64) -> (f64, usize) {
    let to_digits = |digits: usize| {
        if digits == 0 { Some(0.0) } else { format!("{value:.*e}", digits - 1).parse::<f64>().ok() }
    };
    let mut roundings = (0..17).filter_map(|digits| Some((to_digits(digits)?, digits)));
    roundings.find(|(rounded, _)| (rounded - value).abs() <= uncertainty).unwrap_or((value, 17))
}

/// A number to four digits.
pub fn brief(value: f64) -> String {
    significant(value, 4)
}

/// A share to four digits, or to four of what it differs from 1 by.
pub fn brief_share(share: f64) -> String {
    roundest(share, 1e-4 * share.abs().min((1.0 - share).abs())).to_string()
}
