//! Special functions. Nothing here knows any physics.

mod ei;

pub use ei::ei;
