//! What made a log: its rule, its constants and its bugs. [`check`] and [`check_step`] name the
//! cause of a failure. [`diff`] needs no scenario, and nor does `identify`, which the feature `logs` adds.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod check;
#[cfg(feature = "logs")]
mod check_bodies;
mod code;
mod correlation;
mod diff;
#[cfg(feature = "logs")]
mod identify;
mod joined;
mod least_squares;
mod noise;
mod observations;
#[cfg(feature = "logs")]
mod reading;
mod replay;
mod score;
#[cfg_attr(not(feature = "logs"), expect(dead_code, reason = "some of it is for `identify`"))]
mod segments;
#[cfg(feature = "logs")]
mod shots;
mod steps;

pub use check::{check, check_step};
#[cfg(feature = "logs")]
pub use check_bodies::check_bodies;
pub use code::Language;
#[doc(hidden)]
pub use diff::gaps;
pub use diff::{DiffOptions, Difference, LogFeel, Parting, diff, diff_with};
#[cfg(feature = "logs")]
pub use identify::{Candidate, Identification, IdentifyOptions, SpeedLimit, ToType, identify};
#[cfg(feature = "logs")]
pub use reading::bodies::read_runs;
#[cfg(feature = "logs")]
pub use shots::{FittedLauncher, ShotFit, ShotTable, fit_shots};
