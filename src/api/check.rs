//! A log against the exact motion, and the likely cause if it fails.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_infer::Language;
use truearc_log::{LogOptions, MAX_BYTES};
use truearc_measure::findings::Diagnosis;
use truearc_measure::{Check, Report};
use truearc_message::error::{ErrorKind, Result};
use truearc_message::note::Suggestion;
use truearc_oracle::{Golden, Scenario};

use super::caller::Caller;
use super::limits::Limits;
use super::reading::{Reading, load};
use super::response::{Passages, Response};
use super::session::Session;
use super::source::Source;
use super::values::require;
use crate::render::plot::check_charts;

/// Measure a log against a scenario's exact motion, and explain a failure
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CheckRequest {
    /// The scenario file, or a golden JSON file
    pub scenario: Source,
    /// A table, console dump or JSON Lines file; - for standard input
    pub log: Source,
    /// What is allowed
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits,
    /// Guess no axis, unit or start from the scenario
    #[arg(long)]
    pub strict: bool,
    /// Print the fix as gdscript, csharp, javascript, python, lua or rust
    #[arg(long, value_name = "NAME")]
    pub language: Option<Language>,
    /// How the log is read
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    /// Whether to give charts
    #[arg(skip)]
    pub charts: bool,
}

/// Measures a log against the exact motion. A failed check is a response, and no error.
///
/// # Errors
///
/// If an input or an option is bad, or the exact motion cannot be computed.
pub fn check(request: &CheckRequest, caller: &dyn Caller) -> Result<Response<Report>> {
    Session::run(caller, |session| request.answer(session))
}

impl CheckRequest {
    fn answer(&self, session: &Session) -> Result<Response<Report>> {
        let are_piped = self.scenario.is_standard_input() && self.log.is_standard_input();
        require(!are_piped, "the scenario and the log cannot both be standard input")?;
        let (options, golden) =
            (self.reading.options()?.strict(self.strict), self.golden(session)?);
        let scenario = &match &golden {
            Some(golden) => golden.scenario().clone(),
            None => session.scenario(&self.scenario)?,
        };
        let check =
            self.limits.apply(golden.as_ref().map_or(Check::new(scenario), Check::golden))?;
        if !scenario.is_lone_body() {
            return self.answer_for_bodies(session, check, scenario, &options);
        }
        let log = load(session, &self.log, &options, Some(scenario))?;
        self.limits.rule.into_iter().for_each(|rule| session.note_caveats(rule));

        let mut report = truearc_infer::check(check, &log)?;
        if let Some((language, diagnosis)) = self.language.zip(report.diagnosis.as_mut()) {
            language.rewrite(diagnosis, [0, 1, 2].map(|axis| axis < scenario.dimensions()));
        }
        session.warn(&self.log, &report.warnings[log.warnings().len()..]);
        let mut response = respond(report, session);
        if self.charts {
            response.charts = check_charts(&self.log.title(), scenario, &[Some(log)])?;
        }
        Ok(response)
    }

    fn answer_for_bodies(
        &self,
        session: &Session,
        check: Check,
        scenario: &Scenario,
        options: &LogOptions,
    ) -> Result<Response<Report>> {
        let (name, text) = (self.log.name(), self.log.read(session.caller, MAX_BYTES)?);
        let (report, logs) =
            truearc_infer::check_bodies(check, &text, options).map_err(|error| {
                if error.kind() == ErrorKind::Invalid { error.in_file(&name) } else { error }
            })?;
        self.limits.rule.into_iter().for_each(|rule| session.note_caveats(rule));
        report.log.iter().for_each(|summary| session.say(format_args!("read {name} as {summary}")));
        session.warn(&self.log, &report.warnings);
        let mut response = respond(report, session);
        if self.charts {
            response.charts = check_charts(&self.log.title(), scenario, &logs)?;
        }
        Ok(response)
    }

    /// The scenario as a golden file, if its name ends in `.json`.
    fn golden(&self, session: &Session) -> Result<Option<Golden>> {
        if !self.scenario.is_json() {
            return Ok(None);
        }
        let text = self.scenario.read(session.caller, MAX_BYTES)?;
        Golden::from_json(&text).map(Some).map_err(|error| error.in_file(self.scenario.name()))
    }
}

pub(super) fn respond(mut report: Report, session: &Session) -> Response<Report> {
    report.spell(session.caller.spelling());
    let passages = Passages {
        answer: Some(report.account()),
        evidence: report.diagnosis.as_ref().map(Diagnosis::evidence),
        no_cause: report.no_cause(),
        bounces: report.audit.as_ref().map(|audit| audit.verdict()),
        ..Passages::default()
    };
    let (text, verdict) = (report.to_string(), report.verdict);
    let suggestions = suggested_by(report.diagnosis.as_ref());
    Response { passages, suggestions, ..Response::new(report, text) }.judged(verdict)
}

pub(super) fn suggested_by(diagnosis: Option<&Diagnosis>) -> Vec<Vec<Suggestion>> {
    let all = diagnosis.into_iter().flat_map(|first| std::iter::once(first).chain(&first.also));
    all.map(|each| each.help.suggestions().cloned().collect()).collect()
}
