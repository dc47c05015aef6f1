//! Results as text, JSON, CSV, SVG and HTML.

pub mod chart;
pub mod json;
pub mod plot;
pub mod rows;
pub mod table;
pub mod text;
