//! The launch velocity that reaches a target.
//!
//! At a given time, the position depends smoothly on the launch velocity, so Newton's method finds
//! it. Every other question is then a search over the time of arrival.

mod clearance;
mod fit;
mod jump;
mod launch;
mod reach;
mod shape;
mod speed;

pub use jump::Jump;
pub use launch::Aim;
pub use reach::{Reach, ReachSummary, Shot};
