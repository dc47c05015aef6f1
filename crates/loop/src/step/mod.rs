//! One step of a rule, with nothing in the way, in `f32` or `f64`.

mod adjustments;
mod coast;
mod dynamics;
mod formula;
mod sequence;
mod stride;

pub(crate) use adjustments::Adjustments;
pub(crate) use coast::Coast;
pub use dynamics::{Body, Dynamics, LinearSpring, Steering};
