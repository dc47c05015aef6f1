//! Results as text, CSV, SVG and HTML. Nothing here prints or writes a file.

pub mod chart;
pub mod html;
pub mod plot;
pub mod rows;
pub mod source;
pub mod suite;
pub mod survey;
pub mod svg;
pub mod text;
