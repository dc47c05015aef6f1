//! What the reader is told: the user's settings, and what the scenario leads it to expect.

use std::convert::identity;
use std::ops::RangeInclusive;

use truearc_message::error::{Error, Result};
use truearc_model::vector::padded;
use truearc_oracle::Scenario;

use super::time_unit::TimeUnit;

/// Declares each setting once: its field, the type that its method takes, and the way between them.
macro_rules! settings {
    ($($(#[$doc:meta])+ $name:ident: $field:ty = $convert:ident($type:ty);)*) => {
        /// Settings that override the reader's guesses.
        #[derive(Clone, Debug, Default)]
        #[must_use]
        pub struct LogOptions {$(pub(crate) $name: $field,)*}

        impl LogOptions {$(
            $(#[$doc])+
            pub fn $name(self, $name: $type) -> Self {
                Self { $name: $convert($name), ..self }
            }
        )*}
    };
}

fn text(text: &str) -> Option<String> {
    Some(text.to_owned())
}

fn list(text: &str) -> Vec<String> {
    text.split(',').filter(|_| !text.is_empty()).map(|name| name.trim().to_owned()).collect()
}

settings! {
    /// Steps per second of the loop that made the log.
    hz: Option<f64> = Some(f64);
    /// The column or label that holds the time; `none` for one row a step.
    time_column: Option<String> = text(&str);
    /// What the time counts.
    time_unit: Option<TimeUnit> = Some(TimeUnit);
    /// The time of the first row on the scenario's clock, in seconds.
    start: Option<f64> = Some(f64);
    /// The label of the position vector, or its columns in order, such as `px,py`.
    position_columns: Vec<String> = list(&str);
    /// The same for the velocity; `none` to ignore it.
    velocity_columns: Vec<String> = list(&str);
    /// Names for all of a table's columns, such as `t,x,y,_,vx,vy`.
    columns: Vec<String> = list(&str);
    /// A row as it is printed, with `{t}`, `{x}`, `{vx}` and so on for its numbers, `{_}` for a
    /// number to skip, and `*` for any text.
    shape: Option<String> = text(&str);
    /// The scenario's axis for each of the log's, such as `x,z,-y`; `_` leaves one out.
    axes: Vec<String> = list(&str);
    /// Multiplies the log's lengths.
    scale: Option<f64> = Some(f64);
    /// The body to read, when the log holds several.
    body: Option<String> = text(&str);
    /// Reads only the rows on these lines, counted from 1.
    lines: Option<RangeInclusive<usize>> = Some(RangeInclusive<usize>);
    /// What separates a table's cells. A space stands for any run of them.
    delimiter: Option<char> = Some(char);
    /// The decimal mark, `.` or `,`; the other then groups thousands.
    decimal: Option<char> = Some(char);
    /// Leaves out rows that cannot be read, with a warning, in place of stopping.
    skip_bad_rows: bool = identity(bool);
    /// Starts the log, and its clock, at the last row before the body moves.
    skip_idle: bool = identity(bool);
    /// Chooses no axis, unit or start because it brings the log nearer to the scenario.
    strict: bool = identity(bool);
}

impl LogOptions {
    pub(super) fn validate(&self) -> Result<()> {
        let refuse = |text: String| Err(Error::invalid(text));
        let ranges =
            [("hz", self.hz, 1e-12), ("scale", self.scale, 1e-12), ("start", self.start, 0.0)];
        for (name, value, least) in ranges {
            if let Some(value) = value.filter(|value| !(least..=1e12).contains(value)) {
                return refuse(format!("{name} is {value}, not from {least:e} to 1e12"));
            }
        }
        match (self.delimiter, self.decimal) {
            (None | Some('\t' | ';' | '|' | ',' | ' '), None | Some('.' | ',')) => Ok(()),
            _ => refuse(
                "a delimiter is one of `;|,`, a tab or a space, and a decimal mark `.` or `,`"
                    .into(),
            ),
        }
    }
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

    pub fn moves_along(&self, axis: usize) -> bool {
        let places = [0.3, 1.0].map(|share| self.exact_position(share * self.duration));
        places.iter().flatten().any(|place| place[axis] != self.position[axis])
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
