//! What the reader is told: the user's flags, and what the scenario leads it to expect.

use std::ops::RangeInclusive;

use crate::Scenario;
use clap::{Args, ValueEnum};

use crate::vector::AXIS_NAMES;

/// Flags that override the reader's guesses.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading the log")]
pub struct LogOptions {
    /// Steps per second of the loop that made the log
    #[arg(long, value_name = "N", value_parser = positive, allow_hyphen_values = true)]
    pub hz: Option<f64>,
    /// The column or label that holds the time; `none` for one row a step
    #[arg(long, value_name = "NAME")]
    pub time_column: Option<String>,
    /// What the time counts
    #[arg(long, value_name = "UNIT")]
    pub time_unit: Option<TimeUnit>,
    /// The time of the first row on the scenario's clock, in seconds
    #[arg(long, value_name = "T", value_parser = not_negative, allow_hyphen_values = true)]
    pub start: Option<f64>,
    /// The label of the position vector, or its columns in order
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    pub position_columns: Vec<String>,
    /// The label of the velocity vector, or its columns in order; `none` to ignore velocity
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    pub velocity_columns: Vec<String>,
    /// Names for all of a table's columns, such as t,x,y,_,vx,vy
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// The scenario's axis for each of the log's, such as x,z,y; -y flips one, _ leaves one out
    #[arg(long, value_name = "AXIS,..", value_delimiter = ',', allow_hyphen_values = true)]
    pub axes: Vec<AxisTarget>,
    /// Multiply the log's lengths by this, such as 0.01 for centimetres to metres
    #[arg(long, value_name = "X", value_parser = positive, allow_hyphen_values = true)]
    pub scale: Option<f64>,
    /// The body to read, when the log holds several
    #[arg(long, value_name = "NAME")]
    pub body: Option<String>,
    /// Read only the rows on these lines, such as 2-122 or 124-
    #[arg(long, value_name = "FIRST-LAST", value_parser = line_range)]
    pub lines: Option<RangeInclusive<usize>>,
    /// What separates a table's cells
    #[arg(long, value_name = "KIND")]
    pub delimiter: Option<Delimiter>,
    /// The decimal mark; the other mark then groups thousands
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,
    /// Leave out rows that cannot be read, with a warning, in place of stopping
    #[arg(long)]
    pub skip_bad_rows: bool,
}

/// What the scenario says of the flight. Components past `axes` are zero.
pub struct Hints {
    pub scenario: Scenario,
    pub hz: f64,
    pub duration: f64,
    pub axes: usize,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub gravity: [f64; 3],
}

impl Hints {
    /// The exact position, at a time that a log of this scenario could plausibly reach.
    pub fn exact_position(&self, time: f64) -> Option<[f64; 3]> {
        (0.0..=10.0 * self.duration).contains(&time).then_some(())?;
        Some(self.scenario.state_at(time).ok()?.position_as())
    }

    /// The position without drag: near enough, early on, to tell which step a row belongs to.
    pub fn rough_position(&self, time: f64) -> [f64; 3] {
        [0, 1, 2]
            .map(|i| self.position[i] + (self.velocity[i] + self.gravity[i] * time / 2.0) * time)
    }

    /// The axis that a column called `height` belongs to.
    pub fn vertical_axis(&self) -> usize {
        let pulled = (0..self.axes).filter(|&axis| self.gravity[axis] != 0.0);
        let strongest =
            pulled.max_by(|&a, &b| self.gravity[a].abs().total_cmp(&self.gravity[b].abs()));
        strongest.unwrap_or(1.min(self.axes - 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum TimeUnit {
    #[value(alias = "seconds")]
    S,
    #[value(alias = "milliseconds")]
    Ms,
    #[value(alias = "microseconds")]
    Us,
    #[value(alias = "nanoseconds")]
    Ns,
    #[value(alias = "frame", alias = "steps")]
    Frames,
    /// The length of each step in seconds
    Dt,
    /// The length of each step in milliseconds
    DtMs,
}

impl TimeUnit {
    /// How many make a second; a frame has no fixed length.
    pub fn per_second(self) -> Option<f64> {
        match self {
            Self::S | Self::Dt => Some(1.0),
            Self::Ms | Self::DtMs => Some(1e3),
            Self::Us => Some(1e6),
            Self::Ns => Some(1e9),
            Self::Frames => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Delimiter {
    #[value(alias = "\t")]
    Tab,
    #[value(alias = ";")]
    Semicolon,
    #[value(alias = "|")]
    Pipe,
    #[value(alias = ",")]
    Comma,
    #[value(alias = " ")]
    Space,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DecimalMark {
    #[value(alias = ".", alias = "dot")]
    Point,
    #[value(alias = ",")]
    Comma,
}

/// Where one of the log's axes goes: the scenario's axis and a sign, or nowhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisTarget(pub Option<(usize, f64)>);

impl std::str::FromStr for AxisTarget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let (name, sign) = text.strip_prefix('-').map_or((&*text, 1.0), |name| (name, -1.0));
        match AXIS_NAMES.iter().position(|&axis| axis == name) {
            Some(axis) => Ok(Self(Some((axis, sign)))),
            None if text == "_" => Ok(Self(None)),
            None => Err("expected x, y, z, -x, -y, -z or _"),
        }
    }
}

/// Parses a flag's value that must be finite and at least zero.
pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|x: &f64| x.is_finite() && *x >= 0.0);
    number.ok_or("expected a number that is 0 or more")
}

fn positive(text: &str) -> Result<f64, &'static str> {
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
