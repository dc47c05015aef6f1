//! Every number that a program prints once a frame, whatever it means.
//!
//! The count of frames is known, so a column is whatever comes that many times. Numbers are grouped
//! by their line's skeleton; what is left, by label; and what is left then, by the line's punctuation.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use truearc_message::error::{Error, Result};
use truearc_model::vector::AXIS_NAMES;

use super::fields::Field;
use super::number::pattern;
use super::options::LogOptions;
use super::skeleton::{Scanner, statements};
use super::text::{LINES_SAMPLED, tidy};
use super::token::Token;
use crate::names::UNLABELLED;

const DELIMITERS: [char; 5] = [',', ';', '\t', '|', ' '];

/// The numbers at one place in the lines of one skeleton.
struct Place {
    /// Empty if it has no label.
    name: String,
    /// Its turn among the numbers of its line, and among those of its name there.
    turn: usize,
    repeat: usize,
    /// Its line's skeleton without the words.
    punctuation: String,
    /// Each with the count of numbers that were printed before it.
    values: Vec<(usize, f64)>,
}

fn name_of(field: &Field, part: usize) -> String {
    match (field.label.as_str(), field.tokens.len()) {
        ("", _) | (_, 1) => field.label.clone(),
        (label, 2 | 3) => format!("{label}.{}", AXIS_NAMES[part]),
        (label, _) => format!("{label}[{part}]"),
    }
}

/// `1,5;2,25` and `1,5 2,25`, in a text that has no decimal point.
fn decimal_mark(text: &str) -> Option<char> {
    static SIGNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"\d\.\d", r"\d,\d+[;\t ] ?-?\d+,\d|\d,\d+[;\t]|[;\t] ?-?\d+,\d"].map(pattern)
    });
    let shows = |sign: &Regex| text.lines().take(LINES_SAMPLED).any(|it| sign.is_match(it));
    (!shows(&SIGNS[0]) && shows(&SIGNS[1])).then_some(',')
}

/// The headings of a row's numbers, if one of some lines of words is its header.
fn headings<'a>(row: &str, above: &[&'a str]) -> Option<Vec<&'a str>> {
    fn cells(line: &str, delimiter: char) -> Vec<&str> {
        let cells = line.trim_start_matches(['#', ' ']).split(delimiter);
        cells.map(|it| it.trim().trim_matches('"')).filter(|it| !it.is_empty()).collect()
    }
    let delimiter = *DELIMITERS.iter().find(|&&it| row.trim().contains(it)).unwrap_or(&',');
    let delimiter = if row.contains(';') { ';' } else { delimiter };
    let row = cells(row, delimiter);
    let header =
        above.iter().rev().map(|it| cells(it, delimiter)).find(|it| it.len() == row.len())?;
    let is_number = |cell: &str| cell.replace(',', ".").parse::<f64>().is_ok();
    Some(header.into_iter().zip(row).filter(|it| is_number(it.1)).map(|it| it.0).collect())
}

fn places(text: &str) -> Vec<Place> {
    let mut scanner = Scanner::new(text, decimal_mark(text));
    let (mut places, mut starts) = (Vec::<Place>::new(), HashMap::<String, usize>::new());
    let (mut count, mut wordy) = (0, Vec::new());
    for (_, line) in statements(text) {
        let mut numbers: Vec<f64> = Vec::new();
        let mut names = Vec::new();
        scanner.scan(line, |_, field, tokens| {
            for (part, &at) in field.tokens.iter().enumerate() {
                if let Token::Number(number, _) = tokens[at] {
                    numbers.push(number.times(field.seconds.unwrap_or(1.0)).value);
                    names.push(name_of(field, part));
                }
            }
        });
        if numbers.is_empty() && wordy.len() < LINES_SAMPLED {
            wordy.push(line);
        }
        let start = starts.get(scanner.skeleton()).copied().unwrap_or_else(|| {
            let is_word = |it: &&str| it.starts_with(char::is_alphabetic);
            let punctuation: String =
                scanner.skeleton().split(' ').filter(|it| !is_word(it)).collect();
            if let Some(headings) = headings(line, &wordy)
                .filter(|it| it.len() == names.len() && !line.contains(['=', ':']))
            {
                names = headings.into_iter().map(str::to_owned).collect();
            }
            starts.insert(scanner.skeleton().to_owned(), places.len());
            let mut repeats = HashMap::<&str, usize>::new();
            for (turn, name) in names.iter().enumerate() {
                let repeat = *repeats.entry(name).and_modify(|it| *it += 1).or_default();
                places.push(Place {
                    name: name.clone(),
                    turn,
                    repeat,
                    punctuation: punctuation.clone(),
                    values: Vec::new(),
                });
            }
            places.len() - names.len()
        });
        for (place, number) in places[start..].iter_mut().zip(numbers) {
            place.values.push((count, number));
            count += 1;
        }
    }
    places
}

