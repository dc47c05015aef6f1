//! A game that is played at frame times of truearc's choosing.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_infer::Language;
use truearc_message::error::{Error, Result};
use truearc_probe::{Game, Play, Probe, Probed, Recording};

use super::caller::Caller;
use super::program::{Function, Output, Program, Run};
use super::response::{Passages, Response};
use super::session::Session;
use super::values::{list, number};
use crate::render::plot::rate_charts;

/// Play a game's own code at several frame rates, and say what depends on them
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProbeRequest {
    /// A key, and the seconds at which it goes down and up, as in right@0.25-1.5; jump@0.5 is a tap
    #[arg(long = "key", value_name = "NAME@FROM-TO", value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<String>"))]
    pub keys: Vec<String>,
    /// How many seconds to play [default: until 1.5 s after the last key, and at least 3]
    #[arg(long, value_name = "T", value_parser = number)]
    pub duration: Option<f64>,
    /// The frame rates that matter, with all between them [default: 30,240]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = number)]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub rates: Vec<f64>,
    /// The frame rate whose feel a fix keeps [default: 60]
    #[arg(long, value_name = "N", value_parser = number)]
    pub tuned_hz: Option<f64>,
    /// The largest distance allowed between the rates, even for a loop with no bug
    #[arg(long, value_name = "X", value_parser = number)]
    pub tolerance: Option<f64>,
    /// Print the fix as gdscript, csharp, javascript, python, lua or rust
    #[arg(long, value_name = "NAME")]
    pub language: Option<Language>,
    /// Whether to give charts
    #[arg(skip)]
    pub charts: bool,
}

/// Probes a program that reads a line for each frame, and prints its state after each. A game that
/// fails gets a response, and no error.
///
/// # Errors
///
/// If an option is bad, or the program fails or prints too little at a rate that matters.
pub fn probe(
    request: &ProbeRequest,
    caller: &dyn Caller,
    program: &mut dyn Program,
) -> Result<Response<Probed>> {
    Session::run(caller, |_| {
        let mut probed = request.settings().play(&mut Printing(program))?;
        if let Some((language, diagnosis)) = request.language.zip(probed.diagnosis.as_mut()) {
            language.rewrite_scalars(diagnosis);
        }
        let passages = Passages {
            answer: Some(probed.reason.clone()),
            remarks: probed.notes.clone(),
            ..Passages::default()
        };
        let charts = if request.charts { rate_charts(&probed) } else { Vec::new() };
        let (text, verdict) = (probed.to_string(), probed.verdict);
        Ok(Response { passages, charts, ..Response::new(probed, text) }.judged(verdict))
    })
}

/// [`probe`] for a function from a run to its text, with errors of its own.
///
/// # Errors
///
/// The function's first error, after which it is not called again; or as [`probe`].
pub fn probe_function<E: From<Error>>(
    request: &ProbeRequest,
    caller: &dyn Caller,
    mut function: impl FnMut(&Run) -> Result<String, E>,
) -> Result<Response<Probed>, E> {
    Function::serve(|run: &Run| function(run).map(Some), |program| probe(request, caller, program))
}

impl ProbeRequest {
    fn settings(&self) -> Probe {
        let probe = self.duration.into_iter().fold(Probe::new(&self.keys), Probe::duration);
        let probe = self.tuned_hz.into_iter().fold(probe, Probe::tuned_hz);
        let probe = self.tolerance.into_iter().fold(probe, Probe::tolerance);
        if self.rates.is_empty() { probe } else { probe.rates(self.rates.iter().copied()) }
    }
}

struct Printing<'a>(&'a mut dyn Program);

impl Game for Printing<'_> {
    fn play(&mut self, plays: &[Play]) -> Vec<Result<Recording>> {
        let run = |play: &Play| Run {
            hz: play.hz,
            input: play.input(),
            description: play.description.clone(),
            may_skip: false,
        };
        let runs: Vec<Run> = plays.iter().map(run).collect();
        let outputs = self.0.run(&runs).into_iter().zip(plays.iter().zip(&runs));
        let read = |(output, (play, run)): (Result<Output>, (&Play, &Run))| {
            let output = output?;
            let columns = truearc_log::every_number(&output.text, play.frames.len());
            Ok(Recording {
                columns: columns.map_err(|it: Error| run.failure(it.message(), &output.errors))?,
            })
        };
        outputs.map(read).collect()
    }

    fn owns_clock(&self) -> bool {
        self.0.owns_clock()
    }
}
