//! Logs of one game at several frame rates: where they part, what a player feels, and why.

mod compare;
mod coverage;
mod difference;
mod events;
mod feel;
mod flight;
mod frames;
mod law;
mod pair;
mod parting;
mod pieces;
mod reference;
mod verdict;

pub use difference::Difference;
pub use feel::LogFeel;
pub use parting::Parting;
pub use reference::gaps;
pub use verdict::diff;
