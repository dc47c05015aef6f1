//! A physics engine, run through the suite.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_log::LogOptions;
use truearc_message::error::{Error, Result};
use truearc_oracle::{MOST_SCENARIO_BYTES, Scenario};
use truearc_suite::{Answer, Baseline, Engine, Suite, SuiteReport, Trial};

use super::caller::{Caller, map};
use super::program::{Function, Output, Program, Run};
use super::response::{Passages, Response};
use super::session::Session;
use super::source::Source;
use super::values::{list, number, require};
use crate::render::suite::html;

/// Run a physics engine through scenarios at ever shorter steps, and judge whether it converges
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SuiteRequest {
    /// Run only the scenarios with these names or tags, such as bounces or 2d
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub only: Vec<String>,
    /// Run this scenario in place of the suite's. It may be given several times
    #[arg(long = "scenario", value_name = "F.toml")]
    pub scenarios: Vec<Source>,
    /// Draw so many random scenarios in place of the suite's, and shrink those that fail
    #[arg(long, value_name = "N")]
    pub fuzz: Option<u32>,
    /// The fuzzer's seed [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How far the engine lets bodies overlap, or keeps them apart [default: 0.02]
    #[arg(long, value_name = "X", value_parser = number)]
    pub slop: Option<f64>,
    /// The known failures and skips. Then any change fails, and nothing else does
    #[arg(long, value_name = "F.toml")]
    pub baseline: Option<Source>,
    /// Whether to take this run's own outcomes as the baseline
    #[arg(skip)]
    pub record: bool,
    /// Whether to give a page with each failing path over the exact one
    #[arg(skip)]
    pub document: bool,
}

/// Judges a program that reads a scenario as JSON, and prints a log with a row for each step. An engine
/// that fails gets a response, and no error.
///
/// # Errors
///
/// If an option or a file is bad, or the program fails on each of the first scenarios.
pub fn suite(
    request: &SuiteRequest,
    caller: &dyn Caller,
    program: &mut dyn Program,
) -> Result<Response<SuiteReport>> {
    Session::run(caller, |session| {
        let mut report = request.settings(session)?.judge(&mut Printing { program, caller })?;
        if request.record {
            let own = Baseline::from(&report);
            report = report.against(&own);
        }
        let passages = Passages { answer: Some(report.reason.clone()), ..Passages::default() };
        let document = request.document.then(|| html(&report)).transpose()?;
        let (text, verdict) = (report.to_string(), report.verdict);
        Ok(Response { passages, document, ..Response::new(report, text) }.judged(verdict))
    })
}

/// [`suite`] for a function from a run to its log, or to `None` for a skip, with errors of its own.
///
/// # Errors
///
/// The function's first error, after which it is not called again; or as [`suite`].
pub fn suite_function<E: From<Error>>(
    request: &SuiteRequest,
    caller: &dyn Caller,
    function: impl FnMut(&Run) -> Result<Option<String>, E>,
) -> Result<Response<SuiteReport>, E> {
    Function::serve(function, |program| suite(request, caller, program))
}

impl SuiteRequest {
    fn settings(&self, session: &Session) -> Result<Suite> {
        require(self.seed.is_none() || self.fuzz.is_some(), "{seed} needs {fuzz}")?;
        let mut suite = self.slop.into_iter().fold(Suite::new().only(&self.only), Suite::slop);
        if let Some(count) = self.fuzz {
            suite = suite.fuzz(count as usize, self.seed.unwrap_or(1));
        }
        for source in &self.scenarios {
            let title = source.title();
            suite = suite.scenario(title.trim_end_matches(".toml"), session.scenario(source)?);
        }
        if let Some(source) = &self.baseline {
            let text = source.read(session.caller, MOST_SCENARIO_BYTES as u64)?;
            suite =
                suite.baseline(Baseline::from_toml(&text).map_err(|it| it.in_file(source.name()))?);
        }
        Ok(suite)
    }
}

struct Printing<'a> {
    program: &'a mut dyn Program,
    caller: &'a dyn Caller,
}

impl Engine for Printing<'_> {
    fn run(&mut self, trials: &[Trial]) -> Vec<Answer> {
        let run = |Trial { name, scenario }: &Trial| Run {
            hz: scenario.hz(),
            input: serde_json::json!(scenario.table).to_string() + "\n",
            description: format!("of `{name}` at {} Hz", scenario.hz()),
            may_skip: true,
        };
        let runs: Vec<Run> = trials.iter().map(run).collect();
        let outputs: Vec<_> = self.program.run(&runs).into_iter().zip(trials).zip(&runs).collect();
        map(self.caller, &outputs, |((output, trial), run)| match output {
            Ok(output) => read(&trial.scenario, run, output),
            Err(error) => Answer::Failed(error.clone()),
        })
    }
}

fn read(scenario: &Scenario, run: &Run, Output { text, errors, is_skipped }: &Output) -> Answer {
    if *is_skipped {
        return Answer::Skipped;
    } else if text.trim().is_empty() {
        return Answer::Failed(run.failure("it printed nothing", errors));
    }
    let unreadable = |error: Error| {
        // The reader's own advice is of options that the suite lacks.
        let why = if error.suggestions().next().is_some() {
            "it is not a row for each step"
        } else {
            error.message()
        };
        let place = error.line().map(|line| format!(" at line {line}")).unwrap_or_default();
        let headings = scenario.columns().join(",");
        let what = format!(
            "its log cannot be read{place}: {why}\nprint a table under the headings `{headings}`"
        );
        Answer::Unreadable(run.failure(what, errors))
    };
    let runs = truearc_infer::read_runs(scenario, text, &LogOptions::default().hz(run.hz));
    runs.map_or_else(unreadable, Answer::Runs)
}
