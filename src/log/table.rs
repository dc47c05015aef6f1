//! Reads the rows under a header.

use std::ops::ControlFlow;

use super::cells::{
    Cell, for_each_row, is_numeric, is_placeholder, split, stamp, vector_parts, with_unit,
};
use super::header::Header;
use super::layout::{Layout, Source};
use super::names::{self, Component, Meaning, Role};
use super::note::{LogError, Result, Setting, quoted};
use super::number::Printed;
use super::options::{DecimalMark, Delimiter, Hints, LogOptions};
use super::record::{self, Collector, Record, Sheet};

/// Turns the cells of one row into a record.
struct RowReader<'a> {
    names: &'a [String],
    /// Each number in use: its column, its slot, and if the cell is a vector, which of how many.
    columns: Vec<(usize, usize, Option<(usize, usize)>)>,
    given_mark: Option<DecimalMark>,
    /// The decimal mark that each slot has shown so far.
    marks: [Option<DecimalMark>; record::SLOTS],
    /// Whether each slot's latest value was 100 or more.
    in_hundreds: [bool; record::SLOTS],
    wall_clock: bool,
    /// The first decimal mark that could not be settled.
    doubt: Option<DecimalMark>,
}

impl RowReader<'_> {
    fn read(&mut self, line: usize, cells: &[Cell]) -> Result<Record, String> {
        let mut record = Record::new(line);
        for index in 0..self.columns.len() {
            let (column, slot, part) = self.columns[index];
            let name = &self.names[column];
            let cell = cells
                .get(column)
                .filter(|cell| !cell.is_empty())
                .ok_or_else(|| format!("{} has no value", quoted(name)))?;
            // A table printed through a logger has the logger's prefix on its header and its rows.
            let prefix = name.rfind([':', ']']).map_or("", |end| &name[..=end]);
            let cell = cell.strip_prefix(prefix).map_or(&**cell, str::trim_start);
            let cell = match (part, part.and_then(|_| vector_parts(cell))) {
                (None, _) => cell,
                (Some((axis, width)), Some(parts)) if parts.len() == width => parts[axis],
                (Some((_, width)), _) => {
                    let (cell, name) = (quoted(cell), quoted(name));
                    return Err(format!("{cell} under {name} is not a vector of {width}"));
                }
            };
            record.slots[slot] = self.value(cell, slot, name)?;
        }
        Ok(record)
    }

    fn value(&mut self, cell: &str, slot: usize, name: &str) -> Result<Printed, String> {
        let parsed = Printed::parse_cell(cell, self.given_mark).or_else(|| {
            let (bare, unit) = with_unit(cell)?;
            names::words(name)
                .ends_with(&names::words(unit))
                .then(|| Printed::parse_cell(bare, self.given_mark))?
        });
        let was_in_hundreds = std::mem::replace(
            &mut self.in_hundreds[slot],
            parsed.is_some_and(|(number, _)| number.value.abs() >= 100.0),
        );
        let is_undecided = self.given_mark.is_none() && self.marks[slot].is_none();
        let trouble = match parsed {
            // After 987, is 1,023 about one or about a thousand?
            Some((number, Some(mark)))
                if was_in_hundreds
                    && is_undecided
                    && number.decimals == 3
                    && (1.0..10.0).contains(&number.value.abs()) =>
            {
                let is_comma = mark == DecimalMark::Comma;
                self.doubt = Some(if is_comma { DecimalMark::Point } else { DecimalMark::Comma });
                "may be in thousands"
            }
            Some((_, Some(mark)))
                if *self.marks[slot].get_or_insert(mark) != mark && self.given_mark.is_none() =>
            {
                self.doubt = self.marks[slot];
                "has another decimal mark than the rows above"
            }
            Some((number, _)) => return Ok(number),
            None => match stamp(cell).filter(|_| slot == record::TIME) {
                Some(stamp) => return Ok((stamp, self.wall_clock = true).0),
                None => "is not a number",
            },
        };
        Err(format!("{} under {} {trouble}", quoted(cell), quoted(name)))
    }

    /// Titles, repeated headers, comments and totals have words where a row has numbers.
    fn looks_like_data(&self, cells: &[Cell]) -> bool {
        let starts_like_number = |cell: &Cell| {
            cell.trim_start_matches(['-', '+', '.', '(']).starts_with(|c: char| c.is_ascii_digit())
        };
        let numbers = self
            .columns
            .iter()
            .filter(|(column, ..)| cells.get(*column).is_some_and(starts_like_number))
            .count();
        let is_lost = |&(column, ..): &(usize, _, _)| {
            cells.get(column).is_some_and(|cell| is_placeholder(cell))
        };
        let is_comment = cells
            .first()
            .is_some_and(|cell| cell.starts_with("//") || cell.starts_with("# ") || cell == "#");
        !is_comment
            && (numbers * 2 >= self.columns.len()
                || self.columns.iter().all(is_lost)
                || cells.first().is_some_and(starts_like_number))
    }
}

