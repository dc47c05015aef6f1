//! Reads the rows under a header.

use std::borrow::Cow;

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;
use truearc_message::setting::Setting;

use super::cells::{
    Cell, find_in_rows, is_numeric, is_placeholder, split, stamp, vector_parts, with_unit,
};
use super::header::Header;
use super::options::LogOptions;
use super::reading::{Context, SAMPLE_ROWS};
use super::record::{Collector, Record, Sheet};
use super::row_words::RowWords;
use super::source::Source;
use super::{slots, trial};
use crate::names::{self, Role};
use crate::precision::Printed;

/// A short row has lost a cell if it is this many times nearer to the row above with one left out.
const SLIPPED: f64 = 2.0;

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

/// The first numbers of each column, and the columns that the first row lacks.
fn survey(rows: &str, header: &Header, options: &LogOptions) -> (Vec<Vec<Printed>>, Vec<usize>) {
    let (mut columns, mut left) = (vec![Vec::new(); header.names.len()], SAMPLE_ROWS);
    let mut blank = None;
    find_in_rows(rows, header.delimiter, |at, cells| {
        let line = header.lines_before + 1 + at;
        options.lines.as_ref().is_none_or(|lines| lines.contains(&line)).then_some(())?;
        let cells = &*with_phrases(cells, header);
        if blank.is_none() && cells.iter().filter(|cell| is_numeric(cell)).count() > 1 {
            let is_blank = |&at: &usize| cells.get(at).is_none_or(|cell| cell.is_empty());
            blank = Some((0..columns.len()).filter(is_blank).collect());
        }
        for (numbers, cell) in columns.iter_mut().zip(cells) {
            let number = Printed::parse_cell(cell, options.decimal).map(|it| it.0);
            numbers.extend(number.or_else(|| stamp(cell)));
        }
        left -= 1;
        (left == 0).then_some(())
    });
    (columns, blank.unwrap_or_default())
}

