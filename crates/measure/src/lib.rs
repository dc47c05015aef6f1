//! Questions asked of the oracle: the judge of a run, the audit of its bounces, comparisons of
//! rules, aiming and conversion. They return data and print nothing.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod aim;
pub mod audit;
mod check;
mod compare;
mod convert;
#[doc(hidden)]
pub mod findings;
mod flight;
mod frame_times;
#[doc(hidden)]
pub mod judge;
#[doc(hidden)]
pub mod measure;
mod oscillator;
mod rates;
#[doc(hidden)]
pub mod track;

pub use aim::{Aim, Jump, Reach, ReachSummary, Shot};
pub use check::Check;
#[doc(hidden)]
pub use compare::Survey;
pub use compare::{
    Comparison, Feel, Remedy, RuleRun, RuleSummary, Run, SkippedRule, Stability, SurveyResults,
    Sweep, Uneven,
};
pub use convert::{Damping, StepRatio};
pub use judge::{BodyReport, Deviation, Observation, Quantity, Report, Verdict};
#[doc(hidden)]
pub use oscillator::Oscillator;
pub use rates::{Convergence, ConvergenceLevel, RateSpread};
