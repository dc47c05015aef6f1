//! A log's bytes as plain text, within the limits.

use std::sync::LazyLock;

use regex::Regex;

use super::number::pattern;
use super::{LogError, Result};
use super::{MAX_BYTES, MAX_LINE_BYTES};

/// One kind of line ending and of minus sign, and no terminal colours.
pub fn tidy(text: &str) -> Result<String> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]|</?(?:color|b|i)(?:=[#\w]+)?>"));
    if text.len() as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(LogError::new(format!(
            "the log is larger than {limit} MiB, which is the limit"
        )));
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
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    for (index, line) in text.lines().enumerate() {
        let trouble = if line.contains('\0') {
            "this is not text; export the log as CSV, in UTF-8 or in UTF-16 with a byte-order mark"
                .into()
        } else if line.len() > MAX_LINE_BYTES {
            format!("it is longer than {} MiB, which is the limit", MAX_LINE_BYTES >> 20)
        } else {
            continue;
        };
        return Err(LogError::new(trouble).at(index + 1));
    }
    if text.trim().is_empty() { Err(LogError::new("the log is empty")) } else { Ok(text) }
}