/// Whether a short row lacks a cell among its first `used`, which moves those after it into the
/// wrong columns. Each number is near to the one above it, unless it has moved.
fn has_slipped(cells: &[Cell], above: &str, used: usize) -> bool {
    let value = |cell: &str| Printed::parse_cell(cell, None).map_or(f64::NAN, |it| it.0.value);
    let above: Vec<f64> = above.split('\0').map(value).collect();
    let distance = |lost: usize| -> f64 {
        let gap = |(at, cell): (usize, &Cell)| {
            Some((value(cell) - above.get(at + usize::from(at >= lost))?).abs())
        };
        cells.iter().enumerate().filter_map(gap).filter(|gap| gap.is_finite()).sum()
    };
    above.len() > cells.len() + 1
        && (0..used).any(|lost| SLIPPED * distance(lost) < distance(usize::MAX))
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

/// `None` if the columns have no names, and their numbers suggest none.
pub fn read(text: &str, header: &Header, context: &Context) -> Result<Option<Sheet>> {
    let options = context.options;
    let start: usize = text.split_inclusive('\n').take(header.lines_before).map(str::len).sum();
    let (numbers, blank) = survey(&text[start..], header, options);
    let (mut sources, mut places, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (column, name) in header.names.iter().enumerate() {
        let (cell, mut meaning) = (header.sample.get(column), names::meaning(name));
        // A velocity that the first row lacks was worked out from the positions, as Tracker's is.
        let is_derived = meaning.as_ref().is_some_and(|it| it.role == Role::Velocity);
        if blank.contains(&column) && (is_derived || numbers[column].is_empty()) {
            let how =
                if numbers[column].is_empty() { "is empty" } else { "has gaps, and was left out" };
            left_out.extend(meaning.take().map(|_| format!("the column {} {how}", quoted(name))));
        }
        let width = cell.and_then(|cell| vector_parts(cell)).map_or(1, |parts| parts.len());
        let whole = Source {
            name: name.clone(),
            meaning,
            count: 1,
            is_stamp: cell.is_some_and(|cell| stamp(cell).is_some()),
            is_labelled: name != "_" && !header.is_guessed,
            is_free: header.is_guessed && !numbers[column].is_empty(),
            ..Source::default()
        };
        let whole = if whole.is_free && whole.is_stamp { whole.into_stamp() } else { whole };
        sources.extend(whole.with_numbers(&numbers[column]).spread(width));
        places.extend((0..width).map(|axis| (column, (width > 1).then_some((axis, width)))));
    }
    let Some(layout) = trial::layout(&sources, header.is_guessed, context)? else {
        return Ok(None);
    };
    let taken_as = trial::columns(&sources, &layout);
    if let Some(above) = &header.unknown {
        let text =
            format!("no column of {} is a position; name them in order, as with", quoted(above));
        let error = Error::invalid(text).at(header.lines_before + 1);
        return Err(error.suggest(Setting::Columns, taken_as));
    }
    let guessed: Vec<String> = taken_as.split(',').map(str::to_owned).collect();
    if options.body.is_some() && !layout.body_chosen && layout.body.is_none() {
        return Err(Error::invalid(
            "choosing a body needs a column such as `name`, `id` or `body`",
        ));
    }
    let used = places.iter().zip(&layout.slot);
    let columns: Vec<Place> =
        used.filter_map(|(&(at, part), &slot)| Some((at, slot?, part))).collect();
    let used_end = columns.iter().map(|it| it.0 + 1).max().unwrap_or(0);
    let motion: Vec<usize> =
        columns.iter().filter(|it| it.1 >= slots::POSITION).map(|it| it.0).collect();
    let (names, given_mark) =
        (if header.is_guessed { &guessed } else { &header.names }, options.decimal);
    let mut reader = RowReader { names, columns, given_mark, ..RowReader::default() };
    let mut rows = Collector::new(options, &layout);
    left_out.into_iter().for_each(|text| rows.warn(text));
    if let Some((line, _)) = (1..).zip(text[..start].lines()).find(|it| header.is_row(it.1)) {
        rows.warn(format!("line {line} looks like a row, but is above the header: left out"));
    }
    let numbers_end = header.sample.iter().rposition(|it| is_numeric(it)).map_or(0, |it| it + 1);
    let sample: Vec<Cell> = header.sample.iter().map(Cell::from).collect();
    let (expected, mut words) = (names.len(), RowWords::new(names, &with_phrases(&sample, header)));
    let (last_line, mut above) = (text.lines().count(), String::new());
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
            Err(_)
                if !reader.looks_like_data(cells)
                    && !rows.is_empty()
                    && is_new_header(header, &cells[..filled]) =>
            {
                let text = "a second table starts here; save it apart, or choose the first with";
                let lines = format!("1-{}", line - 1);
                return Err(Error::invalid(text).at(line).suggest(Setting::Lines, lines));
            }
            Err(_) if !reader.looks_like_data(cells) => {}
            // A frame in which a tracker lost the body, or a formula that was filled down too far.
            Err(_) if motion.iter().all(|&at| cells.get(at).is_some_and(|it| it.is_empty())) => {
                rows.pass_over(line, "with a time and no position")
            }
            _ if body.is_some_and(|body| !rows.wants(body)) => {}
            // The cells have slipped, as when decimal commas meet a comma delimiter.
            _ if filled > expected && has_number(expected) => {
                let reason = || count(filled) + " (decimal commas need quotes or semicolons)";
                rows.reject(line, false, reason);
            }
            Ok(_)
                if cells.len() < numbers_end.min(expected)
                    && (line == last_line && !text.ends_with('\n')
                        || has_slipped(cells, &above, used_end)) =>
            {
                rows.reject(line, true, || count(cells.len()));
            }
            Ok(record) => {
                words.note(cells);
                if used_end < numbers_end {
                    above.clear();
                    above.extend(cells.iter().flat_map(|cell| [&**cell, "\0"]));
                }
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
    let taken = if header.is_guessed { format!(", taken as {taken_as}") } else { String::new() };
    let kind = format!("a table with {name}s{marks}{taken}");
    let mut sheet = rows.finish(kind, layout, reader.wall_clock, text)?;
    sheet.warnings.extend(words.second_body(&sheet));
    Ok(Some(sheet))
}

/// Whether a line of words heads a table with other columns.
fn is_new_header(header: &Header, cells: &[Cell]) -> bool {
    let is_same =
        |(cell, name): (&Cell, &String)| name.starts_with(cell.trim_start_matches(['#', ' ']));
    let is_position = |it: &Cell| names::meaning(it).is_some_and(|it| it.role == Role::Position);
    let is_header = header.delimiter != ' ' && cells.len() == header.names.len();
    is_header && cells.iter().any(is_position) && !cells.iter().zip(&header.names).all(is_same)
}
