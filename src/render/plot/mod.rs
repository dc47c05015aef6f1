//! Pictures of motion: paths over the exact one, with surfaces and events, and errors against time.

mod backdrop;
mod logs;
mod rates;
mod scenery;

pub use backdrop::{Backdrop, MOST_POINTS, Track, track_charts};
pub use logs::{check_charts, log_charts};
pub use rates::rate_charts;
