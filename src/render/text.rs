//! Text for a terminal or a page.

use truearc_message::table::{Table, WIDTH};

/// The text with a replacement mark for each character that XML or a terminal cannot take.
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unfit, "\u{fffd}")
}

pub(crate) fn escape_html(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Breaks a paragraph at spaces, to fit the terminal.
pub fn wrap(paragraph: &str) -> String {
    let options = textwrap::Options::new(usize::from(WIDTH));
    textwrap::fill(paragraph, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// A table as an HTML element, with its text escaped.
pub fn html_table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells: String =
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape_html(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table>\n{}{body}</table>", row("th", &table.header))
}
