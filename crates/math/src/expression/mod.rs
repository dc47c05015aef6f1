//! Formulas that are written once, and give their value, its error, their gradient and their Taylor
//! series in time.
//!
//! An operation on constants is folded at once. One on a variable makes a node, which computes its
//! value and gradient when it is made, and each Taylor coefficient when that is first asked for.

mod graph;
mod listing;
mod operators;
mod series;
mod terms;
pub mod vector;

pub use graph::{ENDLESS, Expr, Gradient, VARIABLES};
pub use listing::{Listing, Onset, Step};
pub use terms::JUDGED_ORDERS;
