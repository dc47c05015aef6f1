//! Text for a terminal or a page.

pub use crate::text::significant;
#[cfg(feature = "cli")]
pub use crate::text::{exact, json_number};

/// [`significant`], or a dash.
pub fn optional(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| significant(value, digits))
}

/// The components in brackets, each to so many significant digits.
#[cfg(feature = "cli")]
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

/// The text with a replacement mark for each character that XML or a terminal cannot take.
#[cfg(feature = "cli")]
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unfit, "\u{fffd}")
}

#[cfg(feature = "cli")]
pub(crate) fn escape_html(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Breaks a paragraph at spaces, to fit the terminal.
#[cfg(feature = "cli")]
pub fn wrap(paragraph: &str) -> String {
    let options = textwrap::Options::new(usize::from(super::table::WIDTH));
    textwrap::fill(paragraph, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
