//! A rule swept over frame rates, against the exact motion.

mod bodies;
mod comparison;
mod exact_frames;
mod feel;
mod passing;
mod results;
mod sketch;
mod stability;
mod survey;
mod sweep;

pub use comparison::Comparison;
pub use feel::Feel;
pub(crate) use feel::terminal_speed;
pub use results::{Remedy, RuleRun, RuleSummary, SkippedRule, SurveyResults};
pub use stability::Stability;
pub use survey::Survey;
pub use sweep::{Run, Sweep, Uneven};
