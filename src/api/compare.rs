//! Rules over frame rates, against the exact motion.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_measure::{Comparison, Survey, SurveyResults};
use truearc_message::error::Result;
use truearc_model::rule::Rule;

use super::caller::{Caller, map};
use super::response::Response;
use super::session::Session;
use super::source::Source;
use super::stepping::Stepping;
use super::values::{list, number, require};
use crate::render::survey;

const MOST_RATES: usize = 32;

/// Sweep rules over frame rates, and measure each against the exact motion
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CompareRequest {
    /// A scenario file
    pub scenario: Source,
    /// The rules [default: all that can express the scenario]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<Rule>"))]
    pub rule: Vec<Rule>,
    /// The frame rates [default: 30,60,120,240]
    #[arg(long, value_name = "N,N", value_parser = number, value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub hz: Vec<f64>,
    /// The distance from the exact path within which a rule passes [default: as for check]
    #[arg(long, value_name = "X", value_parser = number)]
    pub tolerance: Option<f64>,
    /// The seed of the jittered frames [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How the rule is run
    #[command(flatten)]
    #[serde(flatten)]
    pub stepping: Stepping,
    /// Whether to give a self-contained page with plots, in `document`
    #[arg(skip)]
    pub document: bool,
}

/// Measures rules against the exact motion. The `remarks` of the response's passages are its caveats.
///
/// # Errors
///
/// If the scenario or an option is bad, or a rule that was named cannot express the scenario.
pub fn compare(request: &CompareRequest, caller: &dyn Caller) -> Result<Response<SurveyResults>> {
    Session::run(caller, |session| request.answer(session))
}

impl CompareRequest {
    fn answer(&self, session: &Session) -> Result<Response<SurveyResults>> {
        let survey = self.survey(session)?;
        let mut response = Response::new(survey.results(), survey::text(&survey));
        response.passages.answer = Some(survey::answer(&survey).join("\n"));
        response.passages.remarks = survey::caveats(&survey);
        if self.document {
            response.document = Some(survey::html(&survey, &self.scenario.title())?);
        }
        Ok(response)
    }

    fn survey(&self, session: &Session) -> Result<Survey> {
        require(
            self.hz.len() <= MOST_RATES,
            &format!("{{hz}} is past the limit of {MOST_RATES} rates"),
        )?;
        let tolerance = self.tolerance.unwrap_or(1.0);
        require(tolerance > 0.0, &format!("{{tolerance}} must be more than 0, not {tolerance}"))?;
        let mut comparison = Comparison::new(&session.scenario(&self.scenario)?)?;
        if !self.hz.is_empty() {
            comparison = comparison.hz(self.hz.iter().copied());
        }
        comparison = self.seed.into_iter().fold(comparison, Comparison::seed);
        comparison = self.tolerance.into_iter().fold(comparison, Comparison::tolerance);
        let mut rules = self.rule.clone();
        if rules.is_empty() {
            // A rule with a fixed rate has a fixed drag too, and is compared only on request.
            rules.extend(Rule::all().filter(|rule| rule.fixed_hz().is_none()));
        }
        let simulations: Vec<_> = rules.into_iter().map(|rule| self.stepping.of(rule)).collect();
        let (brief, count) = (comparison.clone().brief(), simulations.len());
        let results = map(session.caller, &simulations, |&simulation| {
            let leads =
                count <= survey::MOST_VERDICTS || simulation.rule().id() == survey::USUAL_RULE;
            (simulation, if leads { &comparison } else { &brief }.sweep(simulation))
        });
        let survey = comparison.gather(results)?;
        match survey.skipped.first().filter(|_| !self.rule.is_empty()) {
            Some((_, refusal)) => Err(refusal.clone()),
            None => Ok(survey),
        }
    }
}
