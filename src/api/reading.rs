//! Reading a log, and the options that override the reader's guesses.

use std::ops::RangeInclusive;

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_log::{Log, LogOptions, MAX_BYTES, TimeUnit};
use truearc_message::error::{Error, Result};
use truearc_message::note::Note;
use truearc_oracle::Scenario;

use super::session::Session;
use super::source::Source;
use super::values::{list, number, require_at_most_one, require_not_negative, require_positive};

/// Overrides of the log reader's guesses.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// Steps per second of the loop that made the log
    #[arg(long, value_name = "N", value_parser = number)]
    pub hz: Option<f64>,
    /// The column or label that holds the time; `none` for one row a step
    #[arg(long, value_name = "NAME")]
    pub time_column: Option<String>,
    /// What the time counts: s, ms, us, ns or frames; or dt or dt-ms, for the length of each step
    #[arg(long, value_name = "UNIT")]
    pub time_unit: Option<TimeUnit>,
    /// The time of the first row on the scenario's clock, in seconds
    #[arg(long, value_name = "T", value_parser = number)]
    pub start: Option<f64>,
    /// The label of the position vector, or its columns in order
    #[arg(long, value_name = "NAME,..")]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub position_columns: Vec<String>,
    /// The label of the velocity vector, or its columns in order; `none` to ignore velocity
    #[arg(long, value_name = "NAME,..")]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub velocity_columns: Vec<String>,
    /// Names for all of a table's columns, such as t,x,y,_,vx,vy
    #[arg(long, value_name = "NAME,..")]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub columns: Vec<String>,
    /// A row as it is printed, such as 'Crate {frame} at {x}, {y}'; {_} skips a number, * any text
    #[arg(long, value_name = "LINE")]
    pub shape: Option<String>,
    /// The scenario's axis for each of the log's, such as x,z,y; -y flips one, _ leaves one out
    #[arg(long, value_name = "AXIS,..")]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub axes: Vec<String>,
    /// Multiply the log's lengths by this, such as 0.01 for centimetres to metres
    #[arg(long, value_name = "X", value_parser = number)]
    pub scale: Option<f64>,
    /// The body to read, when the log holds several
    #[arg(long, value_name = "NAME")]
    pub body: Option<String>,
    /// Read only the rows on these lines, such as 2-122 or 124-
    #[arg(long, value_name = "FIRST-LAST")]
    pub lines: Option<String>,
    /// What separates a table's cells: tab, semicolon, pipe, comma or space
    #[arg(long, value_name = "KIND")]
    pub delimiter: Option<String>,
    /// The decimal mark, point or comma; the other mark then groups thousands
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<String>,
    /// Leave out rows that cannot be read, with a warning, in place of stopping
    #[arg(long)]
    pub skip_bad_rows: bool,
    /// Start the log, and its clock, at the last row before the body moves
    #[arg(long)]
    pub skip_idle: bool,
}

impl Reading {
    pub(super) fn options(&self) -> Result<LogOptions> {
        require_positive("hz", self.hz)?;
        require_positive("scale", self.scale)?;
        require_not_negative("start", self.start)?;
        require_at_most_one(&[
            ("shape", self.shape.is_some()),
            ("columns", !self.columns.is_empty()),
        ])?;
        let mut options = LogOptions::default()
            .position_columns(&self.position_columns.join(","))
            .velocity_columns(&self.velocity_columns.join(","))
            .columns(&self.columns.join(","))
            .axes(&self.axes.join(","))
            .skip_bad_rows(self.skip_bad_rows)
            .skip_idle(self.skip_idle);
        options = self.hz.into_iter().fold(options, LogOptions::hz);
        options = self.time_column.as_deref().into_iter().fold(options, LogOptions::time_column);
        options = self.time_unit.into_iter().fold(options, LogOptions::time_unit);
        options = self.start.into_iter().fold(options, LogOptions::start);
        options = self.shape.as_deref().into_iter().fold(options, LogOptions::shape);
        options = self.scale.into_iter().fold(options, LogOptions::scale);
        options = self.body.as_deref().into_iter().fold(options, LogOptions::body);
        if let Some(text) = &self.lines {
            options = options.lines(line_range(text)?);
        }
        if let Some(text) = &self.delimiter {
            options = options.delimiter(delimiter(text)?);
        }
        if let Some(text) = &self.decimal {
            options = options.decimal(decimal_mark(text)?);
        }
        Ok(options)
    }
}

/// Reads a log, and tells the user how it was understood.
pub fn load(
    session: &Session,
    source: &Source,
    options: &LogOptions,
    scenario: Option<&Scenario>,
) -> Result<Log> {
    let (name, text) = (source.name(), source.read(session.caller, MAX_BYTES)?);
    let log = match scenario {
        Some(scenario) => Log::read_for(scenario, &text, options),
        None => Log::read(&text, options),
    };
    let log = log.map_err(|error| error.in_file(&name))?;
    session.say(format_args!("read {name} as {}", log.summary()));
    session.warn(source, log.warnings());
    Ok(log)
}

fn line_range(text: &str) -> Result<RangeInclusive<usize>, Note> {
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    text.split_once('-')
        .and_then(|(first, last)| Some(bound(first, 1)?..=bound(last, usize::MAX)?))
        .filter(|range| !range.is_empty())
        .ok_or_else(|| Note::naming("{lines} must be FIRST-LAST, such as 2-122 or 124-"))
}

pub fn delimiter(text: &str) -> Result<char, Note> {
    Ok(match text {
        "tab" | "\t" => '\t',
        "semicolon" | ";" => ';',
        "pipe" | "|" => '|',
        "comma" | "," => ',',
        "space" | " " => ' ',
        _ => return Err(Note::naming("{delimiter} must be tab, semicolon, pipe, comma or space")),
    })
}

pub fn decimal_mark(text: &str) -> Result<char, Note> {
    match text {
        "point" | "dot" | "." => Ok('.'),
        "comma" | "," => Ok(','),
        _ => Err(Note::naming("{decimal} must be point or comma")),
    }
}
