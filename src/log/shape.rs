//! A row's shape as the user spells it out, such as `Crate {frame} at {x}, {y}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::behaviour;
use super::number::pattern;
use super::options::{DecimalMark, LogOptions};
use super::{LogError, Result};

const NUMBER: &str = r"[-+]?(?:\d+:\d\d:)?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?";

/// The shape's names, and the text with each line that has the shape reduced to its numbers.
pub fn tabulate(text: &str, shape: &str, options: &LogOptions) -> Result<(Vec<String>, String)> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{(\w+)\}|(\*)|(\s+)|(?s:.)"));
    let mark = if options.decimal == Some(DecimalMark::Comma) { "," } else { r"\." };
    let number = format!(r"\s*({}|[-+]?(?i:nan|infinity|inf))", NUMBER.replace(r"\.", mark));
    let mut names = Vec::new();
    let source = PIECE.replace_all(shape.trim(), |piece: &Captures| match piece.get(1) {
        Some(name) => (names.push(name.as_str().to_owned()), number.clone()).1,
        None if piece.get(2).is_some() => ".*?".into(),
        None if piece.get(3).is_some() => r"\s+".into(),
        None => regex::escape(&piece[0]),
    });
    let row = Regex::new(&source).map_err(|_| LogError::new("the shape is too long"))?;
    let cells = |line| {
        let found = row.captures(line)?;
        Some(
            found.iter().skip(1).flatten().map(|cell| cell.as_str()).collect::<Vec<_>>().join("\t"),
        )
    };
    let table: String = text.lines().map(|line| cells(line).unwrap_or_default() + "\n").collect();
    if table.trim().is_empty() {
        return Err(LogError::new(
            "no line has the given shape, in which `{t}`, `{x}` and the like stand for numbers",
        ));
    }
    Ok((names, table))
}

/// The shape of the commonest line whose numbers change, with those named in the usual order.
pub fn guess(text: &str, axes: usize) -> Option<String> {
    static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(NUMBER));
    let lines = text.lines().filter(|line| line.len() < 300 && !line.contains(char::is_control));
    let lines: Vec<_> =
        lines.take(500).map(|line| (NUMBERS.replace_all(line, "#"), line)).collect();
    let like = |skeleton| lines.iter().filter(move |other| other.0 == skeleton).map(|it| it.1);
    let varied = lines.iter().filter(|(skeleton, line)| like(&**skeleton).any(|it| it != *line));
    let (skeleton, first) = varied.rev().max_by_key(|(skeleton, _)| like(&**skeleton).count())?;
    let numbers = |line| NUMBERS.find_iter(line).map(|it| it.as_str()).collect::<Vec<_>>();
    let rows: Vec<_> = like(&**skeleton).map(numbers).collect();
    let changes = |&place: &usize| rows.iter().any(|row| row.get(place) != rows[0].get(place));
    let count = (0..rows[0].len()).filter(changes).count();
    let mut names = behaviour::names(count, count > axes, axes.min(count), false).into_iter();
    let mut places = 0..;
    let name = |_: &Captures| {
        let name = places.next().filter(changes).and_then(|_| names.next());
        format!("{{{}}}", name.as_deref().unwrap_or("_"))
    };
    Some(NUMBERS.replace_all(first.trim(), name).into_owned())
}
