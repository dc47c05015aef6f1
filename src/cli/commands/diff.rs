//! `truearc diff`: logs of one game at several frame rates, with no scenario.

use std::path::{Path, PathBuf};

use crate::render::plot::log_charts;
use crate::study;
use clap::Args;

use crate::cli::arguments::svg_path;
use crate::cli::failure::{Failure, Outcome, outcome_of};
use crate::cli::host::{self, Host};
use crate::cli::logs::{self, Reading, not_negative};

/// Compare logs of one game at several frame rates, and say why they differ
#[derive(Args)]
#[command(after_help = "Examples:
  truearc diff 60.csv 144.csv
  truearc diff 30.log 60.log 144.log --tolerance 2 --plot rates.svg
  truearc diff slow.log fast.log --rates 60,144")]
pub struct Diff {
    /// Logs with the same start and the same buttons; - for standard input
    #[arg(required = true, num_args = 2.., value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The largest distance allowed, even for a loop with no bug [default: as for check]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// Each log's frame rate, for logs that count frames or have no time
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = logs::positive, conflicts_with = "hz")]
    rates: Vec<f64>,
    /// Draw the logs, and the distance between them
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Diff {
    pub fn run(self, host: &dyn Host) -> Outcome {
        if self.logs.iter().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Failure::bad_input("only one log can be standard input"));
        } else if ![0, self.logs.len()].contains(&self.rates.len()) {
            return Err(Failure::bad_input(format!(
                "--rates needs one number for each of the {} logs",
                self.logs.len()
            )));
        }
        let load = |(at, path): (usize, &PathBuf)| {
            let options = self
                .rates
                .get(at)
                .into_iter()
                .fold(self.reading.options(), |options, &hz| options.hz(hz));
            // One rate for all would hide what is being looked for.
            let each = format!("--rates {}", vec!["N"; self.logs.len()].join(","));
            logs::load(host, path, &options, None)
                .map_err(|it| Failure { message: it.message.replace("--hz N", &each), ..it })
        };
        let logs: Vec<_> = self.logs.iter().enumerate().map(load).collect::<Outcome<_>>()?;
        let names: Vec<String> = self.logs.iter().map(|path| host::name(path)).collect();
        let mut difference = study::diff(&logs, self.tolerance)?;
        difference.spell_with(logs::flag);
        difference.warnings.iter().for_each(|note| host.note(note));
        if let Some(path) = &self.plot {
            host.plot(path, log_charts(&names, &logs)?)?;
        }
        host.answer(self.json, &difference, || difference.text(&names))?;
        outcome_of(difference.verdict)
    }
}
