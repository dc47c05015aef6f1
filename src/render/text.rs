//! Text for a terminal or a page.

use truearc_message::table::WIDTH;

/// The text with a replacement mark for each character that XML or a terminal cannot take.
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unfit, "\u{fffd}")
}

/// Breaks a paragraph at spaces, to fit the terminal.
pub fn wrap(paragraph: &str) -> String {
    let options = textwrap::Options::new(usize::from(WIDTH));
    textwrap::fill(paragraph, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
