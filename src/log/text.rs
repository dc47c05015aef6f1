//! A log's bytes as plain text, within the limits.

use std::sync::LazyLock;

use regex::Regex;

use super::MAX_LINE_BYTES;
use super::number::pattern;

/// One kind of line ending and of minus sign, and no terminal colours.
pub fn tidy(mut text: String) -> Result<String, String> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]|</?(?:color|b|i)(?:=[#\w]+)?>"));
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.replace(['\u{2212}', '\u{2013}'], "-").replace(['\u{feff}', '\u{200b}'], "");
    }
    if COLOUR.is_match(&text) {
        text = COLOUR.replace_all(&text, "").into_owned();
    }
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    for (index, line) in text.lines().enumerate() {
        if line.contains('\0') {
            return Err(format!(
                "line {}: this is not text; export the log as CSV, in UTF-8 or in UTF-16 with a byte-order mark",
                index + 1
            ));
        }
        if line.len() > MAX_LINE_BYTES {
            return Err(format!(
                "line {} is longer than {} MiB, which is the limit",
                index + 1,
                MAX_LINE_BYTES >> 20
            ));
        }
    }
    if text.trim().is_empty() { Err("the log is empty".into()) } else { Ok(text) }
}
