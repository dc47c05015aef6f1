//! Logs of one game at several frame rates, with no scenario.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_infer::{DiffOptions, Difference, Language};
use truearc_log::{Log, LogOptions};
use truearc_measure::findings::Diagnosis;
use truearc_message::error::Result;
use truearc_message::setting::Setting;

use super::caller::Caller;
use super::check::suggested_by;
use super::reading::{Reading, load};
use super::response::{Passages, Response};
use super::session::Session;
use super::source::Source;
use super::values::{
    list, number, require, require_at_most_one, require_not_negative, require_positive,
    require_within,
};
use crate::render::plot::log_charts;

/// Compare logs of one game at several frame rates, and say why they differ
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DiffRequest {
    /// Logs with the same start and the same buttons; - for standard input
    #[arg(required = true, num_args = 2.., value_name = "LOG")]
    pub logs: Vec<Source>,
    /// The largest distance allowed, even for a loop with no bug [default: as for check]
    #[arg(long, value_name = "X", value_parser = number)]
    pub tolerance: Option<f64>,
    /// Each log's frame rate, for logs that count frames or have no time
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = number)]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub rates: Vec<f64>,
    /// The frame rate whose feel a fix keeps [default: 60]
    #[arg(long, value_name = "N", value_parser = number)]
    pub tuned_hz: Option<f64>,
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

/// Compares logs of one game. Logs that differ get a response, and no error.
///
/// # Errors
///
/// If a log or an option is bad, or two logs share no time or no axis.
pub fn diff(request: &DiffRequest, caller: &dyn Caller) -> Result<Response<Difference>> {
    Session::run(caller, |session| request.answer(session))
}

impl DiffRequest {
    fn answer(&self, session: &Session) -> Result<Response<Difference>> {
        require_not_negative("tolerance", self.tolerance)?;
        require_within("tuned_hz", self.tuned_hz, 1.0..=1e6, "a rate from 1 to 1e6")?;
        let logs = self.load(session)?;
        let names: Vec<String> = self.logs.iter().map(Source::name).collect();
        let options =
            self.tolerance.into_iter().fold(DiffOptions::default(), DiffOptions::tolerance);
        let options = self.tuned_hz.into_iter().fold(options, DiffOptions::tuned_hz);
        let mut difference = truearc_infer::diff_with(&logs, &options)?;
        if let Some((language, diagnosis)) = self.language.zip(difference.diagnosis.as_mut()) {
            let shared = [0, 1, 2].map(|axis| logs.iter().all(|it| it.position.present[axis]));
            language.rewrite(diagnosis, shared);
        }
        difference.spell(session.caller.spelling());
        difference.warnings.iter().for_each(|note| session.note(note.clone()));
        let passages = Passages {
            answer: Some(difference.account(&names)),
            evidence: difference.diagnosis.as_ref().map(Diagnosis::evidence),
            no_cause: difference.no_cause(),
            ..Passages::default()
        };
        let charts =
            if self.charts { log_charts(&names, &logs, difference.down)? } else { Vec::new() };
        let (text, verdict) = (difference.text(&names), difference.verdict);
        let suggestions = suggested_by(difference.diagnosis.as_ref());
        Ok(Response { passages, charts, suggestions, ..Response::new(difference, text) }
            .judged(verdict))
    }

    fn load(&self, session: &Session) -> Result<Vec<Log>> {
        let (count, options) = (self.logs.len(), self.reading.options()?);
        let piped = self.logs.iter().filter(|log| log.is_standard_input()).count();
        require(piped < 2, "only one log can be standard input")?;
        require_positive("rates", self.rates.iter().copied())?;
        require_at_most_one(&[
            ("rates", !self.rates.is_empty()),
            ("hz", self.reading.hz.is_some()),
        ])?;
        require(
            [0, count].contains(&self.rates.len()),
            &format!("{{rates}} needs one number for each of the {count} logs"),
        )?;
        // One rate for all would hide what is being looked for.
        let each = vec!["N"; count].join(",");
        let read = |(at, source): (usize, &Source)| {
            let options =
                self.rates.get(at).copied().into_iter().fold(options.clone(), LogOptions::hz);
            load(session, source, &options, None).map_err(|error| {
                error.reworded(|it| it.suggest_instead((Setting::Hz, "N"), (Setting::Rates, &each)))
            })
        };
        self.logs.iter().enumerate().map(read).collect()
    }
}
