//! The failures and skips that a maintainer knows of.

use std::collections::BTreeMap;

use truearc_message::error::{Error, Result};

use crate::report::{Outcome, SuiteReport};

const HEADING: &str =
    "# For `truearc suite --baseline`. A scenario that is not listed must pass.\n";

/// What each scenario is expected to give. One that it does not list is expected to pass.
///
/// ```
/// let known = truearc::suite::Baseline::from_toml("tumbling = 'fail'  # no gyroscopic term")?;
/// assert_eq!(known.of("drop"), truearc::suite::Outcome::Pass);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline(BTreeMap<String, Outcome>);

impl Baseline {
    /// Reads lines such as `tumbling = "fail"`.
    ///
    /// # Errors
    ///
    /// If the text is not such lines.
    pub fn from_toml(text: &str) -> Result<Self> {
        toml::from_str(text).map(Self).map_err(|error| {
            let placed = |it: Error, span| it.at_span(text, span);
            error.span().into_iter().fold(Error::invalid(error.message().trim_end()), placed)
        })
    }

    /// The text of a file that reads back as this.
    pub fn to_toml(&self) -> String {
        HEADING.to_owned() + &toml::to_string(&self.0).expect("names and words serialise")
    }

    /// This one, with what a report found in place of what was expected of its scenarios.
    #[must_use]
    pub fn updated(mut self, report: &SuiteReport) -> Self {
        self.0.extend(report.scenarios.iter().map(|it| (it.name.clone(), it.verdict)));
        self.0.retain(|_, outcome| *outcome != Outcome::Pass);
        self
    }

    /// What a scenario is expected to give.
    pub fn of(&self, name: &str) -> Outcome {
        self.0.get(name).copied().unwrap_or(Outcome::Pass)
    }
}

/// What a report found, as what is expected from now on.
impl From<&SuiteReport> for Baseline {
    fn from(report: &SuiteReport) -> Self {
        Self::default().updated(report)
    }
}

impl SuiteReport {
    /// The same runs, with a verdict that fails on any change from a baseline, and on nothing else.
    pub fn against(mut self, baseline: &Baseline) -> Self {
        for row in &mut self.scenarios {
            row.baseline = Some(baseline.of(&row.name));
        }
        Self::new(self.scenarios, self.shrunk, self.is_drawn)
    }
}
