//! One way to understand a text, and the caller who chooses among them.

use truearc_message::error::Error;
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::options::LogOptions;
use crate::log::Log;

/// How many rows a reading is judged by: at 240 Hz, a wait of two seconds and as much motion.
pub const SAMPLE_ROWS: usize = 1000;

/// The clock and the axes that the rows are wanted on, as far as the caller has any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    /// The rate of frames that the log gives no rate for.
    pub hz: Option<f64>,
    /// How many there are.
    pub axes: Option<usize>,
    /// The axis of a column called `height`, if that is not y.
    pub vertical: Option<usize>,
}

/// Where the first row's time came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// By the user.
    Given,
    /// By the log's clock.
    Printed,
    /// The log may begin at the start, or one step after it.
    Assumed,
}

/// What a text could mean.
pub struct Reading {
    /// Its first rows. Their times need not rise.
    pub log: Log,
    /// How unusual it is to print such a log, as a cost in bits.
    pub bits: f64,
    /// What it takes the numbers for, and the setting that says so.
    pub(super) claims: Vec<Claim>,
}

/// One part of a reading, such as the unit of its clock.
#[derive(Clone)]
pub struct Claim {
    pub text: String,
    pub setting: Setting,
    pub value: String,
}

impl Claim {
    pub fn new(text: impl Into<String>, setting: Setting, value: impl ToString) -> Self {
        Self { text: text.into(), setting, value: value.to_string() }
    }
}

/// Among some readings, by their places.
pub struct Choice {
    /// The cheapest.
    pub best: usize,
    /// One that is about as cheap, and would give another answer.
    pub rival: Option<usize>,
}

/// What the reader is told.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub options: &'a LogOptions,
    pub target: Target,
    pub choose: &'a dyn Fn(&[Reading]) -> Choice,
}

impl Context<'_> {
    pub fn rate(&self) -> Option<f64> {
        self.options.hz.or(self.target.hz)
    }

    pub fn vertical(&self) -> usize {
        self.target.vertical.unwrap_or(1)
    }
}

impl Reading {
    /// The error that names both readings, and ends in the settings for this one.
    pub(super) fn tie(&self, rival: &Self) -> Error {
        let own = |of: &Self, other: &Self| -> Vec<Claim> {
            let differs = |claim: &&Claim| {
                let same = other.claims.iter().find(|it| it.setting == claim.setting);
                claim.setting == Setting::Hz || same.is_some_and(|same| same.value != claim.value)
            };
            of.claims.iter().filter(differs).cloned().collect()
        };
        let (best, rival) = (own(self, rival), own(rival, self));
        let [first, second] = [&rival, &best].map(|claims| {
            let texts = claims.iter().map(|claim| &*claim.text).filter(|text| !text.is_empty());
            texts.collect::<Vec<_>>().join(", ")
        });
        let spelt = |it: &Claim| format!(" {{{}}} {}", <&str>::from(it.setting), it.value);
        let settings: String = rival.iter().map(spelt).collect();
        let note = Note::naming(&format!("; for the first pass{settings}, and for the second"))
            .after(format!("the log can be read in two ways: with {first}, or with {second}"));
        best.iter().fold(note, |note, claim| note.suggest(claim.setting, &claim.value)).into()
    }
}
