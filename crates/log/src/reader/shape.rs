//! A row's shape as the user spells it out, such as `Crate {frame} at {x}, {y}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use truearc_message::error::{Error, Result};
use truearc_message::note::Note;

use super::number::pattern;
use super::options::LogOptions;

const NUMBER: &str = r"[-+]?(?:\d+:\d\d:)?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?";

static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(NUMBER));

/// The shape's names, and the text with each line that has the shape reduced to its numbers.
pub fn tabulate(text: &str, shape: &str, options: &LogOptions) -> Result<(Vec<String>, String)> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{(\w+)\}|(\*)|(\s+)|(?s:.)"));
    let mark = if options.decimal == Some(',') { "," } else { r"\." };
    let number = format!(r"\s*({}|[-+]?(?i:nan|infinity|inf))", NUMBER.replace(r"\.", mark));
    let mut names = Vec::new();
    let source = PIECE.replace_all(shape.trim(), |piece: &Captures| match piece.get(1) {
        Some(name) => (names.push(name.as_str().to_owned()), number.clone()).1,
        None if piece.get(2).is_some() => ".*?".into(),
        None if piece.get(3).is_some() => r"\s+".into(),
        None => regex::escape(&piece[0]),
    });
    let row = Regex::new(&source).map_err(|_| Error::invalid("the shape is too long"))?;
    let cells = |found: Captures| {
        found.iter().skip(1).flatten().map(|cell| cell.as_str()).collect::<Vec<_>>().join("\t")
    };
    let table: String =
        text.lines().map(|line| row.captures(line).map_or("".into(), cells) + "\n").collect();
    let none = "no line has the given shape, in which `{t}`, `{x}` and the like stand for numbers";
    if table.trim().is_empty() { Err(Error::invalid(none)) } else { Ok((names, table)) }
}

/// Names the lines that lack the shape, and yet have as many numbers as a row. `table` is what
/// [`tabulate`] made of the text.
pub fn left_out(text: &str, table: &str, options: &LogOptions) -> Option<Note> {
    let lines = || (1..).zip(text.lines().zip(table.lines()));
    let count = |line| NUMBERS.find_iter(line).count();
    let numbers =
        lines().find(|(_, (_, row))| !row.is_empty()).map(|(_, (line, _))| count(line))?;
    let mut missed = lines().filter(|(at, (line, row))| {
        row.is_empty()
            && count(line) == numbers
            && options.lines.as_ref().is_none_or(|lines| lines.contains(at))
    });
    let (first, _) = missed.next()?;
    Some(Note::new(format!(
        "{} line(s) with a row's numbers and another shape were left out, the first at line {first}; `*` stands for a word that varies",
        missed.count() + 1
    )))
}
