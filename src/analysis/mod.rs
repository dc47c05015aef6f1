//! Questions asked of the oracle. They return data and print nothing.

mod aim;
mod assertions;
#[allow(missing_docs)]
pub mod audit;
mod check;
mod compare;
mod convert;
mod measure;
mod observation;
mod report;

pub use aim::{Aim, Jump, Reach, Shot};
pub use assertions::{assert_follows, assert_frame_rate_independent, assert_order};
pub use check::Check;
pub use compare::{Comparison, Feel, Run, Stability, Sweep, Uneven};
pub use convert::{Damping, StepRatio};
pub use observation::Observation;
pub use report::{Deviation, Quantity, Report};