/// The columns that have a meaning and no values.
fn empty_columns(rows: &str, header: &Header) -> Vec<usize> {
    let is_blank = |&column: &usize| {
        header.sample.get(column).is_some_and(String::is_empty)
            && names::meaning(&header.names[column]).is_some()
    };
    let mut empty: Vec<usize> = (0..header.names.len()).filter(is_blank).collect();
    for_each_row(rows, header.delimiter, |_, cells| {
        empty.retain(|&column| cells.get(column).is_none_or(|cell| cell.is_empty()));
        if empty.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    empty
}

pub fn read(
    text: &str,
    header: &Header,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<Sheet> {
    let start: usize = text.split_inclusive('\n').take(header.lines_before).map(str::len).sum();
    let empty = empty_columns(&text[start..], header);
    let (mut sources, mut places) = (Vec::new(), Vec::new());
    for (column, name) in header.names.iter().enumerate().filter(|(it, _)| !empty.contains(it)) {
        let width =
            header.sample.get(column).and_then(|cell| vector_parts(cell)).map_or(1, |it| it.len());
        for part in (0..width).map(|axis| (width > 1).then_some(axis)) {
            let meaning = names::meaning(name).and_then(|meaning| match part {
                None => Some(meaning),
                Some(axis) => (width <= 3 && meaning.quantity.is_vector())
                    .then_some(Meaning { component: Component::Axis(axis), ..meaning }),
            });
            sources.push(Source::new(name, part, meaning, 1));
            places.push((column, part.map(|axis| (axis, width))));
        }
    }
    let layout = Layout::choose(&sources, options, hints)?;
    let used = places.iter().zip(&layout.slot);
    let mut reader = RowReader {
        names: &header.names,
        columns: used.filter_map(|(&(column, part), &slot)| Some((column, slot?, part))).collect(),
        given_mark: options.decimal,
        marks: Default::default(),
        in_hundreds: Default::default(),
        wall_clock: false,
        doubt: None,
    };
    let mut rows = Collector::new(options, &layout);
    if options.body.is_some() && !layout.body_chosen && layout.body.is_none() {
        return Err(LogError::new("choosing a body needs a column such as `name`, `id` or `body`"));
    }
    for &column in &empty {
        rows.warn(format!("the column {} is empty", quoted(&header.names[column])));
    }
    let expected = header.names.len();
    if let Some(index) = text[..start].lines().position(|line| header.is_row(line)) {
        rows.warn(format!(
            "line {} looks like a row, but is above the header and was left out",
            index + 1
        ));
    }
    let numbers_end =
        header.sample.iter().rposition(|cell| is_numeric(cell)).map_or(0, |last| last + 1);
    let mut outcome = Ok(());
    let mut text_lines = Vec::new();
    for_each_row(&text[start..], header.delimiter, |index, cells| {
        let line = header.lines_before + index + 1;
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if cells.iter().any(|cell| {
            cell.contains('\n')
                && cell.lines().skip(1).any(|rest| {
                    split(rest, header.delimiter).iter().filter(|cell| is_numeric(cell)).count() > 1
                })
        }) {
            outcome = Err(LogError::new("a quote opens here and swallows the rows below").at(line));
        } else if filled == 0 || !rows.covers(line) {
        } else {
            let record = reader.read(line, cells);
            if record.is_err() && !reader.looks_like_data(cells) {
                let is_same = |(cell, name): (&Cell, &String)| {
                    name.starts_with(cell.trim_start_matches(['#', ' ']))
                };
                let names_position = |cell: &Cell| {
                    names::meaning(cell).is_some_and(|meaning| meaning.quantity == Role::Position)
                };
                if header.delimiter != Delimiter::Space
                    && filled == expected
                    && cells.iter().any(names_position)
                    && !cells.iter().any(|cell| is_numeric(cell))
                    && !cells.iter().zip(&header.names).all(is_same)
                {
                    let text = "a second table starts here, with other columns; save it apart, or choose the first with";
                    outcome = Err(LogError::new(text)
                        .at(line)
                        .suggest(Setting::Lines, format!("1-{}", line - 1)));
                } else if cells.iter().any(|cell| is_numeric(cell)) {
                    text_lines.push(line);
                }
            } else if layout
                .body
                .and_then(|source| cells.get(places[source].0))
                .is_none_or(|body| rows.wants(body))
            {
                match record {
                    // The cells have slipped, as when decimal commas meet a comma delimiter.
                    _ if filled > expected
                        && cells[expected..filled].iter().any(|cell| is_numeric(cell)) =>
                    {
                        rows.reject(line, false, || format!("the row has {filled} cells and the header {expected} (decimal commas need quotes or semicolons)"));
                    }
                    // A lost cell moves those after it into the wrong columns.
                    Ok(_) if cells.len() < numbers_end.min(expected) => {
                        rows.reject(line, true, || {
                            format!("the row has {} cells and the header {expected}", cells.len())
                        });
                    }
                    Ok(record) => outcome = rows.accept(record),
                    Err(reason) if reader.doubt.is_some() && !options.skip_bad_rows => {
                        let mark = if reader.doubt == Some(DecimalMark::Comma) {
                            "comma"
                        } else {
                            "point"
                        };
                        let error = LogError::new(reason + "; name the decimal mark, as with");
                        outcome = Err(error.at(line).suggest(Setting::Decimal, mark));
                    }
                    Err(reason) => rows.reject(
                        line,
                        filled < expected
                            || !text.ends_with('\n')
                                && cells[filled - 1].ends_with(['-', 'e', 'E']),
                        || reason,
                    ),
                }
            }
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome?;
    if let Some(line) = text_lines.first() {
        rows.warn(format!(
            "{} line(s) of text among the rows were left out, the first at line {line}",
            text_lines.len()
        ));
    }

    let mut kind = String::from(match header.delimiter {
        Delimiter::Tab => "a table with tabs",
        Delimiter::Semicolon => "a table with semicolons",
        Delimiter::Pipe => "a table with bars",
        Delimiter::Comma => "a table with commas",
        Delimiter::Space => "a table with spaces",
    });
    if reader.marks.contains(&Some(DecimalMark::Comma)) {
        kind.push_str(" and decimal commas");
    }
    let wall_clock = reader.wall_clock;
    rows.finish(kind, layout, wall_clock, text)
}
