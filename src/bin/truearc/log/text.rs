//! A log's bytes as plain text, within the limits.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::number::pattern;
use super::{MAX_BYTES, MAX_LINE_BYTES};
use crate::failure::{Failure, Outcome};
use crate::files;

/// Reads a file, or standard input for `-`.
pub fn load(path: &Path) -> Outcome<String> {
    let too_large = || {
        let reason = format!("the log is larger than {} MiB, which is the limit", MAX_BYTES >> 20);
        Failure::bad_input(reason).about(files::name(path))
    };
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = files::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| files::cannot("read", path, error))? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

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
