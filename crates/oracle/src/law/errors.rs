//! The errors that a motion starts with.
//!
//! They are in last places, as a `Ball`'s radius is.

/// On one axis: the errors of the starting position and velocity, and of the steady force.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors {
    pub(crate) position: f64,
    pub(crate) velocity: f64,
    pub(crate) force: f64,
}