/// What the places of one group share, from a place and its index.
type Grouping = fn(usize, &Place) -> (usize, &str);

struct Column {
    name: String,
    /// Where it is first printed.
    order: usize,
    values: Vec<f64>,
}

/// The columns that some places make together: one for each time that they come in a frame.
fn columns(group: &[&Place], frames: usize) -> Option<Vec<Column>> {
    let mut values: Vec<(usize, f64)> =
        group.iter().flat_map(|it| it.values.iter().copied()).collect();
    values.sort_by_key(|it| it.0);
    // A program may print its state before the first frame too.
    let rows = [frames, frames + 1].into_iter().find(|&rows| values.len().is_multiple_of(rows))?;
    let times = values.len() / rows;
    // A label that varies is a state, such as `idle` or `run`.
    let name = if group.iter().all(|it| it.name == group[0].name) { &*group[0].name } else { "" };
    let column = |which: usize| {
        let own = values[(rows - frames) * times + which..].iter().step_by(times);
        let name = if times > 1 && !name.is_empty() {
            format!("{name} #{}", which + 1)
        } else {
            name.to_owned()
        };
        Column { name, order: values[which].0, values: own.map(|it| it.1).collect() }
    };
    Some((0..times).map(column).collect())
}

/// Each number that comes once in each of so many frames, with its label, in the order of printing.
///
/// # Errors
///
/// If none does, or the text is past a log's limits.
pub fn every_number(text: &str, frames: usize) -> Result<Vec<(String, Vec<f64>)>> {
    let text =
        if text.trim().is_empty() { String::new() } else { tidy(text, &LogOptions::default())? };
    let all = places(&text);
    let mut left: Vec<(usize, &Place)> = all.iter().enumerate().collect();
    let keys: [Grouping; 3] =
        [|index, _| (index, ""), |_, it| (it.repeat, &it.name), |_, it| (it.turn, &it.punctuation)];
    let mut found = Vec::new();
    for key in keys {
        let mut groups = HashMap::<(usize, &str), Vec<&Place>>::new();
        left.iter()
            .for_each(|&(index, place)| groups.entry(key(index, place)).or_default().push(place));
        groups.retain(|_, group| columns(group, frames).map(|it| found.extend(it)).is_none());
        left.retain(|&(index, place)| groups.contains_key(&key(index, place)));
    }
    if found.is_empty() {
        let most = all.iter().map(|it| it.values.len()).max().unwrap_or(0);
        let lines = if most == 0 {
            "no line with a number".to_owned()
        } else {
            format!("{most} lines of state")
        };
        return Err(Error::invalid(format!(
            "it printed {lines} for {frames} frames; print the state once after each frame"
        )));
    }
    found.sort_by_key(|it| it.order);
    let named = |(turn, it): (usize, Column)| {
        (if it.name.is_empty() { format!("{UNLABELLED} {}", turn + 1) } else { it.name }, it.values)
    };
    Ok(found.into_iter().enumerate().map(named).collect())
}
