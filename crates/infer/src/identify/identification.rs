//! What a fit of a log finds.

use serde::Serialize;
use truearc_measure::findings::Phase;
use truearc_message::note::Note;
use truearc_message::setting::Spelling;

use super::clamp::SpeedLimit;
use super::ranking::Candidate;

/// What [`identify`](super::identify) found. It serialises as the JSON that `truearc identify` prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Identification {
    /// The rules that fit within the log's precision or noise, best first.
    pub candidates: Vec<Candidate>,
    /// If none does, the one that came nearest.
    pub nearest: Option<Candidate>,
    /// The loop's rate; if its steps are uneven, their mean rate.
    pub hz: f64,
    /// Whether the steps are even.
    pub even: bool,
    /// The distance that printing, the game's own roundings or the noise account for.
    pub precision: f64,
    /// The standard deviation of a position, if the log was fitted as measured data.
    pub noise: Option<f64>,
    /// How far an estimated noise may be off.
    pub noise_uncertainty: Option<f64>,
    /// Whether the misses of measured data follow a pattern, so that the law is only near the truth.
    /// Each uncertainty then covers a fit of either half of the flight.
    pub rough: bool,
    /// The first and last line of each flight that was fitted, the main one first.
    pub lines_fitted: Vec<[usize; 2]>,
    /// The share of the rows in which the velocity changes that the first candidate accounts for.
    pub explained: f64,
    /// When the main flight's starting state applies, on the log's clock.
    pub start_time: f64,
    /// A limit on the speed.
    pub clamp: Option<SpeedLimit>,
    /// The share of its speed that the body keeps in its first bounces.
    pub restitution: Option<f64>,
    /// How far it may be off.
    pub restitution_uncertainty: Option<f64>,
    /// What the body does, line by line.
    pub phases: Vec<Phase>,
    /// What would narrow the result, or give one.
    pub help: Vec<Note>,
    /// How the log was understood.
    pub log: String,
    /// The log's warnings, and the fit's own.
    pub warnings: Vec<Note>,
    /// The axis that gravity is on, and its sign there.
    #[serde(skip)]
    #[doc(hidden)]
    pub down: Option<(usize, f64)>,
    /// The time of the last row that the main flight's scenario covers.
    #[serde(skip)]
    pub(super) end_time: f64,
}

/// A fit that explains less than this share of a log has found a corner of it, and not its law.
const LEAST_EXPLAINED: f64 = 0.2;

impl Identification {
    /// Whether some rule fits, and explains a fair part of the log.
    pub fn is_success(&self) -> bool {
        !self.candidates.is_empty() && self.explained >= LEAST_EXPLAINED
    }

    /// From now on, prints each suggested setting this way.
    #[doc(hidden)]
    pub fn spell(&mut self, spelling: Spelling) {
        self.help.iter_mut().chain(&mut self.warnings).for_each(|note| note.spell(spelling));
    }
}
