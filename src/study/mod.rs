//! What made a log: its rule, its constants and its bugs. Needs the feature `study`.
//!
//! | To | Use |
//! |---|---|
//! | Check a log against a scenario, and get the cause of a failure | [`check`] |
//! | Do the same for a step function | [`check_step`] |
//! | Find a log's phases, rule and constants | [`identify`] |
//! | Compare logs of one game at several frame rates | [`diff`] |
//!
//! Each result prints and serialises as its command's does. The JSON has more than the fields here.
//!
//! ```
//! use truearc::study::{self, Cause};
//! use truearc::{Check, Scenario};
//!
//! let jump = Scenario::builder().velocity([90.0]).gravity([-240.0]).duration(0.5).hz(144.0).build()?;
//! let checked = study::check_step(Check::new(&jump), |y: &mut [f64; 1], v, dt| {
//!     v[0] -= 4.0;
//!     y[0] += v[0] * dt;
//! })?;
//! let diagnosis = checked.diagnosis.unwrap();
//! assert_eq!((diagnosis.cause, &*diagnosis.fix), (Cause::MissingDt, "v -= 240 * dt"));
//! # Ok::<(), study::StudyError>(())
//! ```

mod check;
mod diagnosis;
mod diff;
mod digits;
mod identify;
mod least_squares;
mod observations;
mod phases;
mod steps;

pub use check::{Checked, check, check_step};
pub use diagnosis::{Cause, Diagnosis};
#[cfg(feature = "cli")]
pub(crate) use diff::gaps;
pub use diff::{Difference, diff};
pub(crate) use digits::{brief, roundest};
pub use identify::{Candidate, Identification, IdentifyOptions, identify};
pub use phases::{Phase, PhaseKind};

use crate::log::LogError;

/// Why a study could not be made.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The log cannot answer what was asked of it.
    #[error(transparent)]
    Log(#[from] LogError),
    /// The scenario or a setting is at fault, or the exact motion cannot be computed.
    #[error(transparent)]
    Scenario(#[from] crate::Error),
}

/// The message itself, so that `?` and `unwrap` in a test read well.
impl std::fmt::Debug for StudyError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
