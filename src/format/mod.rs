//! Scenario files and golden files.

mod golden;
mod scenario;
#[cfg(test)]
mod schemas;

pub use golden::Golden;
#[cfg(feature = "cli")]
pub(crate) use scenario::MOST_SCENARIO_BYTES;
