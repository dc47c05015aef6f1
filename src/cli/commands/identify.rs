//! `truearc identify`: a log's phases, and which rules could have made it.

use std::path::PathBuf;

use crate::study::{self, IdentifyOptions};
use clap::Args;

use crate::cli::arguments::{number, svg_path, toml_path};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::{self, Host};
use crate::cli::logs::{self, Reading, positive};
use crate::render::plot::log_charts;

/// List a log's phases, and find the rules and constants that could have made it
#[derive(Args)]
#[command(after_help = "Examples:
  truearc identify game.log
  truearc identify game.log --hz 60 --gravity 0,-9.81
  truearc identify game.log --noise 0.002
  truearc identify game.log --write-scenario fitted.toml")]
pub struct Identify {
    /// A table, console dump or JSON Lines file; - for standard input
    log: PathBuf,
    /// The game's gravity, if you know it, such as 0,-9.81
    #[arg(long, value_name = "V", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    gravity: Vec<f64>,
    /// The standard deviation of a measured position [default: estimated, if no rule fits without it]
    #[arg(long, value_name = "X", value_parser = positive, allow_hyphen_values = true)]
    noise: Option<f64>,
    /// Write the best fit as a scenario. A file that it replaces is kept as F.toml.bak, or F.toml.2.bak and so on
    #[arg(long, value_name = "F.toml", value_parser = toml_path)]
    write_scenario: Option<PathBuf>,
    /// Draw each axis that moves against time
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Identify {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let log = logs::load(host, &self.log, &self.reading.options(), None)?;
        if let Some(path) = &self.plot {
            host.plot(path, log_charts(&[host::name(&self.log)], std::slice::from_ref(&log))?)?;
        }
        let mut options = IdentifyOptions::default();
        if !self.gravity.is_empty() {
            options = options.gravity(&self.gravity[..]);
        }
        let mut found =
            study::identify(&log, &self.noise.into_iter().fold(options, IdentifyOptions::noise))?;
        found.spell_with(logs::flag);
        logs::warn(host, &self.log, &found.warnings[log.warnings().len()..]);
        host.answer(self.json, &found, || found.findings())?;
        let Some(best) = found.candidates.first() else {
            return Err(Failure::negative(found.no_fit()));
        };
        let Some(path) = &self.write_scenario else { return Ok(()) };

        let scenario = found
            .scenario()
            .map_err(|error| Failure::bad_input(format!("the fit makes no scenario: {error}")))?;
        let heading = format!(
            "# One free flight, fitted under `{}`. Its time 0 is the log's t = {}.\n",
            best.rule, found.start_time
        );
        host.replace_keeping_old(
            path,
            &(heading + &scenario.map(|it| it.to_toml()).unwrap_or_default()),
        )?;
        let [first, last] = found.lines_fitted[0];
        let rows = &log.rows[log.rows.partition_point(|row| row.line < first)..];
        let start = rows[0].time - found.start_time;
        let is_whole = rows.len() == log.rows.len() && rows[rows.len() - 1].line == last;
        let part = format!(
            ", which is one flight of the log; check that flight with --lines {first}-{last} --start {start}"
        );
        host.note(format_args!("wrote {}{}", path.display(), if is_whole { "" } else { &part }));
        Ok(())
    }
}
