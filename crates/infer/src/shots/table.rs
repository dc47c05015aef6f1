//! Finds a table of shots in a text, and reads it.

use std::f64::consts::FRAC_PI_2;

use truearc_message::error::{Error, Result};
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::cells::{decimal_mark, number, parts, split};
use super::shot::{Measured, Shot};
use super::titles::{DEGREE, Dimension, Role, SECOND, Title, Unit, are_of_shots};

/// Room for a title and remarks above the header. These also keep the search of a large log short.
const HEADER_LINES: usize = 40;
const HEADER_BYTES: usize = 1000;
/// Each shot is solved some hundreds of times.
const MOST_SHOTS: usize = 500;
/// Further from 1 than this, a length or a time is a slip, and its square may not fit a scenario.
const LARGEST: f64 = 1e12;
/// An apex is a quarter of the drop in a vacuum, and more with drag. This leaves room for error.
const LEAST_APEX: f64 = 0.2;

/// Test shots, from one launcher.
#[derive(Debug)]
pub struct ShotTable {
    pub(super) shots: Vec<Shot>,
    /// How the table was understood.
    pub notes: Vec<Note>,
}

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

struct Column<'a> {
    at: usize,
    title: &'a str,
    role: Role,
    unit: Option<Unit>,
}

impl ShotTable {
    /// `None` if the text has no header of such a table. Marks that are not given are found.
    ///
    /// # Errors
    ///
    /// If it has one, and a title or a row is bad.
    pub fn read(
        text: &str,
        delimiter: Option<char>,
        decimal: Option<char>,
    ) -> Result<Option<Self>> {
        let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
        // Rules, and rows of empty cells, hold nothing.
        let lines = (1..).zip(lines).filter(|(_, line)| line.contains(char::is_alphanumeric));
        let Some((header, delimiter, titles)) = header(lines.clone(), delimiter) else {
            return Ok(None);
        };
        let rows = lines.filter(|&(line, text)| line > header && !is_remark(text));
        let rows = rows.map(|(line, text)| (line, split(text, delimiter)));
        let is_header = |cells: &[String]| cells.iter().eq(titles.iter().map(|it| &it.text));
        let mut rows: Vec<_> = rows.filter(|row| !is_header(&row.1)).take(MOST_SHOTS + 1).collect();
        if let Some((line, _)) = rows.get(MOST_SHOTS) {
            return Err(Error::invalid(format!("the limit is {MOST_SHOTS} shots")).at(*line));
        }
        let units = rows.first().is_some_and(|row| is_units(&row.1)).then(|| rows.remove(0).1);
        let columns =
            columns(&titles, &units.unwrap_or_default(), &rows).map_err(|it| it.at(header))?;
        let mark = decimal.map_or_else(|| mark_of(&columns, &rows, delimiter), Ok)?;

        let mut table = Self { shots: Vec::new(), notes: Vec::new() };
        for (line, cells) in &rows {
            let is_too_long = cells.iter().skip(titles.len()).any(|cell| !cell.is_empty());
            if is_too_long || delimiter == ' ' && cells.len() < titles.len() {
                let (found, wanted) = (cells.len(), titles.len());
                return Err(Error::invalid(format!(
                    "it has {found} cells, and the header has {wanted}"
                ))
                .at(*line));
            }
            let shot = shot(*line, cells, &columns, mark).map_err(|error| error.at(*line))?;
            if shot.range.value == 0.0 {
                table
                    .notes
                    .push(Note::new(format!("line {line} is left out, since its range is 0")));
            } else {
                table.shots.push(shot);
            }
        }
        table.place_heights(&columns).map_err(|error| error.at(header))?;
        table.validate()?;
        table.notes.insert(0, summary(&titles, &columns, table.shots.len()));
        Ok(Some(table))
    }

