//! How long a game's frames are.

/// Rows further apart than this skip frames: no game loop runs so slowly, unless its scenario does.
pub const LONGEST_STEP: f64 = 1.0 / 20.0;
/// The step of the usual game.
pub(crate) const USUAL_STEP: f64 = 1.0 / 60.0;
