//! The user's settings.

use std::convert::identity;
use std::ops::RangeInclusive;

use truearc_message::error::{Error, Result};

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
    /// Names for all of a table's columns, or for all the numbers of a print, such as `t,x,y,_,vx,vy`.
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
    /// Whether they say which body, or which columns, to read.
    #[doc(hidden)]
    pub fn picks_one_body(&self) -> bool {
        let lists = [&self.position_columns, &self.columns];
        self.body.is_some() || self.shape.is_some() || lists.iter().any(|list| !list.is_empty())
    }

    #[doc(hidden)]
    pub fn moves_axes(&self) -> bool {
        !self.axes.is_empty()
    }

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
