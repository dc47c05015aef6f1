//! A [`Survey`] of rules as text or as a page. Both open with the answer.

mod answer;
mod caveats;
mod groups;
mod page;
mod tables;
mod text;

pub use answer::{MOST_VERDICTS, USUAL_RULE, answer};
pub use caveats::caveats;
pub use page::html;
pub use text::text;
