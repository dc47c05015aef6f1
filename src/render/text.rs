//! Text for a terminal or a page.

pub use crate::text::{exact, significant};

/// [`significant`], or a dash.
pub fn optional(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| significant(value, digits))
}

pub fn vector(components: &[f64], digits: usize) -> String {
    format!(
        "[{}]",
        components
            .iter()
            .map(|&component| significant(component, digits))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Breaks a paragraph at spaces, to fit the terminal.
pub fn wrap(paragraph: &str) -> String {
    textwrap::fill(paragraph, usize::from(super::table::WIDTH))
}
