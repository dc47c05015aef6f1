//! The units of a log's clock, and their names.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use truearc_message::error::{Error, Result};
use truearc_message::names::find_by_name;

use super::slots::{FRAME, STEP_LENGTH, TIME};

const NAMES: [(&str, TimeUnit); 7] = [
    ("s", TimeUnit::S),
    ("ms", TimeUnit::Ms),
    ("us", TimeUnit::Us),
    ("ns", TimeUnit::Ns),
    ("frames", TimeUnit::Frames),
    ("dt", TimeUnit::Dt),
    ("dt-ms", TimeUnit::DtMs),
];
/// These are taken, but not offered.
const OTHER_NAMES: [(&str, TimeUnit); 6] = [
    ("seconds", TimeUnit::S),
    ("milliseconds", TimeUnit::Ms),
    ("microseconds", TimeUnit::Us),
    ("nanoseconds", TimeUnit::Ns),
    ("frame", TimeUnit::Frames),
    ("steps", TimeUnit::Frames),
];

/// What a log's clock counts. It parses from, and serialises as, `s`, `ms`, `us`, `ns`, `frames`,
/// `dt` or `dt-ms`. Names in full, such as `seconds`, parse too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", try_from = "String")]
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
    /// The record's slot for such a clock.
    pub(super) fn slot(self) -> usize {
        match self {
            Self::Frames => FRAME,
            Self::Dt | Self::DtMs => STEP_LENGTH,
            _ => TIME,
        }
    }

    /// The unit that lasts so many seconds.
    pub(super) fn of_seconds(seconds: f64) -> Self {
        let is_it = |unit: &Self| unit.per_second() == Some(seconds.recip().round());
        [Self::Ms, Self::Us, Self::Ns].into_iter().find(is_it).unwrap_or(Self::S)
    }

    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|it| it.1 == self).map_or("", |it| it.0)
    }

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

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let among = |names: &[(&'static str, Self)]| {
            find_by_name("time unit", text, names.iter().copied(), |(name, _)| name)
        };
        among(&OTHER_NAMES).or_else(|_| among(&NAMES)).map(|(_, unit)| unit)
    }
}

impl TryFrom<String> for TimeUnit {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for TimeUnit {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "TimeUnit".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": NAMES.map(|(name, _)| name) })
    }
}
