//! What the arithmetic may lose.
//!
//! A *last place* is 2^-precision of a number's size. Errors are counted in last places, so that one
//! estimate serves every precision.

/// The last places that one operation may lose. The worst, a double-double multiply-add, loses 13.
pub const ROUNDING: f64 = 16.0;

/// No inexact number has a smaller error, so that underflow cannot make one look exact.
pub const LEAST_ERROR: f64 = 1e-300;
