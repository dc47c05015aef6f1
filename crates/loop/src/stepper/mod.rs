//! A game loop, one frame at a time.

mod buttons;
mod frame;
mod press;

pub(crate) use frame::Clearing;
pub use frame::Stepper;
