//! Reads the rows under a header.

use std::borrow::Cow;

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;
use truearc_message::setting::Setting;

use super::cells::{
    Cell, find_in_rows, is_numeric, is_placeholder, split, stamp, vector_parts, with_unit,
};
use super::header::Header;
use super::layout::{Layout, Source};
use super::names::{self, Role};
use super::options::{Hints, LogOptions};
use super::record::{Collector, Record, Sheet};
use super::row_words::RowWords;
use super::slots;
use crate::precision::Printed;

/// How many rows show whether a column is a clock.
const ROWS_SURVEYED: usize = 500;

/// A number in use: its column, its slot, and if the cell is a vector, which of how many.
type Place = (usize, usize, Option<(usize, usize)>);

/// Turns the cells of one row into a record.
#[derive(Default)]
struct RowReader<'a> {
    names: &'a [String],
    columns: Vec<Place>,
    given_mark: Option<char>,
    /// The decimal mark that each slot has shown so far.
    marks: [Option<char>; slots::SLOTS],
    /// Whether each slot's latest value was 100 or more.
    in_hundreds: [bool; slots::SLOTS],
    wall_clock: bool,
    /// A mark that was taken as decimal, and may group thousands.
    doubt: Option<char>,
}

impl RowReader<'_> {
    fn read(&mut self, line: usize, cells: &[Cell]) -> Result<Record, String> {
        let mut record = Record { line, position_line: line, ..Record::default() };
        for index in 0..self.columns.len() {
            let (column, slot, part) = self.columns[index];
            let name = &self.names[column];
            let cell = cells.get(column).filter(|cell| !cell.is_empty());
            let cell = cell.ok_or_else(|| format!("{} has no value", quoted(name)))?;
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
        let is_stated = |it: &(_, &str)| names::words(name).ends_with(&names::words(it.1));
        let parse = |text| Printed::parse_cell(text, self.given_mark);
        let parsed = parse(cell).or_else(|| parse(with_unit(cell).filter(is_stated)?.0));
        let size = parsed.map_or(0.0, |(number, _)| number.value.abs());
        let was_in_hundreds = std::mem::replace(&mut self.in_hundreds[slot], size >= 100.0);
        let (is_open, known) = (self.given_mark.is_none(), self.marks[slot]);
        // After 987, is 1,023 about one or about a thousand?
        let may_group =
            was_in_hundreds && is_open && known.is_none() && (1.0..10.0).contains(&size);
        let trouble = match parsed {
            Some((number, Some(_))) if may_group && number.decimals == 3 => "may be in thousands",
            Some((_, Some(mark))) if *self.marks[slot].get_or_insert(mark) != mark && is_open => {
                "has another decimal mark than the rows above"
            }
            Some((number, _)) => return Ok(number),
            None => match stamp(cell).filter(|_| slot == slots::TIME) {
                Some(stamp) => return Ok((stamp, self.wall_clock = true).0),
                None => "is not a number",
            },
        };
        self.doubt = parsed.and_then(|(_, mark)| mark).or(self.doubt);
        Err(format!("{} under {} {trouble}", quoted(cell), quoted(name)))
    }

    /// Titles, repeated headers, comments and totals have words where a row has numbers.
    fn looks_like_data(&self, cells: &[Cell]) -> bool {
        let is_number = |cell: &str| {
            cell.trim_start_matches(['-', '+', '.', '(']).starts_with(|c: char| c.is_ascii_digit())
        };
        let used = || self.columns.iter().map(|it| cells.get(it.0).map_or("", |cell| &**cell));
        let first = cells.first().map_or("", |cell| &**cell);
        let is_comment = first.starts_with("//") || first.starts_with("# ") || first == "#";
        let has_numbers = used().filter(|it| is_number(it)).count() * 2 >= self.columns.len();
        !is_comment && (has_numbers || used().all(is_placeholder) || is_number(first))
    }
}

