//! Where a record keeps each of its numbers.

pub const TIME: usize = 0;
pub const FRAME: usize = 1;
pub const STEP_LENGTH: usize = 2;
/// The first of three.
pub const POSITION: usize = 3;
/// The first of three.
pub const VELOCITY: usize = 6;
/// The first of three.
pub const SPIN: usize = 9;
pub const SLOTS: usize = 12;

/// A heading for each slot.
pub const NAMES: [&str; SLOTS] =
    ["t", "frame", "dt", "x", "y", "z", "vx", "vy", "vz", "spin_x", "spin_y", "spin_z"];