    /// A bare `height` was read as the apex. If it cannot be that, or the range never changes, it is
    /// where the shot hit.
    fn place_heights(&mut self, columns: &[Column]) -> Result<()> {
        let has = |role| columns.iter().find(|column| column.role == role);
        let Some(Column { title, .. }) = has(Role::Height) else { return Ok(()) };
        let is_apex = |shot: &Shot| {
            let aimed = shot.range.value * libm::tan(shot.angle);
            shot.apex.is_none_or(|it| {
                (LEAST_APEX * aimed..aimed).contains(&(it.value + it.rounding - shot.launch_height))
            })
        };
        let heights: Vec<f64> = self.shots.iter().filter_map(|it| Some(it.apex?.value)).collect();
        // A height that never changes may be the launcher's or the target's.
        let is_constant = heights
            .first()
            .is_some_and(|&first| first != 0.0 && heights.iter().all(|&it| it == first));
        let is_wall = self.shots.windows(2).all(|pair| pair[0].range.value == pair[1].range.value);
        let is_apex =
            has(Role::LandingHeight).is_some() || !is_wall && self.shots.iter().all(is_apex);
        if is_constant || has(Role::Apex).is_some() {
            return Err(Error::invalid(format!(
                "`{title}` does not say which height it is; call it `launch height`, `landing height` or `apex`"
            )));
        }
        for shot in self.shots.iter_mut().filter(|_| !is_apex) {
            shot.landing_height = shot.apex.take().unwrap_or_default();
        }
        let (taken, other) =
            if is_apex { ("apex", "landing height") } else { ("landing height", "apex") };
        self.notes.push(Note::new(format!(
            "`{title}` is taken as the {taken}; if it is not, call it `{other}` or `launch height`"
        )));
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        let is_positive = |it: Measured| it.value >= LARGEST.recip();
        for shot in &self.shots {
            let trouble = if shot.angle.abs() >= FRAC_PI_2 {
                "an angle is above the horizontal, and between -90 and 90 degrees"
            } else if !is_positive(shot.range) || !shot.time.is_none_or(is_positive) {
                "a range and a time of flight must be more than 0"
            } else if shot.drop() <= 0.0 {
                "this shot lands no lower than it was aimed; if it was fired from above the ground, add a column `launch height`"
            } else {
                continue;
            };
            return Err(Error::invalid(trouble).at(shot.line));
        }
        Ok(())
    }
}

fn is_remark(line: &str) -> bool {
    ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark))
}

fn is_units(cells: &[String]) -> bool {
    cells.iter().any(|cell| Title::new(cell).unit().is_some())
        && !cells.concat().contains(char::is_numeric)
}

/// The header's line, delimiter and titles. Unlike a heading that only mentions an angle and a range,
/// it has a row of numbers or of units under it, with a cell for each title.
fn header<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    given: Option<char>,
) -> Option<(usize, char, Vec<Title>)> {
    let lines: Vec<Line> =
        lines.take(HEADER_LINES).filter(|it| it.1.len() <= HEADER_BYTES).collect();
    let delimiters =
        ['\t', ';', '|', ',', ' '].into_iter().filter(|&it| given.is_none_or(|given| given == it));
    lines.iter().enumerate().find_map(|(at, &(line, text))| {
        let (_, next) = lines[at + 1..].iter().find(|it| !is_remark(it.1))?;
        delimiters.clone().find_map(|delimiter| {
            let names = split(text.trim_start_matches('#'), delimiter);
            let (titles, cells) =
                (Vec::from_iter(names.iter().map(|it| Title::new(it))), split(next, delimiter));
            let is_number =
                |cell: &String| ['.', ','].iter().any(|&it| number(parts(cell).0, it).is_some());
            let is_row = cells.iter().any(is_number) || is_units(&cells);
            let lines_up = delimiter != ' ' || cells.len() == titles.len();
            (is_row && lines_up && are_of_shots(&titles)).then_some((line, delimiter, titles))
        })
    })
}

fn cell(cells: &[String], at: usize) -> &str {
    cells.get(at).map_or("", String::as_str)
}

/// A column's unit is in its title, in the row of `units`, or in its first cell.
fn columns<'a>(
    titles: &'a [Title],
    units: &[String],
    rows: &[(usize, Vec<String>)],
) -> Result<Vec<Column<'a>>> {
    let mut columns: Vec<Column> = Vec::new();
    for (at, title) in titles.iter().enumerate() {
        let Some(role) = title.role() else { continue };
        let unit = title.unit().or(Title::new(cell(units, at)).unit());
        let unit = unit.or_else(|| parts(cell(&rows.first()?.1, at)).1);
        let is_strange = title.has_strange_unit() || unit.is_none() && !cell(units, at).is_empty();
        let title = title.text.as_str();
        if let Some(Column { title: twin, .. }) = columns.iter().find(|it| it.role == role) {
            return Err(Error::invalid(format!(
                "`{twin}` and `{title}` name the same thing; rename one"
            )));
        }
        let unit = match role.dimension() {
            Dimension::Length => unit,
            _ if is_strange => {
                return Err(Error::invalid(format!(
                    "the unit of `{title}` is not known; give angles in deg, rad, mrad or mil, and times in s or ms"
                )));
            }
            Dimension::Angle => unit.or(Some(DEGREE)),
            Dimension::Time => unit.or(Some(SECOND)),
        };
        columns.push(Column { at, title, role, unit });
    }
    Ok(columns)
}

