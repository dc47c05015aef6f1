//! Finds a table's header, and with it the delimiter.

use std::sync::LazyLock;

use regex::Regex;

use super::behaviour;
use super::cells::{is_numeric, split, stamp, with_unit};
use super::layout;
use super::names::{self, Component, Meaning, Role};
use super::note::{LogError, Result, Setting, quoted};
use super::number::{Printed, pattern};
use super::options::{Delimiter, LogOptions};
use crate::vector::AXIS_NAMES;

/// How far down a header is looked for.
const LINES_SEARCHED: usize = 500;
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
                meaning.component == Component::Whole && meaning.quantity.is_vector()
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

fn delimiters(options: &LogOptions) -> &[Delimiter] {
    use Delimiter::{Comma, Pipe, Semicolon, Space, Tab};
    options.delimiter.as_ref().map_or(&[Tab, Semicolon, Pipe, Comma, Space], std::slice::from_ref)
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
                meanings[column] == Some(Role::Position)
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

/// The first run of rows of numbers, with the names given, or those that the numbers suggest.
pub fn supply(text: &str, options: &LogOptions, axes: Option<usize>) -> Result<Option<Header>> {
    let lines: Vec<&str> = text.lines().take(2 * LINES_SEARCHED).collect();
    let given = &options.columns;
    let is_row = |cells: &[String]| {
        let mut filled = cells.iter().filter(|cell| !cell.is_empty()).peekable();
        let used = || cells.iter().zip(given).filter(|(_, name)| *name != "_");
        match given.len() {
            0 => {
                filled.peek().is_some()
                    && filled.all(|it| is_numeric(it) && !it.ends_with([')', ']']))
            }
            named => {
                cells.len() >= named
                    && used().filter(|it| is_numeric(it.0)).count() * 2 > used().count()
            }
        }
    };
    for (index, line) in lines.iter().enumerate().take(LINES_SEARCHED) {
        // `0,5 1,5` is two numbers with decimal commas, and `0, 5` is two without.
        let splits =
            delimiters(options).iter().map(|&delimiter| (delimiter, split(line, delimiter)));
        let rows = splits.filter(|(delimiter, cells)| {
            is_row(cells)
                && !(*delimiter == Delimiter::Space && cells.iter().any(|it| it.ends_with(',')))
        });
        let Some((delimiter, mut sample)) = rows.rev().max_by_key(|(_, cells)| cells.len()) else {
            continue;
        };
        let below = lines[index..].iter().filter(|line| !line.trim().is_empty());
        let below = below.map(|line| split(line, delimiter));
        let is_like = |cells: &Vec<String>| cells.len() == sample.len() && is_row(cells);
        let next: Vec<_> = below.clone().skip(1).take(8).collect();
        if !next.is_empty() && !next.iter().any(is_like) {
            continue;
        }
        let rows: Vec<_> = below.filter(is_like).collect();
        sample
            .truncate(sample.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let value = |cell: &str| {
            let number = Printed::parse_cell(cell, options.decimal).map(|(number, _)| number);
            Some(number.or_else(|| stamp(cell))?.value)
        };
        let column = |at: usize| rows.iter().filter_map(|row| value(&row[at])).collect();
        let columns: Vec<Vec<f64>> = (0..sample.len()).map(column).collect();
        let guess =
            behaviour::name(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), axes, false);
        let above = lines[..index].iter().rfind(|line| !line.trim().is_empty()).filter(|above| {
            let names = split(above, delimiter).into_iter().filter(|name| !name.is_empty());
            sample.len() > 1 && names.count() == sample.len() && delimiter != Delimiter::Space
        });
        let names = match (guess, above) {
            _ if !given.is_empty() => given.clone(),
            (Some(names), None) => names,
            (guess, _) => {
                let (width, axes) = (sample.len(), axes.unwrap_or(2));
                let usual = behaviour::names(width, width > axes, axes.min(width), false);
                let trouble = above
                    .map_or(format!("a table of {width} columns has no header"), |above| {
                        format!("no column of {} is a position", quoted(above))
                    });
                let error = LogError::new(trouble + "; name them in order, as with").at(index + 1);
                return Err(error.suggest(Setting::Columns, guess.unwrap_or(usual).join(",")));
            }
        };
        return Ok(Some(Header { delimiter, names, lines_before: index, sample }));
    }
    Ok(None)
}
