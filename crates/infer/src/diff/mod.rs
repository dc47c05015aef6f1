//! Logs of one game at several frame rates: where they part, what a player feels, and why.
//!
//! A sound loop has the same constants per second at every rate, whenever its keys were pressed. `pair`
//! holds two logs' segments, `alignment` matches them in order, and `matching` prices a match under some
//! `edit`s. `search` finds the edits with the shortest description, and `cause` and `fix` put them in words.

mod alignment;
mod cause;
mod coordinate;
mod coverage;
mod difference;
mod edit;
mod feel;
mod fix;
mod listing;
mod long_steps;
mod matching;
mod options;
mod outcome;
mod pair;
mod parting;
mod reference;
mod relation;
mod search;
mod steering;
mod symptoms;
mod text;
mod verdict;
mod warping;
mod whole_numbers;

pub use difference::Difference;
pub use feel::LogFeel;
pub use options::DiffOptions;
pub use parting::Parting;
pub use reference::gaps;
pub use verdict::{diff, diff_with};
