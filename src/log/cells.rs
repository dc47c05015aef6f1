//! Splits a table's lines into cells, and says what a cell holds.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::names;
use super::number::Printed;
use super::options::{DecimalMark, Delimiter};

pub type Cell<'a> = Cow<'a, str>;

/// Calls `visit` with the line number, counted from 0, and the cells of each row.
pub fn for_each_row(
    text: &str,
    delimiter: Delimiter,
    mut visit: impl FnMut(usize, &[Cell]) -> ControlFlow<()>,
) {
    let byte = match delimiter {
        Delimiter::Tab => b'\t',
        Delimiter::Semicolon => b';',
        Delimiter::Pipe => b'|',
        Delimiter::Comma => b',',
        Delimiter::Space => {
            let _ = text.lines().enumerate().try_for_each(|(line, row)| {
                visit(line, &joined(row.split_whitespace(), " ", true))
            });
            return;
        }
    };
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(byte).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let (mut row, mut line, mut counted) = (csv::StringRecord::new(), 0, 0);
    // Flexible rows of valid UTF-8 in memory leave the reader nothing to fail on.
    while reader.read_record(&mut row).unwrap_or(false) {
        // The reader's own line count stops before any blank lines that it skipped.
        let mut start = row.position().map_or(counted, |position| position.byte() as usize);
        start += text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        if visit(line, &joined(row.iter(), &char::from(byte).to_string(), false)).is_break() {
            return;
        }
    }
}

/// Puts together what the delimiter split inside a vector's brackets, or inside quotes.
fn joined<'a>(
    pieces: impl Iterator<Item = &'a str>,
    delimiter: &str,
    mind_quotes: bool,
) -> Vec<Cell<'a>> {
    let mut cells: Vec<Cell> = Vec::with_capacity(8);
    let mut open = None;
    for piece in pieces {
        match (open, cells.last_mut()) {
            (Some(_), Some(cell)) => cell.to_mut().extend([delimiter, piece]),
            _ => {
                let piece = piece.trim();
                let bare = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
                open = match bare.as_bytes().first() {
                    Some(b'(' | b'[') if bare[1..].starts_with(char::is_alphabetic) => None,
                    Some(b'(') if !bare.contains(')') => Some(')'),
                    Some(b'[') if !bare.contains(']') => Some(']'),
                    Some(b'"') if mind_quotes && !bare[1..].contains('"') => Some('"'),
                    _ => None,
                };
                cells.push(piece.trim_matches(['"', '\'']).trim().into());
                continue;
            }
        }
        open = open.filter(|&close| !piece.contains(close));
    }
    cells
}

pub fn split(line: &str, delimiter: Delimiter) -> Vec<String> {
    let mut found = Vec::new();
    for_each_row(line, delimiter, |_, cells| {
        found = cells.iter().map(|cell| cell.trim_end_matches('"').to_owned()).collect();
        ControlFlow::Break(())
    });
    found
}

/// The components of a cell such as `(1, 2)`, `[1 2]` or `Vector2(1, 2)`.
pub fn vector_parts(cell: &str) -> Option<Vec<&str>> {
    let bracketed = cell
        .trim_end()
        .strip_suffix([')', ']'])?
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let inside = bracketed.strip_prefix(['(', '['])?.trim_matches(['[', ']', ' ']);
    let parts: Vec<&str> = if inside.contains([' ', ';']) {
        inside
            .split([' ', ';'])
            .map(|part| part.trim_end_matches(','))
            .filter(|part| !part.is_empty())
            .collect()
    } else {
        inside.split(',').collect()
    };
    (parts.len() > 1).then_some(parts)
}

/// A number, which may be followed by its unit.
fn number(cell: &str, mark: Option<DecimalMark>) -> Option<(Printed, Option<DecimalMark>)> {
    Printed::parse_cell(cell, mark).or_else(|| Printed::parse_cell(with_unit(cell)?.0, mark))
}

pub fn with_unit(cell: &str) -> Option<(&str, &str)> {
    let bare = cell.trim_end_matches(|c: char| c.is_alphabetic() || c == '/');
    let unit = &cell[bare.len()..];
    (!bare.is_empty() && unit.split('/').all(names::is_unit)).then(|| (bare.trim_end(), unit))
}

pub fn stamp(cell: &str) -> Option<Printed> {
    Printed::parse_stamp(cell).filter(|&(_, length)| length == cell.len()).map(|(stamp, _)| stamp)
}

/// What spreadsheets and languages write for a value that they lack.
pub fn is_placeholder(cell: &str) -> bool {
    const WORDS: [&str; 8] = ["na", "n/a", "null", "none", "nil", "undefined", "err", "error"];
    cell.starts_with("Err:")
        || cell.starts_with('#') && cell.ends_with(['!', '?', '#', 'A', 'V'])
        || WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_numeric(cell: &str) -> bool {
    let all_numbers = |parts: Vec<&str>| parts.iter().all(|part| number(part, None).is_some());
    number(cell, None).is_some()
        || stamp(cell).is_some()
        || vector_parts(cell).is_some_and(all_numbers)
}
