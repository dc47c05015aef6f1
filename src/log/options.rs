//! What the reader is told: the user's settings, and what the scenario leads it to expect.

use std::ops::RangeInclusive;

use super::{LogError, Result};
use crate::Scenario;
use crate::vector::padded;

/// Settings that override the reader's guesses.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LogOptions {
    pub(super) hz: Option<f64>,
    pub(super) time_column: Option<String>,
    pub(super) time_unit: Option<TimeUnit>,
    pub(super) start: Option<f64>,
    pub(super) position_columns: Vec<String>,
    pub(super) velocity_columns: Vec<String>,
    pub(super) columns: Vec<String>,
    pub(super) shape: Option<String>,
    pub(super) axes: Vec<String>,
    pub(super) scale: Option<f64>,
    pub(super) body: Option<String>,
    pub(super) lines: Option<RangeInclusive<usize>>,
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) skip_bad_rows: bool,
    pub(super) strict: bool,
}

macro_rules! setters {
    ($($(#[$doc:meta])+ $name:ident: $type:ty => $convert:expr;)*) => {$(
        $(#[$doc])+
        pub fn $name(self, $name: $type) -> Self {
            Self { $name: $convert($name), ..self }
        }
    )*};
}

fn text(text: &str) -> Option<String> {
    Some(text.to_owned())
}

fn list(text: &str) -> Vec<String> {
    text.split(',').filter(|_| !text.is_empty()).map(|name| name.trim().to_owned()).collect()
}

impl LogOptions {
    setters! {
        /// Steps per second of the loop that made the log.
        hz: f64 => Some;
        /// The column or label that holds the time; `none` for one row a step.
        time_column: &str => text;
        /// What the time counts.
        time_unit: TimeUnit => Some;
        /// The time of the first row on the scenario's clock, in seconds.
        start: f64 => Some;
        /// The label of the position vector, or its columns in order, such as `px,py`.
        position_columns: &str => list;
        /// The same for the velocity; `none` to ignore it.
        velocity_columns: &str => list;
        /// Names for all of a table's columns, such as `t,x,y,_,vx,vy`.
        columns: &str => list;
        /// A row as it is printed, with `{t}`, `{x}`, `{vx}` and so on for its numbers, `{_}` for
        /// a number to skip, and `*` for any text.
        shape: &str => text;
        /// The scenario's axis for each of the log's, such as `x,z,-y`; `_` leaves one out.
        axes: &str => list;
        /// Multiplies the log's lengths.
        scale: f64 => Some;
        /// The body to read, when the log holds several.
        body: &str => text;
        /// Reads only the rows on these lines, counted from 1.
        lines: RangeInclusive<usize> => Some;
        /// What separates a table's cells.
        delimiter: Delimiter => Some;
        /// The decimal mark; the other mark then groups thousands.
        decimal: DecimalMark => Some;
        /// Leaves out rows that cannot be read, with a warning, in place of stopping.
        skip_bad_rows: bool => bool::from;
        /// Chooses no axis, unit or start because it brings the log nearer to the scenario.
        strict: bool => bool::from;
    }

    pub(super) fn validate(&self) -> Result<()> {
        let ranges = [("hz", self.hz, 1e-12), ("scale", self.scale, 1e-12)];
        for (name, value, least) in ranges.into_iter().chain([("start", self.start, 0.0)]) {
            if let Some(value) = value.filter(|value| !(least..=1e12).contains(value)) {
                return Err(LogError::new(format!(
                    "{name} is {value}, not from {least:e} to 1e12"
                )));
            }
        }
        Ok(())
    }
}

/// What a log's clock counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeUnit {
    /// Seconds.
    S,
    /// Milliseconds.
    Ms,
    /// Microseconds.
    Us,
    /// Nanoseconds.
    Ns,
    /// Steps of the loop.
    Frames,
    /// The length of each step in seconds.
    Dt,
    /// The length of each step in milliseconds.
    DtMs,
}

impl TimeUnit {
    /// How many make a second; a frame has no fixed length.
    pub(super) fn per_second(self) -> Option<f64> {
        match self {
            Self::S | Self::Dt => Some(1.0),
            Self::Ms | Self::DtMs => Some(1e3),
            Self::Us => Some(1e6),
            Self::Ns => Some(1e9),
            Self::Frames => None,
        }
    }
}

/// What separates a table's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is a character's name")]
pub enum Delimiter {
    Tab,
    Semicolon,
    Pipe,
    Comma,
    Space,
}

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1.5`
    Point,
    /// `1,5`
    Comma,
}

/// What the scenario says of the flight. Components past `axes` are zero.
pub(super) struct Hints<'a> {
    scenario: &'a Scenario,
    pub hz: f64,
    pub duration: f64,
    pub axes: usize,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub gravity: [f64; 3],
}

impl<'a> Hints<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        // A button pressed at time 0 changes the start that a log shows.
        let start = scenario.state_at(0.0).unwrap_or(scenario.start());
        Self {
            scenario,
            hz: scenario.hz(),
            duration: scenario.duration(),
            axes: scenario.dimensions(),
            position: start.position,
            velocity: start.velocity,
            gravity: padded(scenario.gravity()).into(),
        }
    }

    /// The exact position, at a time that a log of this scenario could plausibly reach.
    pub fn exact_position(&self, time: f64) -> Option<[f64; 3]> {
        (0.0..=10.0 * self.duration).contains(&time).then_some(())?;
        Some(self.scenario.state_at(time).ok()?.position)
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
