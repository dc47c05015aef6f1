//! Finds a table's header, and with it the delimiter.

use std::sync::LazyLock;

use regex::Regex;
use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;

use super::cells::{is_numeric, split, with_unit};
use super::layout;
use super::number::pattern;
use super::options::LogOptions;
use crate::names::{self, Component, Meaning, Role};

/// How far down a header is looked for.
const LINES_SEARCHED: usize = 500;
/// A line with a colon that comes again within so many is a part of a stack trace, and no header.
const TRACE_LINES: usize = 20;
const BYTES_SEARCHED: usize = 1 << 18;

/// Where a table starts and what its columns are called.
pub struct Header {
    pub delimiter: char,
    pub names: Vec<String>,
    /// No column has a name.
    pub is_guessed: bool,
    /// The line above the rows has a word for each column, and none of them is known.
    pub unknown: Option<String>,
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

fn header_names(line: &str, delimiter: char) -> Vec<String> {
    let mut names = split(line.trim_start_matches(['#', '%', '/', ' ']), delimiter);
    if delimiter == ' ' {
        // In `t (s)  Pos X` there are two columns.
        names.dedup_by(|word, name| {
            let is_whole = |it: Meaning| it.component == Component::Whole && it.role.is_vector();
            let is_part = names::is_axis(word) && names::meaning(name).is_some_and(is_whole);
            let belongs = is_part || word.starts_with(['(', '[']);
            name.extend([" ", word].into_iter().filter(|_| belongs));
            belongs
        });
    }
    names
}

fn delimiters(options: &LogOptions) -> &[char] {
    options.delimiter.as_ref().map_or(&['\t', ';', '|', ',', ' '], std::slice::from_ref)
}

/// The cells of each line that is not blank.
fn rows(lines: &[&str], delimiter: char) -> impl Iterator<Item = Vec<String>> + Clone {
    lines.iter().filter(|line| !line.trim().is_empty()).map(move |line| split(line, delimiter))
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
        }
        let is_trace =
            line.contains(':') && lines[index + 1..].iter().take(TRACE_LINES).any(|it| it == line);
        let has_word = line.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
        if !has_word
            || is_trace
            || line.contains('=')
            || line.matches('{').count() != line.matches('}').count()
        {
            continue;
        }
        for &delimiter in delimiters(options) {
            let mut names = header_names(line, delimiter);
            // Between tabs, a space is a part of a name.
            let is_torn =
                delimiter == ' ' && line.matches('\t').count() > 1 && options.delimiter.is_none();
            if is_torn || names.iter().any(|name| is_numeric(name) || HAS_VALUE.is_match(name)) {
                continue;
            }
            let roles: Vec<_> = names.iter().map(|it| Some(names::meaning(it)?.role)).collect();
            // One word for the velocity is more likely a label than a header.
            let has_position =
                roles.contains(&Some(Role::Position)) || roles.iter().flatten().count() < 2;
            let motion = if has_position { Role::Position } else { Role::Velocity };
            let is_position = |&at: &usize| {
                roles[at] == Some(motion) || layout::is_requested(&names[at], options)
            };
            let positions: Vec<usize> = (0..names.len()).filter(is_position).collect();
            let below = rows(&lines[index + 1..], delimiter);
            let below: Vec<_> = below.take(if positions.is_empty() { 0 } else { 8 }).collect();
            let has = |row: &[String], at: usize| row.get(at).is_some_and(|cell| is_numeric(cell));
            let numbers = |row: &[String]| positions.iter().filter(|&&at| has(row, at)).count();
            let rows = || below.iter().rev().filter(|row| numbers(row) > 0);
            // A lone `position:` over a few numbers is a print spread over lines.
            let is_table = positions.len() > 1 || rows().count() * 2 >= below.len();
            let sample = rows().filter(|_| is_table).max_by_key(|row| numbers(row));
            let Some(sample) = sample else { continue };
            let known = (0..roles.len()).filter(|&at| roles[at].is_some() && has(sample, at));
            let is_full = sample.len() == names.len();
            let score = 2 * (known.count() + numbers(sample)) + usize::from(is_full);
            if best.as_ref().is_none_or(|(best, _)| score > *best) {
                let units =
                    below.iter().take_while(|row| !row.iter().any(|it| is_numeric(it))).last();
                for (at, name) in names.iter_mut().enumerate() {
                    let in_cell = sample.get(at).and_then(|cell| Some(with_unit(cell)?.1));
                    let in_row = || Some(units?.get(at)?.trim_matches(['(', ')', '[', ']']));
                    let unit =
                        in_cell.or_else(in_row).filter(|it| it.split('/').all(names::is_unit));
                    name.extend(unit.map(|unit| format!(" ({unit})")));
                }
                // pandas and R leave the column of row numbers without a name.
                let number = |row: &Vec<String>| {
                    row.first()?.parse::<u64>().ok().filter(|_| row.len() == names.len() + 1)
                };
                let is_padded = delimiter == ' ' && line.starts_with(' ');
                let is_pandas = is_padded && below.iter().all(|row| number(row).is_some());
                let counts_from_one = below.iter().zip(1..).all(|(row, n)| number(row) == Some(n));
                if is_pandas || line.starts_with('"') && counts_from_one {
                    names.insert(0, String::new());
                }
                let (lines_before, sample) = (index + 1, sample.clone());
                best = Some((
                    score,
                    Header {
                        delimiter,
                        names,
                        is_guessed: false,
                        unknown: None,
                        lines_before,
                        sample,
                    },
                ));
            }
        }
    }
    best.map(|(_, header)| header)
}

