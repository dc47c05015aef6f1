//! Results as text, CSV, SVG and HTML. Needs the feature `render`. Nothing here prints or writes a
//! file, and the wording and the look may change between releases.
//!
//! | For | Use |
//! |---|---|
//! | A comparison of rules | [`survey::text`], [`survey::html`] |
//! | A picture of the exact motion | [`path_svg`] |
//! | A picture of a log | [`study`] |
//! | States, as CSV or JSON | [`rows::Rows`] |

mod audit;
mod chart;
mod plot;
pub mod rows;
pub mod study;
pub mod survey;
pub mod table;
pub mod text;

pub use plot::path_svg;
