//! What every operation gives back.

use serde::Serialize;
use truearc_measure::Verdict;
use truearc_message::error::Error;
use truearc_message::note::{Note, Suggestion};

use crate::render::chart::Chart;

/// An operation's result, as data and in words.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}Response"))]
#[non_exhaustive]
pub struct Response<T> {
    /// The command's exit status: 0, or else 1 for a failed check or no solution, 3 for a rule that
    /// overflowed, and 4 for an inconclusive check.
    pub status: u8,
    /// What `--json` prints.
    pub result: T,
    /// What is printed otherwise. It is empty for rows and events.
    pub text: String,
    /// Parts of that text, for a caller that lays them out itself.
    pub passages: Passages,
    /// Remarks beside the result, such as how a log was read.
    pub notes: Vec<Note>,
    /// The settings that the notes suggest. Those of one list go together.
    pub suggestions: Vec<Vec<Suggestion>>,
    /// Why the result is empty or stops short, if it is or does.
    pub shortfall: Option<Error>,
    /// If the request asked for them.
    pub charts: Vec<Chart>,
    /// The text of the file that the request asked for: a scenario, or a page.
    pub document: Option<String>,
}

/// Parts of a response's text. A part that it lacks is `None` or empty.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Passages {
    /// Why the verdict is what it is, with figures on further lines.
    pub answer: Option<String>,
    /// What the causes reproduce.
    pub evidence: Option<String>,
    /// What can be said of a failure that has no cause.
    pub no_cause: Option<String>,
    /// The audit, in a line.
    pub bounces: Option<String>,
    /// What to know of the `document`, as a clause that follows its name.
    pub document: Option<String>,
    /// What else was measured, or must be known, a paragraph each.
    pub remarks: Vec<String>,
}

impl<T> Response<T> {
    pub(super) fn new(result: T, text: impl Into<String>) -> Self {
        Self {
            status: 0,
            result,
            text: text.into(),
            passages: Passages::default(),
            notes: Vec::new(),
            suggestions: Vec::new(),
            shortfall: None,
            charts: Vec::new(),
            document: None,
        }
    }

    pub(super) fn judged(self, verdict: Verdict) -> Self {
        let status = match verdict {
            Verdict::Pass | Verdict::Bias => 0,
            Verdict::Fail => 1,
            Verdict::Inconclusive => 4,
        };
        Self { status, ..self }
    }

    pub(super) fn falling_short(self, error: Error) -> Self {
        Self { status: error.kind().status(), shortfall: Some(error), ..self }
    }

    pub(super) fn with<U>(self, result: U) -> Response<U> {
        self.map(|_| result)
    }

    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Response<U> {
        let Self {
            status,
            result,
            text,
            passages,
            notes,
            suggestions,
            shortfall,
            charts,
            document,
        } = self;
        let result = change(result);
        Response { status, result, text, passages, notes, suggestions, shortfall, charts, document }
    }
}
