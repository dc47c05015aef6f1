//! A launch speed and a drag, from a table of test shots.
//!
//! `titles` says what a column holds and `cells` what a cell does. `table` makes shots of them,
//! `flight` finds where a launcher would put each one, and `fit` finds the launcher.

mod cells;
mod fit;
mod fitted;
mod flight;
mod shot;
mod table;
mod titles;

pub use fit::fit_shots;
pub use fitted::{FittedLauncher, ShotFit};
pub use table::ShotTable;
