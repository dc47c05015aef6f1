//! Validated inputs: a body, the forces on it, and when to sample it.

mod bodies;
mod builder;
mod file;
mod validated;

pub use builder::ScenarioBuilder;
pub use file::MOST_SCENARIO_BYTES;
pub use validated::Scenario;
