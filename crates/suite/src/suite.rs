//! The suite's settings, and a run of it.

use truearc_measure::Observation;
use truearc_message::error::{Error, Result};
use truearc_message::names::{quoted, unknown_name};
use truearc_oracle::Scenario;

use crate::baseline::Baseline;
use crate::case::Case;
use crate::engine::Engine;
use crate::floor::SLOP;
use crate::report::SuiteReport;
use crate::{fuzz, ladder, scenarios};

/// Each takes four or five runs of the engine.
const MOST_DRAWN: usize = 10_000;

/// Scenarios that a physics engine must converge on, as its step shrinks.
///
/// ```
/// use truearc::suite::Suite;
/// use truearc::{Observation, Scenario};
///
/// // It knows only gravity, and skips the rest.
/// fn engine(scenario: &Scenario) -> Option<Vec<Vec<Observation>>> {
///     let is_plain = scenario.is_free_flight() && scenario.drag().is_none();
///     let (start, gravity) = (is_plain.then(|| scenario.start())?, scenario.gravity());
///     let (mut position, dt) = (start.position().to_vec(), 1.0 / scenario.hz());
///     let step = |step: u64| {
///         let time = step as f64 * dt;
///         let mut row = Observation::at(time);
///         for (index, x) in position.iter_mut().enumerate() {
///             *x += (start.velocity()[index] + gravity[index] * time) * dt;
///             row = row.position_on(truearc::Axis::ALL[index], *x);
///         }
///         row
///     };
///     Some(vec![(1..scenario.sample_count()).map(step).collect()])
/// }
///
/// Suite::new().only(["drop", "throw", "bounce"]).run(engine)?.assert_passed();
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Suite {
    own: Vec<(String, Scenario)>,
    only: Vec<String>,
    /// How many to draw, and the seed.
    fuzz: Option<(usize, u64)>,
    slop: Option<f64>,
    baseline: Option<Baseline>,
}

impl Suite {
    /// With every scenario of the suite.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs only the scenarios that have one of these names or tags.
    pub fn only(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { only: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// Adds a scenario of your own. If there are any, they run in place of the suite's.
    pub fn scenario(mut self, name: impl Into<String>, scenario: Scenario) -> Self {
        self.own.push((name.into(), scenario));
        self
    }

    /// Draws so many random scenarios in place of the suite's, and shrinks those that fail.
    pub fn fuzz(self, count: usize, seed: u64) -> Self {
        Self { fuzz: Some((count, seed)), ..self }
    }

    /// How far the engine lets bodies overlap, or keeps them apart. The default is 0.02.
    pub fn slop(self, distance: f64) -> Self {
        Self { slop: Some(distance), ..self }
    }

    /// Fails on any change from these outcomes, and on nothing else.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Calls the engine for each scenario and rate. It steps a new world at the scenario's `hz`, for its
    /// `duration`, and gives for each body an observation after each step; or `None` to skip.
    ///
    /// # Errors
    ///
    /// If a setting is bad, or a scenario of your own cannot be solved.
    pub fn run(
        &self,
        mut engine: impl FnMut(&Scenario) -> Option<Vec<Vec<Observation>>>,
    ) -> Result<SuiteReport> {
        self.judge(&mut engine)
    }

    #[doc(hidden)]
    pub fn judge(&self, engine: &mut dyn Engine) -> Result<SuiteReport> {
        let slop = self.slop.unwrap_or(SLOP);
        if !(0.0..f64::INFINITY).contains(&slop) {
            return Err(Error::invalid(format!("the slop must be 0 or more, not {slop}")));
        }
        let cases = self.cases(slop)?;
        let mut report =
            SuiteReport::new(ladder::judge(engine, &cases)?, Vec::new(), self.fuzz.is_some());
        report = self.baseline.iter().fold(report, SuiteReport::against);
        if report.is_drawn {
            report.shrunk = fuzz::shrink_all(engine, &report.scenarios, slop)?;
        }
        Ok(report)
    }

    fn cases(&self, slop: f64) -> Result<Vec<Case>> {
        match self.fuzz {
            Some(_) if !self.own.is_empty() || !self.only.is_empty() => {
                Err(Error::invalid("the fuzzer draws its own scenarios, so none can be chosen"))
            }
            Some((count @ 1..=MOST_DRAWN, seed)) => fuzz::draw(count, seed, slop),
            Some((count, _)) => Err(Error::invalid(format!(
                "the fuzzer draws from 1 to {MOST_DRAWN} scenarios, not {count}"
            ))),
            None => {
                let case = |(name, scenario): (String, Scenario)| {
                    Case::new(name.clone(), &scenario, slop).map_err(|it| it.in_file(name))
                };
                self.chosen()?.into_iter().map(case).collect()
            }
        }
    }

    fn chosen(&self) -> Result<Vec<(String, Scenario)>> {
        let mut all = if self.own.is_empty() { scenarios::built_in() } else { self.own.clone() };
        let mut names = std::collections::BTreeSet::new();
        if let Some((name, _)) = all.iter().find(|it| !names.insert(&it.0)) {
            return Err(Error::invalid(format!("two scenarios are called {}", quoted(name))));
        }
        let tags = all.iter().flat_map(|it| it.1.tags());
        names.extend(tags);
        if let Some(word) = self.only.iter().find(|word| !names.contains(word)) {
            let known: Vec<&str> = names.into_iter().map(String::as_str).collect();
            return Err(Error::invalid(unknown_name("scenario or tag", word, &known)));
        }
        all.retain(|(name, scenario)| {
            let is_it = |word| word == name || scenario.tags().contains(word);
            self.only.is_empty() || self.only.iter().any(is_it)
        });
        Ok(all)
    }
}