/// The columns that have a meaning and no values.
fn empty_columns(rows: &str, header: &Header) -> Vec<usize> {
    let is_blank = |&column: &usize| {
        header.sample.get(column).is_some_and(String::is_empty)
            && names::meaning(&header.names[column]).is_some()
    };
    let mut empty: Vec<usize> = (0..header.names.len()).filter(is_blank).collect();
    find_in_rows(rows, header.delimiter, |_, cells| {
        empty.retain(|&column| cells.get(column).is_none_or(|cell| cell.is_empty()));
        empty.is_empty().then_some(())
    });
    empty
}

/// The first numbers of each column.
fn first_values(rows: &str, header: &Header, options: &LogOptions) -> Vec<Vec<f64>> {
    let (mut columns, mut left) = (vec![Vec::new(); header.names.len()], ROWS_SURVEYED);
    find_in_rows(rows, header.delimiter, |at, cells| {
        let line = header.lines_before + 1 + at;
        options.lines.as_ref().is_none_or(|lines| lines.contains(&line)).then_some(())?;
        for (values, cell) in columns.iter_mut().zip(&*with_phrases(cells, header)) {
            let number = Printed::parse_cell(cell, options.decimal).map(|it| it.0);
            values.extend(number.or_else(|| stamp(cell)).map(|it| it.value));
        }
        left -= 1;
        (left == 0).then_some(())
    });
    columns
}

/// Between spaces, a state of several words such as `wall slide` is still one cell.
fn with_phrases<'a, 'b>(cells: &'b [Cell<'a>], header: &Header) -> Cow<'b, [Cell<'a>]> {
    let mut extra = cells.len().saturating_sub(header.names.len());
    if header.delimiter != ' ' || extra == 0 {
        return Cow::Borrowed(cells);
    }
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !is_numeric(cell);
    let mut joined = cells.to_vec();
    joined.dedup_by(|word, phrase| {
        let belongs = extra > 0 && is_word(word) && is_word(phrase);
        if belongs {
            phrase.to_mut().extend([" ", &**word]);
            extra -= 1;
        }
        belongs
    });
    Cow::Owned(joined)
}

