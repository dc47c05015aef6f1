//! Runs a physics engine through scenarios at ever shorter steps, and judges whether it converges.
//!
//! A `case` is a scenario with its exact rows and its `floor`. The `ladder` asks an `engine` for a run
//! at each rate, `residuals` measures each, and `convergence` rules on them. `fuzz` draws more cases.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod baseline;
mod case;
mod convergence;
mod engine;
mod floor;
mod fuzz;
mod ladder;
mod report;
mod residuals;
mod scenarios;
mod suite;

pub use baseline::Baseline;
#[doc(hidden)]
pub use engine::{Answer, Engine, Trial};
#[doc(hidden)]
pub use report::Path;
pub use report::{Outcome, ScenarioReport, Shrunk, SuiteReport};
#[doc(hidden)]
pub use scenarios::files;
pub use suite::Suite;
