//! Results as text, JSON, CSV, SVG and HTML. Needs the feature `render`.
#![allow(missing_docs)]

mod audit;
pub mod chart;
pub mod plot;
pub mod rows;
pub mod study;
pub mod survey;
pub mod table;
pub mod text;

pub use plot::path_svg;
