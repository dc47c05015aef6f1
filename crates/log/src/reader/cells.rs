//! Splits a table's lines into cells, and says what a cell holds.

use std::borrow::Cow;

use crate::names;
use crate::precision::Printed;

pub type Cell<'a> = Cow<'a, str>;

/// Calls `visit` with the line number, counted from 0, and the cells of each row, until it finds
/// something.
pub fn find_in_rows<T>(
    text: &str,
    delimiter: char,
    mut visit: impl FnMut(usize, &[Cell]) -> Option<T>,
) -> Option<T> {
    if delimiter == ' ' {
        let mut rows = text.lines().enumerate();
        return rows.find_map(|(line, row)| visit(line, &joined(row.split_whitespace(), ' ')));
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let (mut row, mut line, mut counted) = (csv::StringRecord::new(), 0, 0);
    // Flexible rows of valid UTF-8 in memory leave the reader nothing to fail on.
    while reader.read_record(&mut row).unwrap_or(false) {
        // The reader's own line count stops before any blank lines that it skipped.
        let mut start = row.position().map_or(counted, |position| position.byte() as usize);
        start += text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        if let Some(found) = visit(line, &joined(row.iter(), delimiter)) {
            return Some(found);
        }
    }
    None
}

/// Puts together what the delimiter split inside a vector's brackets, or a space inside quotes.
fn joined<'a>(pieces: impl Iterator<Item = &'a str>, delimiter: char) -> Vec<Cell<'a>> {
    let mut cells: Vec<Cell> = Vec::with_capacity(8);
    let mut open = None;
    for piece in pieces {
        match (open, cells.last_mut()) {
            (Some(_), Some(cell)) => {
                cell.to_mut().extend([delimiter].into_iter().chain(piece.chars()))
            }
            _ => {
                let piece = piece.trim();
                let bare = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
                open = match bare.as_bytes().first() {
                    Some(b'(' | b'[') if bare[1..].starts_with(char::is_alphabetic) => None,
                    Some(b'(') if !bare.contains(')') => Some(')'),
                    Some(b'[') if !bare.contains(']') => Some(']'),
                    Some(b'"') if delimiter == ' ' && !bare[1..].contains('"') => Some('"'),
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

pub fn split(line: &str, delimiter: char) -> Vec<String> {
    let owned = |cell: &Cell| cell.trim_end_matches('"').to_owned();
    // A CSV reader takes long to set up, and only quotes need one.
    if delimiter != ' ' && !line.is_empty() && !line.contains(['"', '\n', '\r']) {
        return joined(line.split(delimiter), delimiter).iter().map(owned).collect();
    }
    find_in_rows(line, delimiter, |_, cells| Some(cells.iter().map(owned).collect()))
        .unwrap_or_default()
}

/// The components of a cell such as `(1, 2)`, `[1 2]` or `Vector2(1, 2)`.
pub fn vector_parts(cell: &str) -> Option<Vec<&str>> {
    let bracketed = cell
        .trim_end()
        .strip_suffix([')', ']'])?
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let inside = bracketed.strip_prefix(['(', '['])?.trim_matches(['[', ']', ' ']);
    let marks = if inside.contains([' ', ';']) { &[' ', ';'][..] } else { &[','] };
    let parts = inside.split(marks).map(|part| part.trim_end_matches(','));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty() || marks == [',']).collect();
    (parts.len() > 1).then_some(parts)
}

pub fn with_unit(cell: &str) -> Option<(&str, &str)> {
    let bare = cell.trim_end_matches(|c: char| c.is_alphabetic() || c == '/');
    let unit = &cell[bare.len()..];
    (!bare.is_empty() && unit.split('/').all(names::is_unit)).then(|| (bare.trim_end(), unit))
}

pub fn stamp(cell: &str) -> Option<Printed> {
    let whole =
        |text: &str| Printed::parse_stamp(text).filter(|it| it.1 == text.len()).map(|it| it.0);
    // A spreadsheet shows a time with a fraction as `01:02.5`.
    let is_short = cell.as_bytes().get(2) == Some(&b':') && cell.as_bytes().get(5) != Some(&b':');
    if is_short { whole(&format!("0:{cell}")) } else { whole(cell) }
}

/// What spreadsheets and languages write for a value that they lack.
pub fn is_placeholder(cell: &str) -> bool {
    const WORDS: [&str; 8] = ["na", "n/a", "null", "none", "nil", "undefined", "err", "error"];
    cell.starts_with("Err:")
        || cell.starts_with('#') && cell.ends_with(['!', '?', '#', 'A', 'V'])
        || WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_numeric(cell: &str) -> bool {
    // A number may be followed by its unit.
    let is_number =
        |text: &str| Printed::parse_cell(with_unit(text).map_or(text, |it| it.0), None).is_some();
    is_number(cell)
        || stamp(cell).is_some()
        || vector_parts(cell).is_some_and(|parts| parts.into_iter().all(is_number))
}
