//! Reading a log from a file, and the flags that override the reader's guesses.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::Scenario;
use crate::log::{Log, LogError, LogOptions, MAX_BYTES, Note, TimeUnit};
use crate::study::StudyError;
use clap::Args;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::{Host, name};

#[derive(Args)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// Steps per second of the loop that made the log
    #[arg(long, value_name = "N", value_parser = positive, allow_hyphen_values = true)]
    hz: Option<f64>,
    /// The column or label that holds the time; `none` for one row a step
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,
    /// What the time counts: s, ms, us, ns or frames; or dt or dt-ms, for the length of each step
    #[arg(long, value_name = "UNIT", value_parser = time_unit)]
    time_unit: Option<TimeUnit>,
    /// The time of the first row on the scenario's clock, in seconds
    #[arg(long, value_name = "T", value_parser = not_negative, allow_hyphen_values = true)]
    start: Option<f64>,
    /// The label of the position vector, or its columns in order
    #[arg(long, value_name = "NAME,..")]
    position_columns: Vec<String>,
    /// The label of the velocity vector, or its columns in order; `none` to ignore velocity
    #[arg(long, value_name = "NAME,..")]
    velocity_columns: Vec<String>,
    /// Names for all of a table's columns, such as t,x,y,_,vx,vy
    #[arg(long, value_name = "NAME,..")]
    columns: Vec<String>,
    /// A row as it is printed, such as 'Crate {frame} at {x}, {y}'; {_} skips a number, * any text
    #[arg(long, value_name = "LINE", allow_hyphen_values = true, conflicts_with = "columns")]
    shape: Option<String>,
    /// The scenario's axis for each of the log's, such as x,z,y; -y flips one, _ leaves one out
    #[arg(long, value_name = "AXIS,..", allow_hyphen_values = true)]
    axes: Vec<String>,
    /// Multiply the log's lengths by this, such as 0.01 for centimetres to metres
    #[arg(long, value_name = "X", value_parser = positive, allow_hyphen_values = true)]
    scale: Option<f64>,
    /// The body to read, when the log holds several
    #[arg(long, value_name = "NAME")]
    body: Option<String>,
    /// Read only the rows on these lines, such as 2-122 or 124-
    #[arg(long, value_name = "FIRST-LAST", value_parser = line_range)]
    lines: Option<RangeInclusive<usize>>,
    /// What separates a table's cells: tab, semicolon, pipe, comma or space
    #[arg(long, value_name = "KIND", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The decimal mark, point or comma; the other mark then groups thousands
    #[arg(long, value_name = "MARK", value_parser = decimal_mark)]
    decimal: Option<char>,
    /// Leave out rows that cannot be read, with a warning, in place of stopping
    #[arg(long)]
    skip_bad_rows: bool,
    /// Start the log, and its clock, at the last row before the body moves
    #[arg(long)]
    skip_idle: bool,
}

impl Reading {
    pub fn options(&self) -> LogOptions {
        let options = LogOptions {
            hz: self.hz,
            time_column: self.time_column.clone(),
            time_unit: self.time_unit,
            start: self.start,
            shape: self.shape.clone(),
            scale: self.scale,
            body: self.body.clone(),
            lines: self.lines.clone(),
            delimiter: self.delimiter,
            decimal: self.decimal,
            skip_bad_rows: self.skip_bad_rows,
            skip_idle: self.skip_idle,
            ..LogOptions::default()
        };
        options
            .position_columns(&self.position_columns.join(","))
            .velocity_columns(&self.velocity_columns.join(","))
            .columns(&self.columns.join(","))
            .axes(&self.axes.join(","))
    }
}

/// A setting as a flag, quoted for a shell if it needs to be.
pub fn flag(name: &str, value: &str) -> String {
    let (name, value) = (name.replace('_', "-"), value.replace(char::is_control, " "));
    match value.chars().all(|c| c.is_alphanumeric() || ",._-".contains(c)) {
        true => format!("--{name} {value}").trim_end().to_owned(),
        false => format!("--{name} '{}'", value.replace('\'', r"'\''")),
    }
}

impl From<LogError> for Failure {
    fn from(mut error: LogError) -> Self {
        error.note.spell_with(flag);
        Self::bad_input(error)
    }
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        match error {
            StudyError::Log(error) => error.into(),
            StudyError::Scenario(error) => error.into(),
        }
    }
}

/// Reads a file, or standard input for `-`, and tells the user how it was understood.
pub fn load(
    host: &dyn Host,
    path: &Path,
    options: &LogOptions,
    scenario: Option<&Scenario>,
) -> Outcome<Log> {
    let (name, text) = (name(path), host.read(path, MAX_BYTES)?);
    let log = scenario.map_or_else(
        || Log::read(&text, options),
        |scenario| Log::read_for(scenario, &text, options),
    );
    let log = log.map_err(|error| Failure::from(error).about(&name))?;
    host.note(format_args!("read {name} as {}", log.summary()));
    warn(host, path, log.warnings());
    Ok(log)
}

pub fn warn(host: &dyn Host, path: &Path, warnings: &[Note]) {
    for mut warning in warnings.iter().cloned() {
        warning.spell_with(flag);
        host.note(format_args!("{}: {warning}", name(path)));
    }
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|x: &f64| x.is_finite() && *x >= 0.0);
    number.ok_or("expected a number that is 0 or more")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    let number = not_negative(text).ok().filter(|x| (1e-12..=1e12).contains(x));
    number.ok_or("expected a number from 1e-12 to 1e12")
}

fn line_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    text.split_once('-')
        .and_then(|(first, last)| Some(bound(first, 1)?..=bound(last, usize::MAX)?))
        .filter(|range| !range.is_empty())
        .ok_or("expected FIRST-LAST, such as 2-122 or 124-")
}

fn time_unit(text: &str) -> Result<TimeUnit, &'static str> {
    Ok(match text {
        "s" | "seconds" => TimeUnit::S,
        "ms" | "milliseconds" => TimeUnit::Ms,
        "us" | "microseconds" => TimeUnit::Us,
        "ns" | "nanoseconds" => TimeUnit::Ns,
        "frames" | "frame" | "steps" => TimeUnit::Frames,
        "dt" => TimeUnit::Dt,
        "dt-ms" => TimeUnit::DtMs,
        _ => return Err("expected s, ms, us, ns, frames, dt or dt-ms"),
    })
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    Ok(match text {
        "tab" | "\t" => '\t',
        "semicolon" | ";" => ';',
        "pipe" | "|" => '|',
        "comma" | "," => ',',
        "space" | " " => ' ',
        _ => return Err("expected tab, semicolon, pipe, comma or space"),
    })
}

fn decimal_mark(text: &str) -> Result<char, &'static str> {
    match text {
        "point" | "dot" | "." => Ok('.'),
        "comma" | "," => Ok(','),
        _ => Err("expected point or comma"),
    }
}
