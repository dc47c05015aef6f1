//! The exact motion: flights joined at events, and rounded once.

mod decay;
pub(crate) mod digits;
mod draft;
mod event;
mod events;
mod free;
mod judge;
mod ladder;
mod lost_input;
mod piece;
pub(crate) mod precise;
mod problem;
mod single;
mod solution;
mod solver;
mod timeline;
mod trajectory;
mod velocity_function;

pub use digits::{Digits, ei_digits};
pub use event::{Event, EventKind};
pub use lost_input::LostInput;
pub use trajectory::{Samples, Trajectory};
pub use velocity_function::VelocityFunction;
