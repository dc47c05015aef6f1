//! The margins and limits that only a system has, each with its reason.

/// Changes to a mode before it is given up, for each thing in it that may change. Each change mends
/// the first guard that fails, and a few are usually enough.
pub(super) const PIVOTS_EACH: usize = 16;

/// Impacts at one instant. A touching rack of 15 balls takes a few hundred.
pub(super) const MOST_STRIKES: usize = 20_000;

/// The memory that the paths of one solution may take.
pub(super) const MOST_BYTES: usize = 256 << 20;

/// Whatever is due within 2 to this power of a time, as a share of it, may be before it.
pub(super) const NEARLY_DUE: i32 = -58;

/// A stretch of a path is halved at most this often, to find what it may meet.
pub(super) const MOST_HALVINGS: u32 = 16;

/// A stretch that is near no more obstacles than this is tested against them all.
pub(super) const NEAR_OBSTACLES: usize = 4;

/// What rounds a quantity counts towards its size at this share, so that one which should be zero
/// does not seem to have lost every bit.
pub(super) const SIZE_SHARE: f64 = 1e-9;

/// A value is taken to be an `f64` only if it is known to this many bits.
pub(super) const SNAP_BITS: i32 = 200;

/// A double-double takes over at this share of the way through a lull: early, but clear of its start.
/// It is no round number, so that nothing else happens just then.
pub(super) const HANDOVER_SHARE: f64 = 0.0618;

/// A lull lasts at least this share of the time so far, so that an `f64` can name a time within it.
pub(super) const LEAST_LULL: f64 = 1e-9;