pub fn read(
    text: &str,
    header: &Header,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<Sheet> {
    let start: usize = text.split_inclusive('\n').take(header.lines_before).map(str::len).sum();
    let empty = empty_columns(&text[start..], header);
    let mut values = first_values(&text[start..], header, options);
    let (mut sources, mut places) = (Vec::new(), Vec::new());
    for (column, name) in header.names.iter().enumerate().filter(|(it, _)| !empty.contains(it)) {
        let parts = header.sample.get(column).and_then(|cell| vector_parts(cell));
        let width = parts.map_or(1, |parts| parts.len());
        let found = Source::all(name, &names::spread(names::meaning(name), width), 1);
        let is_labelled = name != "_" && !header.is_guessed;
        let values = std::mem::take(&mut values[column]);
        sources.extend(found.into_iter().map(|it| it.with_values(values.clone(), is_labelled)));
        places.extend((0..width).map(|axis| (column, (width > 1).then_some((axis, width)))));
    }
    let layout = Layout::choose(&sources, options, hints)?;
    if options.body.is_some() && !layout.body_chosen && layout.body.is_none() {
        return Err(Error::invalid(
            "choosing a body needs a column such as `name`, `id` or `body`",
        ));
    }
    let used = places.iter().zip(&layout.slot);
    let columns = used.filter_map(|(&(at, part), &slot)| Some((at, slot?, part))).collect();
    let (names, given_mark) = (&header.names, options.decimal);
    let mut reader = RowReader { names, columns, given_mark, ..RowReader::default() };
    let mut rows = Collector::new(options, &layout);
    empty.iter().for_each(|&at| rows.warn(format!("the column {} is empty", quoted(&names[at]))));
    if let Some((line, _)) = (1..).zip(text[..start].lines()).find(|it| header.is_row(it.1)) {
        rows.warn(format!("line {line} looks like a row, but is above the header: left out"));
    }
    let numbers_end = header.sample.iter().rposition(|it| is_numeric(it)).map_or(0, |it| it + 1);
    let sample: Vec<Cell> = header.sample.iter().map(Cell::from).collect();
    let (expected, mut words) = (names.len(), RowWords::new(names, &with_phrases(&sample, header)));
    let mut take = |line: usize, cells: &[Cell]| {
        let cells = &*with_phrases(cells, header);
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let numbers = |it| split(it, header.delimiter).iter().filter(|it| is_numeric(it)).count();
        if cells.iter().any(|it| it.contains('\n') && it.lines().skip(1).any(|it| numbers(it) > 1))
        {
            return Err(Error::invalid("a quote opens here and swallows the rows below").at(line));
        } else if filled == 0 || !rows.covers(line) {
            return Ok(());
        }
        let record = reader.read(line, cells);
        let has_number = |from: usize| cells[from..filled].iter().any(|cell| is_numeric(cell));
        let body = layout.body.and_then(|source| cells.get(places[source].0));
        let count = |count| format!("the row has {count} cells and the header {expected}");
        match record {
            Err(_) if !reader.looks_like_data(cells) && has_number(0) => {
                rows.pass_over(line, "of text")
            }
            Err(_) if !reader.looks_like_data(cells) && is_new_header(header, &cells[..filled]) => {
                let text = "a second table starts here; save it apart, or choose the first with";
                let lines = format!("1-{}", line - 1);
                return Err(Error::invalid(text).at(line).suggest(Setting::Lines, lines));
            }
            Err(_) if !reader.looks_like_data(cells) => {}
            _ if body.is_some_and(|body| !rows.wants(body)) => {}
            // The cells have slipped, as when decimal commas meet a comma delimiter.
            _ if filled > expected && has_number(expected) => {
                let reason = || count(filled) + " (decimal commas need quotes or semicolons)";
                rows.reject(line, false, reason);
            }
            // A lost cell moves those after it into the wrong columns.
            Ok(_) if cells.len() < numbers_end.min(expected) => {
                rows.reject(line, true, || count(cells.len()));
            }
            Ok(record) => {
                words.note(cells);
                rows.accept(record)?;
            }
            Err(reason) if reader.doubt.is_some() && !options.skip_bad_rows => {
                let error = Error::invalid(reason + "; name the decimal mark, as with");
                let other = if reader.doubt == Some(',') { "point" } else { "comma" };
                return Err(error.at(line).suggest(Setting::Decimal, other));
            }
            Err(reason) => {
                let is_cut = !text.ends_with('\n') && cells[filled - 1].ends_with(['-', 'e', 'E']);
                rows.reject(line, filled < expected || is_cut, || reason);
            }
        }
        Ok(())
    };
    let first = header.lines_before + 1;
    find_in_rows(&text[start..], header.delimiter, |at, cells| take(first + at, cells).err())
        .map_or(Ok(()), Err)?;
    let marks = if reader.marks.contains(&Some(',')) { " and decimal commas" } else { "" };
    let names = [('\t', "tab"), (';', "semicolon"), ('|', "pipe"), (',', "comma")];
    let name = names.iter().find(|it| it.0 == header.delimiter).map_or("space", |it| it.1);
    let mut sheet =
        rows.finish(format!("a table with {name}s{marks}"), layout, reader.wall_clock, text)?;
    sheet.warnings.extend(words.second_body(&sheet));
    Ok(sheet)
}

/// Whether a line of words heads a table with other columns.
fn is_new_header(header: &Header, cells: &[Cell]) -> bool {
    let is_same =
        |(cell, name): (&Cell, &String)| name.starts_with(cell.trim_start_matches(['#', ' ']));
    let is_position = |it: &Cell| names::meaning(it).is_some_and(|it| it.role == Role::Position);
    let is_header = header.delimiter != ' ' && cells.len() == header.names.len();
    is_header && cells.iter().any(is_position) && !cells.iter().zip(&header.names).all(is_same)
}
