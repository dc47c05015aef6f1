//! What a study adds to a report. The crate `truearc-infer` finds these.

mod diagnosis;
mod phase;

pub use diagnosis::{Cause, Diagnosis};
pub use phase::{Phase, PhaseKind, phase_table};