/// The decimal mark of the first number that shows one.
fn mark_of(columns: &[Column], rows: &[(usize, Vec<String>)], delimiter: char) -> Result<char> {
    let mut numbers = rows.iter().flat_map(|(line, cells)| {
        columns.iter().map(move |column| (*line, parts(cell(cells, column.at)).0))
    });
    if let Some(mark) = numbers.clone().find_map(|it| decimal_mark(it.1)) {
        return Ok(mark);
    }
    // A spreadsheet that writes semicolons has decimal commas, so there a point is in doubt too.
    let in_doubt = |text: &str| text.contains(',') || delimiter == ';' && text.contains('.');
    let Some((line, text)) = numbers.find(|it| in_doubt(it.1)) else { return Ok('.') };
    let error = Error::invalid(format!(
        "the mark in `{text}` may be a decimal one or group thousands; say which is decimal, as in"
    ));
    Err(error.suggest(Setting::Decimal, "comma").at(line))
}

fn range_unit(columns: &[Column]) -> Option<Unit> {
    columns.iter().find(|column| column.role == Role::Range)?.unit
}

/// In radians, seconds and the range's unit.
fn shot(line: usize, cells: &[String], columns: &[Column], mark: char) -> Result<Shot> {
    let read = |role: Role, is_needed: bool| {
        let Some(column) = columns.iter().find(|it| it.role == role) else { return Ok(None) };
        let text = cell(cells, column.at);
        if !is_needed && ["", "-", "na", "n/a"].iter().any(|it| text.eq_ignore_ascii_case(it)) {
            return Ok(None);
        }
        let refuse = |why: &str| Error::invalid(format!("`{text}` under `{}` {why}", column.title));
        let (digits, unit) = parts(text);
        let found = number(digits, mark).ok_or_else(|| refuse("is not a number"))?;
        let size = match (unit.or(column.unit), range_unit(columns)) {
            (None, _) => Some(1.0),
            (Some(unit), _) if unit.dimension != role.dimension() => None,
            (Some(unit), _) if unit.dimension != Dimension::Length => unit.size,
            (Some(unit), Some(base)) if unit != base => {
                unit.size.zip(base.size).map(|(a, b)| a / b)
            }
            _ => Some(1.0),
        };
        let size = size.ok_or_else(|| refuse("has a unit that does not go with the others"))?;
        if (found.value.abs() + found.rounding) * size > LARGEST {
            return Err(refuse("is too large"));
        }
        Ok(Some(Measured { value: found.value * size, rounding: found.rounding * size }))
    };
    let needed = |role| read(role, true).map(Option::unwrap_or_default);
    Ok(Shot {
        line,
        angle: needed(Role::Angle)?.value,
        launch_height: needed(Role::LaunchHeight)?.value,
        range: needed(Role::Range)?,
        landing_height: needed(Role::LandingHeight)?,
        apex: read(Role::Apex, false)?.or(read(Role::Height, false)?),
        time: read(Role::Time, false)?,
    })
}

fn summary(titles: &[Title], columns: &[Column], count: usize) -> Note {
    let unit = |role| Some(columns.iter().find(|it| it.role == role)?.unit?.symbol());
    let mut text = format!(
        "read as {count} test shots, with angles in {}",
        unit(Role::Angle).unwrap_or_default()
    );
    text.extend(
        unit(Role::Range).map(|unit| format!(", lengths in {unit} and so gravity in {unit}/s²")),
    );
    let unused = titles.iter().filter(|title| title.role().is_none() && !title.text.is_empty());
    text.extend(unused.map(|title| format!("; `{}` is not used", title.text)));
    Note::new(text)
}