/// The first run of rows of numbers, with the names given if there are any.
pub fn supply(text: &str, options: &LogOptions) -> Result<Option<Header>> {
    let lines: Vec<&str> = text.lines().take(2 * LINES_SEARCHED).collect();
    let given = &options.columns;
    let is_row = |cells: &[String]| {
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let is_plain = |cell: &String| is_numeric(cell) && !cell.ends_with([')', ']']);
        let used = || cells.iter().zip(given).filter(|(_, name)| *name != "_");
        let is_body = |name: &str| names::meaning(name).is_some_and(|it| it.role == Role::Body);
        let is_named = !given.is_empty()
            && used().all(|(cell, name)| is_numeric(cell) || cell.is_empty() || is_body(name))
            && used().any(|it| is_numeric(it.0));
        let is_bare = given.is_empty() && filled().count() > 0 && filled().all(is_plain);
        is_bare || is_named && cells.len() >= given.len()
    };
    for (index, line) in lines.iter().enumerate().take(LINES_SEARCHED) {
        // `0,5 1,5` is two numbers with decimal commas, and `0, 5` is two without.
        let is_torn = |it: &String| it.ends_with(',');
        let splits = delimiters(options).iter().rev().map(|&it| (it, split(line, it)));
        let splits = splits.filter(|it| is_row(&it.1) && !it.1.iter().any(is_torn));
        let Some((delimiter, mut sample)) = splits.max_by_key(|it| it.1.len()) else { continue };
        let below = rows(&lines[index..], delimiter);
        let is_like = |cells: &Vec<String>| cells.len() == sample.len() && is_row(cells);
        let next: Vec<_> = below.clone().skip(1).take(8).collect();
        if !next.is_empty() && !next.iter().any(is_like) {
            continue;
        }
        let rows: Vec<_> = below.filter(is_like).collect();
        sample
            .truncate(sample.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        // No whole number is printed as `016`.
        let is_fraction = |it: &String| it.starts_with('0') && it.parse().is_ok_and(|n: u64| n > 0);
        let is_guessed = given.is_empty();
        if is_guessed && delimiter == ',' && rows.iter().flatten().any(is_fraction) {
            return Err(Error::invalid("decimal commas need quotes or semicolons").at(index + 1));
        }
        let names = if is_guessed { vec![String::new(); sample.len()] } else { given.clone() };
        let header =
            Header { delimiter, names, is_guessed, unknown: None, lines_before: index, sample };
        return with_line_above(header, &lines[..index]).map(Some);
    }
    Ok(None)
}

/// The line above rows of numbers is a title, a header that names no position, or a damaged row.
fn with_line_above(header: Header, lines: &[&str]) -> Result<Header> {
    let Some(at) = lines.iter().rposition(|line| !line.trim().is_empty()) else {
        return Ok(header);
    };
    let (width, delimiter) = (header.sample.len(), header.delimiter);
    let mut cells = split(lines[at], delimiter);
    cells.retain(|cell| !cell.is_empty());
    let is_as_wide = width > 1 && cells.len() == width && delimiter != ' ';
    let is_clock = |name: &str| names::meaning(name).is_some_and(|it| it.role.is_clock());
    let is_no_motion = |name: &String| is_clock(name) || names::is_other(name);
    let is_only_clock =
        width == 1 && lines[at].split([',', ';', '\t']).next().is_some_and(is_clock);
    if is_as_wide && 2 * cells.iter().filter(|cell| is_numeric(cell)).count() > width {
        Ok(Header { lines_before: at, ..header })
    } else if header.is_guessed && (is_only_clock || is_as_wide && cells.iter().all(is_no_motion)) {
        let text = format!("no column of {} holds a position or a velocity", quoted(lines[at]));
        Err(Error::invalid(text).at(at + 1))
    } else {
        Ok(Header {
            unknown: (header.is_guessed && is_as_wide).then(|| lines[at].into()),
            ..header
        })
    }
}
