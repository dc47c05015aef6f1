//! The exact motion of a body under gravity and drag: an oracle for game integrators and physics
//! engines.
//!
//! ```
//! use truearc::{Drag, Scenario};
//!
//! let throw = Scenario::builder()
//!     .position([0.0, 10.0])
//!     .velocity([12.0, 8.0])
//!     .gravity([0.0, -9.81])
//!     .drag(Drag::linear().retain(0.5))
//!     .duration(4.0)
//!     .build()?;
//! assert_eq!(throw.state_at(1.0)?.velocity()[0], 6.0);
//! # Ok::<(), truearc::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Get the exact motion | [`Scenario::state_at`], [`Trajectory`], [`Scenario::events`], [`Golden`], [`Digits`] |
//! | Describe a game | [`Drag`], [`Wall`], [`Obstacle`], [`Input`], [`Control`], [`Spring`], or a scenario from the [`catalogue`] |
//! | Test a step function | [`assert_follows`], [`assert_order`], [`assert_frame_rate_independent`], [`Check`] |
//! | Run an integrator or an engine's rule | [`Rule`], [`Simulation`], [`Comparison`] |
//! | Find a constant | [`Damping`], [`StepRatio`], [`Aim`] |
//! | Step without depending on the frame rate | [`exact_step`] |
//!
//! # Accuracy
//!
//! Inputs are taken as exact, and each value is the `f64` nearest to the exact one. Where a rounding
//! or an event is in doubt, truearc solves again at a higher precision, and refuses what is still in
//! doubt at its limits. There are two exceptions. Numbers that agree to 256 bits, or more if the inputs
//! differ much in size, count as equal. And doubt is judged by an estimate of the error, with a margin,
//! not by a proof.
//!
//! # Features
//!
//! - `cli` (default): the `truearc` command. Turn it off to use only the library.
//! - `study`: the modules `log` and `study`, which read a game's logs and find what made them.
//! - `mpfr`: the module `mpfr`, a second opinion on every value.

mod analysis;
mod bisection;
pub mod catalogue;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod embed;
mod error;
mod format;
mod geometry;
mod law;
#[cfg(feature = "study")]
pub mod log;
mod margins;
#[cfg(feature = "mpfr")]
pub mod mpfr;
#[cfg(feature = "study")]
mod note;
mod num;
mod oracle;
#[cfg(feature = "study")]
mod render;
mod rule;
mod scenario;
mod simulation;
pub mod special;
mod state;
#[cfg(feature = "study")]
pub mod study;
mod text;
mod vector;

pub use analysis::*;
pub use error::{Error, ErrorKind};
pub use format::Golden;
pub use oracle::{
    Digits, Event, EventKind, LostInput, Samples, Trajectory, VelocityFunction, ei_digits,
};
pub use rule::*;
pub use scenario::{
    Axis, Condition, Control, Drag, Input, Law, Obstacle, Scenario, ScenarioBuilder, Spring, Wall,
};
pub use simulation::*;
pub use special::ei;
pub use state::State;
pub use vector::{IntoVector, Scalar, Vector};

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/rules.md")]
struct Manual;

#[cfg(all(doctest, feature = "study"))]
#[doc = include_str!("../docs/logs.md")]
struct LogsManual;
