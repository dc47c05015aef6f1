//! The exact motion: flights joined at events, and rounded once.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[cfg(test)]
mod accuracy;
mod decay;
mod digits;
mod event;
mod events;
mod free;
mod golden;
#[doc(hidden)]
pub mod interrupt;
mod judge;
mod ladder;
mod law;
mod lost_input;
mod margins;
#[cfg(feature = "mpfr")]
pub mod mpfr;
mod piece;
mod precise;
mod problem;
mod scenario;
#[cfg(all(test, feature = "schema"))]
mod schemas;
mod single;
mod solution;
mod solver;
mod store;
mod stream;
mod system;
mod tape;
mod timeline;
mod trajectory;
mod velocity_function;

pub use digits::{Digits, ei_digits};
pub use event::{Event, EventKind};
#[doc(hidden)]
pub use events::History;
pub use golden::Golden;
#[doc(hidden)]
pub use law::fading_velocity;
pub use lost_input::LostInput;
pub use scenario::{MOST_SCENARIO_BYTES, Scenario, ScenarioBuilder};
pub use trajectory::{Samples, Trajectory};
pub use velocity_function::VelocityFunction;
