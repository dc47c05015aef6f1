//! A log's bytes as plain text, within the limits.

use std::sync::LazyLock;

use regex::Regex;
use truearc_message::error::{Error, Result};

use super::number::pattern;

const MAX_LINE_BYTES: u64 = 1 << 20;
/// The size of the longest text that is read.
#[doc(hidden)]
pub const MAX_BYTES: u64 = 256 << 20;

/// One kind of line ending and of minus sign, and no terminal colours.
pub fn tidy(text: &str) -> Result<String> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]|</?(?:color|b|i)(?:=[#\w]+)?>"));
    static LISTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^.(\[]*\d,\d+, -?\d+,\d[^.]*$"));
    let too =
        |much: &str, limit: u64| format!("{much} than {} MiB, which is the limit", limit >> 20);
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::invalid(too("the log is larger", MAX_BYTES)));
    }
    let mut text = text.to_owned();
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.replace(['\u{2212}', '\u{2013}'], "-").replace(['\u{feff}', '\u{200b}'], "");
    }
    if COLOUR.is_match(&text) {
        text = COLOUR.replace_all(&text, "").into_owned();
    }
    // In `0,5, 1,5` only a comma before a space separates.
    if text.lines().take(500).filter(|line| LISTED.is_match(line)).count() > 2 {
        text = text.replace(", ", "; ");
    }
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    for (index, line) in text.lines().enumerate() {
        let trouble = if line.contains('\0') {
            "this is not text; export the log as CSV, in UTF-8 or in UTF-16 with a byte-order mark"
                .into()
        } else if line.len() as u64 > MAX_LINE_BYTES {
            too("it is longer", MAX_LINE_BYTES)
        } else {
            continue;
        };
        return Err(Error::invalid(trouble).at(index + 1));
    }
    if text.trim().is_empty() { Err(Error::invalid("the log is empty")) } else { Ok(text) }
}
