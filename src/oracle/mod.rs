//! The exact motion: flights joined at events, and rounded once.

mod event;
mod piece;
#[cfg(feature = "mpfr")]
pub(crate) mod precise;
mod range;
mod single;
mod solver;
mod trajectory;
mod velocity_function;

pub use event::{Event, EventKind};
pub use trajectory::{Samples, Trajectory};
pub use velocity_function::VelocityFunction;
