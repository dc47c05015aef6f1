//! The one judge behind `check`, `diff`, `compare` and the assertions: a run against a reference.
//!
//! `tolerance` judges positions, `rates` velocity and spin, and `bounces` apexes and impact times.
//! `coverage` says what the run could not show, and `ruling` makes a verdict of them all.

mod bodies;
mod bounces;
mod coverage;
mod deviation;
mod observation;
mod orientation;
mod rates;
mod reference;
mod report;
mod rows;
mod ruling;
mod scene;
mod standard;
mod tolerance;
mod verdict;

pub use crate::frame_times::LONGEST_STEP;
pub(super) use coverage::FROZEN;
pub use coverage::WHOLE_RUN;
pub use deviation::{Deviation, Quantity};
pub use observation::Observation;
pub use reference::{Expected, Lookup, Reference};
pub use report::{BodyReport, Report};
pub(crate) use scene::Scene;
pub use standard::{Judge, Limits};
pub(crate) use tolerance::default_tolerance;
pub use tolerance::least_visible_at;
pub use verdict::Verdict;
