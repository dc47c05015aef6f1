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
//! | Test that a game does not depend on the frame rate | [`assert_probe`], [`Probe`] |
//! | Turn, link or collide bodies | [`ScenarioBuilder::body`], [`Force`], [`Link`], [`Collisions`], [`Trajectory::states_at`], [`Check::bodies`] |
//! | Test a step function | [`assert_follows`], [`assert_order`], [`assert_frame_rate_independent`], [`Check`] |
//! | Test a physics engine | [`suite::Suite`] |
//! | Run an integrator or an engine's rule | [`Rule`], [`Simulation`], [`Comparison`] |
//! | Find a constant | [`Damping`], [`StepRatio`], [`Aim`] |
//! | Do what a command does | the module `api` |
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
//! - `cli` (default): the `truearc` command, and the module `api` that it runs. A test suite needs neither.
//! - `study`: the modules `log` and `study`, which read a game's logs and find what made them.
//! - `mpfr`: the module `mpfr`, a second opinion on every value.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
#![cfg_attr(
    not(any(unix, windows)),
    allow(dead_code, unused_imports, reason = "the web has the API without the command")
)]

#[cfg(feature = "cli")]
pub mod api;
mod assertions;
pub mod catalogue;
#[cfg(all(feature = "cli", any(unix, windows)))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "study")]
pub mod log;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "study")]
pub mod study;

/// The suite for physics engines: scenarios that an engine must converge on, and a fuzzer.
pub mod suite {
    pub use truearc_suite::{Baseline, Outcome, ScenarioReport, Shrunk, Suite, SuiteReport};
}

pub use assertions::{
    assert_follows, assert_frame_rate_independent, assert_frame_rate_independent_with,
    assert_order, assert_order_with, assert_probe,
};
pub use truearc_loop::{
    Collision, Frames, Simulation, StepRows, Steps, exact_lerp, exact_spring_step, exact_step,
};
pub use truearc_math::special::{self, ei};
pub use truearc_measure::{
    Aim, BodyReport, Check, Comparison, Convergence, ConvergenceLevel, Damping, Deviation, Feel,
    Jump, Observation, Quantity, RateSpread, Reach, ReachSummary, Report, Run, Shot, Stability,
    StepRatio, Sweep, Uneven, Verdict, audit,
};
pub use truearc_message::error::{Error, ErrorKind};
pub use truearc_model::rule::{Basis, Float, Rule};
pub use truearc_model::scenario::{
    Axis, Collisions, Condition, Control, Drag, End, Force, Input, Law, Link, LinkKind, Obstacle,
    Spring, Wall,
};
pub use truearc_model::state::State;
pub use truearc_model::vector::{IntoVector, Scalar, Vector};
pub use truearc_oracle::interrupt::interruptible;
#[cfg(feature = "mpfr")]
pub use truearc_oracle::mpfr;
pub use truearc_oracle::{
    Digits, Event, EventKind, Golden, LostInput, Samples, Scenario, ScenarioBuilder, Trajectory,
    VelocityFunction, ei_digits,
};
pub use truearc_probe::{Followed, Keys, Probe, Probed};

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/probe.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/rules.md")]
struct Manual;

#[cfg(all(doctest, feature = "study"))]
#[doc = include_str!("../docs/logs.md")]
struct LogsManual;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/commands.md")]
struct CommandsManual;
