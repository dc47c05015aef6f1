//! How near to a surface counts as on it.

/// A gap at the start within this share of the numbers that make it up is only their rounding.
pub const START_ROUNDING: f64 = 16.0 * f64::EPSILON;

/// Boxes that miss by less than this share of their coordinates count as meeting. It is far above
/// the rounding of `f64`, and costs only an exact test that finds nothing.
pub const BOX_LEEWAY: f64 = 1e-9;
