//! Questions asked of the oracle. They return data and print nothing.

mod aim;
mod assertions;
pub mod audit;
mod check;
mod compare;
mod convert;
mod flight;
pub(crate) mod judge;
pub(crate) mod measure;
mod rates;
pub(crate) mod track;

pub use aim::{Aim, Jump, Reach, Shot};
pub use assertions::{
    assert_follows, assert_frame_rate_independent, assert_frame_rate_independent_with,
    assert_order, assert_order_with,
};
pub use check::Check;
pub use compare::{Comparison, Feel, Run, Stability, Sweep, Uneven};
#[cfg(feature = "cli")]
pub(crate) use compare::{Remedy, Survey};
pub use convert::{Damping, StepRatio};
pub use judge::{Deviation, Observation, Quantity, Report, Verdict};
pub use rates::{Convergence, ConvergenceLevel, RateSpread};
