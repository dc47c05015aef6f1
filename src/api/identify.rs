//! A log's phases, and which rules could have made it.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_infer::{Identification, IdentifyOptions, ShotFit};
use truearc_log::{Log, MAX_BYTES};
use truearc_message::error::{Error, Result};
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::caller::Caller;
use super::reading::{Reading, load};
use super::response::Response;
use super::session::Session;
use super::shots;
use super::source::Source;
use super::values::{list, number, require_at_most_one, require_positive};
use crate::render::plot::log_charts;

/// List a log's phases, and find the rules and constants that could have made it; or fit test shots
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct IdentifyRequest {
    /// A table, console dump or JSON Lines file, or a table of test shots; - for standard input
    pub log: Source,
    /// The game's gravity, if you know it, such as 0,-9.81
    #[arg(long, value_name = "V", value_delimiter = ',', value_parser = number)]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub gravity: Vec<f64>,
    /// A scenario to take that gravity from
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<Source>,
    /// The standard deviation of a measured position [default: estimated, if no rule fits without it]
    #[arg(long, value_name = "X", value_parser = number)]
    pub noise: Option<f64>,
    /// How the log is read
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    /// Whether to give charts
    #[arg(skip)]
    pub charts: bool,
    /// Whether to give the best fit as a scenario file, in `document`
    #[arg(skip)]
    pub document: bool,
}

/// What was found, by the kind of file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Identified {
    /// In a log.
    Log(Box<Identification>),
    /// In a table of test shots.
    Shots(Box<ShotFit>),
}

/// Lists a log's phases, and fits every rule to it; or fits a launch speed and a drag to a table of
/// test shots. If nothing fits, the response has a `shortfall`.
///
/// # Errors
///
/// If the log or an option is bad, or the log is too short to fit.
pub fn identify(request: &IdentifyRequest, caller: &dyn Caller) -> Result<Response<Identified>> {
    Session::run(caller, |session| request.answer(session))
}

impl IdentifyRequest {
    fn answer(&self, session: &Session) -> Result<Response<Identified>> {
        require_positive("noise", self.noise)?;
        require_at_most_one(&[
            ("gravity", !self.gravity.is_empty()),
            ("scenario", self.scenario.is_some()),
        ])?;
        let scenario =
            self.scenario.as_ref().map(|it| session.lone_body(it, "`identify`")).transpose()?;
        let gravity = scenario.as_ref().map_or(&self.gravity[..], |it| it.gravity());
        // Standard input can be read only once.
        let text = self.log.read(session.caller, MAX_BYTES)?;
        if let Some(table) = shots::read(session, &self.log, &text, &self.reading)? {
            if self.charts {
                session.say("a table of test shots has no plot");
            }
            let response = shots::identify(&table, gravity, self.noise, self.document)?;
            return Ok(response.map(|found| Identified::Shots(found.into())));
        }
        let log =
            load(session, &Source::text(self.log.name(), text), &self.reading.options()?, None)?;
        let mut options =
            self.noise.into_iter().fold(IdentifyOptions::default(), IdentifyOptions::noise);
        if !gravity.is_empty() {
            options = options.gravity(gravity);
        }
        let mut found = truearc_infer::identify(&log, &options)?;
        found.spell(session.caller.spelling());
        session.warn(&self.log, &found.warnings[log.warnings().len()..]);

        let mut response = Response::new((), found.findings());
        response.passages.remarks = found.measurements();
        response.suggestions =
            found.help.iter().map(|it| it.suggestions().cloned().collect()).collect();
        if self.charts {
            response.charts =
                log_charts(&[self.log.name()], std::slice::from_ref(&log), found.down)?;
        }
        if found.candidates.is_empty() {
            response = response.falling_short(Error::no_solution(found.no_fit()));
        } else if !found.is_success() {
            let text = format!(
                "{} That is too little to be the log's law; choose a flight with",
                found.share_line()
            );
            response = response
                .falling_short(Error::no_solution(text).suggest(Setting::Lines, "FIRST-LAST"));
        } else if self.document {
            response.document = Some(scenario_file(&found)?);
            response.passages.document = part_fitted(&found, &log).map(|mut note| {
                note.spell(session.caller.spelling());
                note.to_string()
            });
        }
        Ok(response.with(Identified::Log(found.into())))
    }
}

fn scenario_file(found: &Identification) -> Result<String> {
    let scenario = found.scenario();
    let scenario =
        scenario.map_err(|error| Error::invalid(format!("the fit makes no scenario: {error}")))?;
    Ok(format!(
        "# One free flight, fitted under `{}`. Its time 0 is the log's t = {}.\n{}",
        found.candidates[0].rule,
        found.start_time,
        scenario.map(|it| it.to_toml()).unwrap_or_default()
    ))
}

/// How to check the flight that the scenario is of, if that is not the whole log.
fn part_fitted(found: &Identification, log: &Log) -> Option<Note> {
    let [first, last] = found.lines_fitted[0];
    let rows = &log.rows[log.rows.partition_point(|row| row.line < first)..];
    let is_whole = rows.len() == log.rows.len() && rows[rows.len() - 1].line == last;
    let note = Note::new("which is one flight of the log; check that flight with")
        .suggest(Setting::Lines, format!("{first}-{last}"))
        .suggest(Setting::Start, rows[0].time - found.start_time);
    (!is_whole).then_some(note)
}
