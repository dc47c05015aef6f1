//! What the binary and the bindings call. It is no part of the crate's API, and may change in any
//! release.
//!
//! Numbers in bulk cross to another language as flat rows, and all else as JSON.

mod solved;
mod steps;

pub use crate::cli::{Failure, main, run};
pub use solved::{Solved, catalogue};
pub use steps::{Step, judge};
