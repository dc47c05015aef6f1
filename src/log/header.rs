//! Finds a table's header, and with it the delimiter.

use std::sync::LazyLock;

use clap::ValueEnum;
use regex::Regex;

use super::cells::{is_numeric, split, with_unit};
use super::layout;
use super::names::{self, Component, Meaning, Quantity};
use super::number::pattern;
use super::options::{Delimiter, LogOptions};
use crate::vector::AXIS_NAMES;

/// How far down a header is looked for.
pub const LINES_SEARCHED: usize = 500;
const BYTES_SEARCHED: usize = 1 << 18;

/// Where a table starts and what its columns are called.
pub struct Header {
    pub delimiter: Delimiter,
    pub names: Vec<String>,
    /// How many lines come before the rows.
    pub lines_before: usize,
    /// The cells of an early row, which show the columns that hold vectors.
    pub sample: Vec<String>,
}

impl Header {
    /// Whether `line` has a number wherever the sample has.
    pub fn is_row(&self, line: &str) -> bool {
        let numeric =
            |cells: &[String]| cells.iter().map(|cell| is_numeric(cell)).collect::<Vec<_>>();
        numeric(&split(line, self.delimiter)) == numeric(&self.sample)
    }
}

fn header_names(line: &str, delimiter: Delimiter) -> Vec<String> {
    let mut names = split(line.trim_start_matches(['#', '%', '/', ' ']), delimiter);
    if delimiter == Delimiter::Space {
        // In `t (s)  Pos X` there are two columns.
        names.dedup_by(|word, name| {
            let is_whole = |meaning: Meaning| {
                meaning.component == Component::Whole
                    && matches!(meaning.quantity, Quantity::Position | Quantity::Velocity)
            };
            let is_axis = AXIS_NAMES.iter().any(|axis| word.eq_ignore_ascii_case(axis));
            let belongs = word.starts_with(['(', '['])
                || is_axis && names::meaning(name).is_some_and(is_whole);
            if belongs {
                name.extend([" ", word]);
            }
            belongs
        });
    }
    names
}

pub fn delimiters(options: &LogOptions) -> &[Delimiter] {
    options.delimiter.as_ref().map_or(Delimiter::value_variants(), std::slice::from_ref)
}

/// The line that names a position and the most other columns, and has numbers below it.
pub fn find(text: &str, options: &LogOptions) -> Option<Header> {
    static HAS_VALUE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#":\s*[-(\[]*\d|[(\[]-?[\d.]+,|":"#));
    let lines: Vec<&str> = text.lines().take(2 * LINES_SEARCHED).collect();
    let mut best: Option<(usize, Header)> = None;
    let mut searched = 0;
    for (index, line) in lines.iter().enumerate().take(LINES_SEARCHED) {
        searched += line.len();
        if searched > BYTES_SEARCHED || best.as_ref().is_some_and(|(_, header)| header.is_row(line))
        {
            break;
        } else if line.contains(['=', '{']) {
            continue;
        }
        for &delimiter in delimiters(options) {
            let mut names = header_names(line, delimiter);
            if names.iter().any(|name| is_numeric(name) || HAS_VALUE.is_match(name)) {
                continue;
            }
            let meanings: Vec<_> = names
                .iter()
                .map(|name| names::meaning(name).map(|meaning| meaning.quantity))
                .collect();
            let is_position = |column: usize| {
                meanings[column] == Some(Quantity::Position)
                    || layout::is_requested(&names[column], options)
            };
            let positions: Vec<usize> =
                (0..names.len()).filter(|&column| is_position(column)).collect();
            if positions.is_empty() {
                continue;
            }
            let below = lines[index + 1..].iter().filter(|line| !line.trim().is_empty()).take(8);
            let below: Vec<Vec<String>> = below.map(|line| split(line, delimiter)).collect();
            let numbers = |row: &[String]| {
                positions
                    .iter()
                    .filter(|&&column| row.get(column).is_some_and(|cell| is_numeric(cell)))
                    .count()
            };
            let Some(sample) =
                below.iter().rev().filter(|row| numbers(row) > 0).max_by_key(|row| numbers(row))
            else {
                continue;
            };
            // A lone `position:` over a few numbers is a print spread over lines.
            if positions.len() == 1
                && below.iter().filter(|row| numbers(row) > 0).count() * 2 < below.len()
            {
                continue;
            }
            let understood = meanings
                .iter()
                .zip(sample)
                .filter(|(meaning, cell)| meaning.is_some() && is_numeric(cell))
                .count();
            let score =
                2 * (understood + numbers(sample)) + usize::from(sample.len() == names.len());
            if best.as_ref().is_none_or(|(best, _)| score > *best) {
                let units = Some(&below[0]).filter(|row| !row.iter().any(|cell| is_numeric(cell)));
                for (column, name) in names.iter_mut().enumerate() {
                    let in_cell =
                        sample.get(column).and_then(|cell| with_unit(cell)).map(|(_, unit)| unit);
                    let in_row = units
                        .and_then(|row| row.get(column))
                        .map(|unit| unit.trim_matches(['(', ')', '[', ']']));
                    if let Some(unit) =
                        in_cell.or(in_row).filter(|unit| unit.split('/').all(names::is_unit))
                    {
                        *name = format!("{name} ({unit})");
                    }
                }
                // pandas and R leave the column of row numbers without a name.
                let number = |row: &Vec<String>| {
                    row.first()?.parse::<u64>().ok().filter(|_| row.len() == names.len() + 1)
                };
                let is_padded = delimiter == Delimiter::Space && line.starts_with(' ');
                let counts_from_one = below.iter().zip(1..).all(|(row, n)| number(row) == Some(n));
                if is_padded && below.iter().all(|row| number(row).is_some())
                    || line.starts_with('"') && counts_from_one
                {
                    names.insert(0, String::new());
                }
                best = Some((
                    score,
                    Header { delimiter, names, lines_before: index + 1, sample: sample.clone() },
                ));
            }
        }
    }
    best.map(|(_, header)| header)
}
