//! What the suite found, as data and in words.

use std::fmt;

use serde::{Deserialize, Serialize};
use truearc_measure::Verdict;
use truearc_message::table::Table;
use truearc_message::text::significant;
use truearc_model::state::State;
use truearc_oracle::Scenario;

/// What became of one scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// The error tends to the floor, or under it.
    Pass,
    /// It does not, or a run failed or stopped early.
    Fail,
    /// The runs lack something, or the error is still falling at the shortest step.
    Inconclusive,
    /// The engine cannot express the scenario.
    Skipped,
}

/// One run, for a plot.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Path {
    pub hz: f64,
    pub rows: Vec<Vec<State>>,
    /// Of the quantity that is furthest off, in each row.
    pub errors: Vec<f64>,
}

/// An engine's runs of one scenario.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ScenarioReport {
    /// The scenario's name.
    pub name: String,
    /// What it tests.
    pub description: String,
    /// What became of it.
    pub verdict: Outcome,
    /// What the baseline expects, if there is one.
    pub baseline: Option<Outcome>,
    /// The rates at which it was measured.
    pub rates: Vec<f64>,
    /// The error at each, as a distance.
    pub errors: Vec<f64>,
    /// If it passed, the rate that shows so. That is not the last if rounding took over after it.
    pub passed_at: Option<f64>,
    /// The power of the step with which the error falls.
    pub order: Option<f64>,
    /// The error that slop and rounding account for.
    pub floor: f64,
    /// Why it failed, or is inconclusive.
    pub reason: Option<String>,
    /// The quantities that the runs lack.
    pub not_judged: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub scenario: Scenario,
    /// If there is a `reason`.
    #[doc(hidden)]
    #[serde(skip)]
    pub paths: Vec<Path>,
}

/// A small scenario that fails as a drawn one did.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shrunk {
    /// The text of its file.
    pub toml: String,
    /// Its runs, under the drawn scenario's name.
    pub report: ScenarioReport,
}

/// An engine's runs of the suite. Its `Display` is the table that the command prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[must_use]
pub struct SuiteReport {
    /// With a baseline it is `fail` for any change, and otherwise for any failure.
    pub verdict: Verdict,
    /// Whether a test should accept it.
    pub passed: bool,
    /// The counts behind the verdict.
    pub reason: String,
    /// How many scenarios the engine cannot express.
    pub skipped: usize,
    /// In order of name, or as they were drawn.
    pub scenarios: Vec<ScenarioReport>,
    /// Of the fuzzer's failures, one for each set of keys that seems to matter.
    pub shrunk: Vec<Shrunk>,
    #[serde(skip)]
    pub(crate) is_drawn: bool,
}

impl ScenarioReport {
    /// Whether it is not as the baseline expects, or with none, neither passed nor skipped.
    pub fn is_news(&self) -> bool {
        self.baseline.map_or(self.reason.is_some(), |expected| expected != self.verdict)
    }

    /// Its verdict beside any that was expected, and the reason.
    #[doc(hidden)]
    pub fn remark(&self) -> String {
        let reason = self.reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        format!("{}{reason}", self.standing())
    }

    fn passed_only_to(&self) -> Option<f64> {
        self.passed_at.filter(|hz| Some(hz) != self.rates.last())
    }

    fn standing(&self) -> String {
        match self.baseline {
            Some(expected) if expected != self.verdict => {
                format!("{}, was {expected}", self.verdict)
            }
            Some(Outcome::Fail | Outcome::Inconclusive) => format!("{}, known", self.verdict),
            _ => match self.passed_only_to() {
                Some(hz) => format!("pass to {hz} Hz"),
                None => self.verdict.to_string(),
            },
        }
    }
}

impl SuiteReport {
    pub(crate) fn new(scenarios: Vec<ScenarioReport>, shrunk: Vec<Shrunk>, is_drawn: bool) -> Self {
        let count = |outcome| scenarios.iter().filter(|it| it.verdict == outcome).count();
        let (total, skipped) = (scenarios.len(), count(Outcome::Skipped));
        let news: Vec<&ScenarioReport> = scenarios.iter().filter(|it| it.is_news()).collect();
        let verdict = if news.iter().any(|it| it.baseline.is_some() || it.verdict == Outcome::Fail)
        {
            Verdict::Fail
        } else if !news.is_empty() || skipped == total {
            Verdict::Inconclusive
        } else {
            Verdict::Pass
        };
        let mut reason = format!("{} of {total} scenarios converge", count(Outcome::Pass));
        let early = scenarios.iter().filter_map(ScenarioReport::passed_only_to);
        if let Some(hz) = early.clone().next() {
            reason += &format!(" ({} only as far as {hz} Hz)", early.count());
        }
        for (outcome, word) in [
            (Outcome::Fail, "failed"),
            (Outcome::Inconclusive, "inconclusive"),
            (Outcome::Skipped, "skipped"),
        ] {
            reason.extend((count(outcome) > 0).then(|| format!(", {} {word}", count(outcome))));
        }
        if scenarios.iter().any(|it| it.baseline.is_some()) {
            reason += &format!("; {} changed from the baseline", news.len());
        }
        let mut lacking: Vec<String> =
            scenarios.iter().flat_map(|it| it.not_judged.iter().cloned()).collect();
        lacking.sort();
        lacking.dedup();
        let reason = Verdict::qualified(&reason, &lacking);
        Self { verdict, passed: verdict.passed(), reason, skipped, scenarios, shrunk, is_drawn }
    }

    /// Panics with the table, unless it passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed, "{self}");
    }

    /// A row for each scenario. Of drawn ones, only those that need a look.
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        let shown = || self.scenarios.iter().filter(|it| !self.is_drawn || it.is_news());
        let rates = shown().map(|it| &it.rates[..]).max_by_key(|it| it.len()).unwrap_or_default();
        let columns = rates.iter().map(|hz| format!("{hz} Hz"));
        let last = ["floor", "order", "verdict"].map(str::to_owned);
        let mut table = Table::new(["scenario".to_owned()].into_iter().chain(columns).chain(last));
        for row in shown() {
            let cell = |error: &f64| significant(*error, 2);
            let errors =
                (0..rates.len()).map(|at| row.errors.get(at).map(cell).unwrap_or_default());
            let floor = row.errors.first().map(|_| significant(row.floor, 2));
            // Adding zero takes the sign from -0.0.
            let order = row.order.map(|it| format!("{:.1}", (it * 10.0).round() / 10.0 + 0.0));
            let last = [floor.unwrap_or_default(), order.unwrap_or_default(), row.standing()];
            table.push([row.name.clone()].into_iter().chain(errors).chain(last));
        }
        table
    }
}

impl fmt::Display for SuiteReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.table();
        if !table.rows.is_empty() {
            writeln!(out, "{table}\n")?;
        }
        let needs_words = |it: &&ScenarioReport| it.is_news() || it.reason.is_some();
        for row in self.scenarios.iter().filter(needs_words).filter(|_| self.shrunk.is_empty()) {
            writeln!(out, "{}: {}", row.name, row.remark().replace('\n', "\n  "))?;
        }
        for Shrunk { toml, report } in &self.shrunk {
            let reason = report.reason.as_deref().unwrap_or_default();
            writeln!(out, "{} shrinks to this, in which {reason}:\n\n{toml}", report.name)?;
        }
        write!(out, "{}", self.verdict.headline(&self.reason))
    }
}
