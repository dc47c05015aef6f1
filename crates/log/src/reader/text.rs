//! A log's bytes as plain text, within the limits.

use std::iter::once;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use truearc_message::error::{Error, Result};

use super::number::pattern;
use super::options::LogOptions;

const MAX_LINE_BYTES: u64 = 1 << 20;
/// The size of the longest text that is read.
#[doc(hidden)]
pub const MAX_BYTES: u64 = 256 << 20;

/// How many lines show a text's habits.
pub const LINES_SAMPLED: usize = 500;
/// A list with more numbers than a quaternion is a column, if there are no more than so many lists.
const LONGEST_VECTOR: usize = 4;
const MOST_LISTS: usize = 32;
/// The endings of source files. Those that could end a label, as `h` could, are left out.
const SOURCES: &str =
    "js mjs cjs jsx ts tsx html vue svelte cs gd lua py rs cpp cc java kt go swift dart";

/// Whether a word says where in the source a line was printed: `game.js:42`, `main.ts?t=17:42:9`,
/// `[src/main.rs:40:9]`, or a browser's `VM12:3` and `(index):42`.
fn is_source_location(word: &str) -> bool {
    let word = word.trim_end().trim_matches(['[', ']', ':', ')']);
    let place = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let Some(line) = word[place.len()..].rsplit_once(':') else { return false };
    let file = place.split('?').next().unwrap_or(place);
    let is_source = |(_, end): (&str, &str)| SOURCES.split(' ').any(|known| known == end);
    !line.1.is_empty()
        && (["VM", "(index)"].contains(&file) || file.rsplit_once('.').is_some_and(is_source))
}

fn without_source_locations(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for word in text.split_inclusive([' ', '\t', '\n']) {
        if !is_source_location(word) {
            kept.push_str(word);
        } else if word.ends_with('\n') {
            kept.push('\n');
        }
    }
    kept
}

/// JSON with a list for each column, as a table.
fn transposed(text: &str) -> Option<String> {
    static LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]+)"\s*:\s*\[([^\[\]{}]*)\]"#));
    // A record on each line is no such JSON, and is too long to search.
    text.lines()
        .take(LINES_SAMPLED)
        .filter(|line| line.starts_with('{'))
        .count()
        .eq(&1)
        .then_some(())?;
    let is_column = |list: &Captures| list[2].split(',').count() > LONGEST_VECTOR;
    let mut lists = LIST.captures_iter(text).peekable();
    let lists: Vec<_> = std::iter::from_fn(|| lists.next_if(is_column)).collect();
    let mut columns: Vec<_> = lists.iter().map(|it| once(&it[1]).chain(it[2].split(','))).collect();
    let row = || columns.iter_mut().map(|it| it.next().map(str::trim)).collect::<Option<Vec<_>>>();
    let listed: usize = lists.iter().map(|list| list[0].len()).sum();
    let is_table = 2 * listed > text.len() && lists.len() <= MOST_LISTS;
    is_table.then(|| std::iter::from_fn(row).map(|cells| cells.join("\t") + "\n").collect())
}

/// One kind of line ending and of minus sign, and nothing that a terminal or a console added.
pub fn tidy(text: &str, options: &LogOptions) -> Result<String> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]|</?(?:color|b|i)(?:=[#\w]+)?>"));
    static LISTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^.(\[]*\d,\d+, -?\d+,\d[^.]*$"));
    let too =
        |much: &str, limit: u64| format!("{much} than {} MiB, which is the limit", limit >> 20);
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::invalid(too("the log is larger", MAX_BYTES)));
    }
    let mut text = transposed(text).unwrap_or_else(|| text.to_owned());
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.replace(['\u{2212}', '\u{2013}'], "-").replace(['\u{feff}', '\u{200b}'], "");
    }
    if COLOUR.is_match(&text) {
        text = COLOUR.replace_all(&text, "").into_owned();
    }
    let mut words = text.lines().take(LINES_SAMPLED).flat_map(str::split_whitespace);
    if options.shape.is_none() && words.any(is_source_location) {
        text = without_source_locations(&text);
    }
    // In `0,5, 1,5` only a comma before a space separates.
    if text.lines().take(LINES_SAMPLED).filter(|line| LISTED.is_match(line)).count() > 2 {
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
