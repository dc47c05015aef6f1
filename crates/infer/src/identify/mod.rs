//! Finds a log's phases, and the rules that could have made its flights, each with its constants.

mod clamp;
mod coverage;
mod fit;
mod fitted_scenario;
mod identification;
mod inquiry;
mod measured;
mod model;
mod options;
mod ranking;
mod search;
mod text;
mod to_type;

pub use clamp::SpeedLimit;
pub use identification::Identification;
pub use inquiry::identify;
pub use options::IdentifyOptions;
pub use ranking::Candidate;
pub use to_type::ToType;
