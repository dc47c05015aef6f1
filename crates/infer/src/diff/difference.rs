//! What a comparison of logs finds.

use serde::Serialize;
use truearc_measure::Verdict;
use truearc_measure::findings::{Diagnosis, Phase};
use truearc_message::note::Note;
use truearc_message::setting::Spelling;
use truearc_message::text::serialize_number;

use super::feel::LogFeel;
use super::parting::Parting;

/// What [`diff`](super::diff) found. It serialises as the JSON that `truearc diff` prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[must_use = "a comparison does nothing until it is read"]
pub struct Difference {
    /// What the logs show.
    pub verdict: Verdict,
    /// Whether that is a pass, or only the loop's bias.
    pub passed: bool,
    /// Why it is inconclusive, or why a bias fails.
    pub reason: Option<String>,
    /// What one log has and another lacks.
    pub not_judged: Vec<String>,
    /// The largest distance between two of them, over the time that both cover.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_difference: f64,
    /// The distance allowed.
    pub tolerance: f64,
    /// Where they first differ by more than is allowed.
    pub parting: Option<Parting>,
    /// If the keys were pressed at other times, how much later the log of the highest rate was played
    /// than that of the lowest.
    pub delay: Option<f64>,
    /// The share of the motion whose constants in one log follow from those in the other.
    pub explained: Option<f64>,
    /// What a player feels in each.
    pub logs: Vec<LogFeel>,
    /// The cause. Its lines are those of the log with the highest frame rate.
    pub diagnosis: Option<Diagnosis>,
    /// Each one's phases.
    pub phases: Vec<Vec<Phase>>,
    /// What had to be assumed, and what may help.
    pub warnings: Vec<Note>,
    /// The axis that gravity is on, and its sign there.
    #[serde(skip)]
    #[doc(hidden)]
    pub down: Option<(usize, f64)>,
}

impl Difference {
    /// From now on, prints each suggested setting this way.
    #[doc(hidden)]
    pub fn spell(&mut self, spelling: Spelling) {
        self.warnings.iter_mut().for_each(|warning| warning.spell(spelling));
        self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.spell(spelling));
    }
}
