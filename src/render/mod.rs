//! Results as text, CSV, SVG and HTML. Nothing here prints or writes a file.

mod audit;
#[cfg(feature = "cli")]
pub mod chart;
#[cfg(feature = "cli")]
pub mod plot;
#[cfg(feature = "cli")]
pub mod rows;
mod study;
#[cfg(feature = "cli")]
pub mod survey;
pub mod table;
pub mod text;
