//! `truearc suite`, and the files that it writes.

use std::fs;
use std::path::PathBuf;

use clap::Args;
use truearc_suite::Baseline;

use super::failure::Outcome;
use super::invocation::Invocation;
use super::paths::{html_path, toml_path};
use super::process::Process;
use super::terminal::{Terminal, note};
use crate::api::{self, Response, SuiteRequest, cannot};
use crate::suite::SuiteReport;

/// Run a physics engine through scenarios at ever shorter steps, and judge whether it converges
#[derive(Args)]
#[command(after_help = "\
The command reads a scenario as JSON, steps it at its `hz`, and prints a row for each step, as
`simulate` does. It exits with 77 to skip a scenario. `truearc init DIR --suite` writes the scenarios.

Examples:
  truearc suite -- truearc simulate - --rule semi-implicit
  truearc suite --report report.html --record known.toml -- node engine.mjs
  truearc suite --baseline known.toml -- node engine.mjs
  truearc suite --fuzz 200 --seed 1 -- node engine.mjs")]
pub struct Suite {
    /// Write a page with each failing path over the exact one
    #[arg(long, value_name = "F.html", value_parser = html_path)]
    report: Option<PathBuf>,
    /// Write this run's failures and skips as a baseline. A file that it replaces is kept as F.toml.bak
    #[arg(long = "record", value_name = "F.toml", value_parser = toml_path, conflicts_with = "baseline")]
    record_to: Option<PathBuf>,
    /// The folder for the fuzzer's shrunk scenarios
    #[arg(long, value_name = "DIR", default_value = ".")]
    failures: PathBuf,
    #[command(flatten)]
    request: SuiteRequest,
    #[command(flatten)]
    invocation: Invocation,
}

impl Suite {
    pub fn judge(&self, terminal: &Terminal) -> Outcome<Response<SuiteReport>> {
        let (document, record) = (self.report.is_some(), self.record_to.is_some());
        let request = SuiteRequest { document, record, ..self.request.clone() };
        Ok(api::suite(&request, terminal, &mut Process::new(&self.invocation)?)?)
    }

    pub fn write(&self, terminal: &Terminal, response: &Response<SuiteReport>) -> Outcome {
        if let Some((path, page)) = self.report.as_ref().zip(response.document.as_ref()) {
            terminal.replace(path, page)?;
        }
        // Scenarios that did not run keep their lines. A file that is no baseline is only backed up.
        let baseline = |path: &PathBuf| {
            let old =
                fs::read(path).ok().and_then(|it| Baseline::from_toml(&api::decode(&it)).ok());
            (path.clone(), old.unwrap_or_default().updated(&response.result).to_toml())
        };
        let mut files: Vec<(PathBuf, String)> = self.record_to.iter().map(baseline).collect();
        for shrunk in &response.result.shrunk {
            fs::create_dir_all(&self.failures)
                .map_err(|it| cannot("create", &self.failures, it))?;
            let path = self.failures.join(format!("{}.toml", shrunk.report.name));
            files.push((path, shrunk.toml.clone()));
        }
        for (path, text) in files {
            terminal.replace_keeping_old(&path, &text)?;
            note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}
