//! What made a log: its rule, its constants and its bugs. Needs the feature `study`.
//!
//! | To | Use |
//! |---|---|
//! | Check a log against a scenario, and get the cause of a failure | [`check`] |
//! | Do the same for a step function | [`check_step`] |
//! | Find a log's phases, rule and constants | [`identify`] |
//! | Compare logs of one game at several frame rates | [`diff`] |
//! | Put a fix in the game's own language | [`Language::rewrite`] |
//!
//! Each result prints and serialises as its command's does.
//!
//! ```
//! use truearc::study::{self, Cause};
//! use truearc::{Check, Scenario};
//!
//! let jump = Scenario::builder().velocity([90.0]).gravity([-240.0]).duration(0.5).hz(144.0).build()?;
//! let report = study::check_step(Check::new(&jump), |y: &mut [f64; 1], v, dt| {
//!     v[0] -= 4.0;
//!     y[0] += v[0] * dt;
//! })?;
//! let diagnosis = report.diagnosis.unwrap();
//! assert_eq!((diagnosis.cause, &*diagnosis.fix), (Cause::MissingDt, "v -= 240 * dt"));
//! # Ok::<(), truearc::Error>(())
//! ```

pub use truearc_infer::{
    Candidate, DiffOptions, Difference, Identification, IdentifyOptions, Language, LogFeel,
    Parting, SpeedLimit, ToType, check, check_bodies, check_step, diff, diff_with, identify,
};
pub use truearc_measure::findings::{Cause, Diagnosis, Phase, PhaseKind};
/// Why a study could not be made: the crate's one error type.
pub use truearc_message::error::Error as StudyError;
