//! The interpreter of a game loop, one frame at a time.

mod agenda;
mod fold;
mod frame;
mod press;

pub(crate) use frame::SafeRegion;
pub use frame::Stepper;
