//! `truearc check`: a log against the exact motion, and the likely cause if it fails.

use std::path::{Path, PathBuf};

use crate::render::plot::check_charts;
use crate::{Golden, Rule, Simulation, study};
use clap::Args;

use crate::cli::arguments::{note_caveats, svg_path};
use crate::cli::failure::{Failure, Outcome, outcome_of};
use crate::cli::host::{self, Host};
use crate::cli::logs::{self, Reading, not_negative};

/// Measure a log against a scenario's exact motion, and explain a failure
#[derive(Args)]
#[command(after_help = "Examples:
  truearc check throw.toml game.log
  truearc check throw.toml game.log --tolerance 0.05 --plot error.svg
  truearc check throw.toml game.log --rule semi-implicit --tolerance 1e-4 --strict
  cat game.log | truearc check throw.toml - --json")]
pub struct Check {
    /// The scenario file, or a golden JSON file
    scenario: PathBuf,
    /// A table, console dump or JSON Lines file; - for standard input
    log: PathBuf,
    /// The largest distance allowed [default: 1% of the path's size, and less in a direction or a second in which it moves little]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// The largest velocity error allowed [default: it must be the exact velocity, or the slope of the log's positions]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    velocity_tolerance: Option<f64>,
    /// The largest spin error allowed, in radians a second [default: 5% of the fastest spin]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    spin_tolerance: Option<f64>,
    /// The largest error allowed in each apex's height; without --tolerance, bounces may then drift out of phase
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    apex_tolerance: Option<f64>,
    /// The same for each bounce's time, in seconds
    #[arg(long, value_name = "T", value_parser = not_negative, allow_hyphen_values = true)]
    impact_time_tolerance: Option<f64>,
    /// Measure against this rule's own steps, in place of the exact motion
    #[arg(long, value_name = "ID")]
    rule: Option<Rule>,
    /// Guess no axis, unit or start from the scenario
    #[arg(long)]
    strict: bool,
    /// Draw the log, the exact path and the error
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

/// The file as a golden one, if its name ends in `.json`.
fn read_golden(host: &dyn Host, path: &Path) -> Outcome<Option<Golden>> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok(None);
    }
    let text = host.read(path, crate::log::MAX_BYTES)?;
    Golden::from_json(&text).map(Some).map_err(|error| Failure::from(error).about(host::name(path)))
}

impl Check {
    pub fn run(self, host: &dyn Host) -> Outcome {
        if self.scenario == Path::new("-") && self.log == Path::new("-") {
            return Err(Failure::bad_input(
                "the scenario and the log cannot both be standard input",
            ));
        }
        let golden = read_golden(host, &self.scenario)?;
        let scenario = &match &golden {
            Some(golden) => golden.scenario().clone(),
            None => host.read_scenario(&self.scenario)?,
        };
        let mut check = golden.as_ref().map_or(crate::Check::new(scenario), crate::Check::golden);
        let log = logs::load(
            host,
            &self.log,
            &self.reading.options().strict(self.strict),
            Some(scenario),
        )?;
        check = self.tolerance.map_or(check, |distance| check.tolerance(distance));
        check = self.velocity_tolerance.map_or(check, |speed| check.velocity_tolerance(speed));
        check = self.spin_tolerance.map_or(check, |spin| check.spin_tolerance(spin));
        check = self.apex_tolerance.map_or(check, |distance| check.apex_tolerance(distance));
        check = self.impact_time_tolerance.map_or(check, |time| check.impact_time_tolerance(time));
        check = self.rule.map_or(check, |rule| check.simulation(Simulation::new(rule)));
        self.rule.into_iter().for_each(|rule| note_caveats(host, rule));

        let mut checked = study::check(check, &log)?;
        checked.spell_with(logs::flag);
        logs::warn(host, &self.log, &checked.warnings[log.warnings().len()..]);
        if let Some(path) = &self.plot {
            host.plot(path, check_charts(&host::title(&self.log), scenario, &log)?)?;
        }
        host.answer(self.json, &checked, || checked.to_string())?;
        outcome_of(checked.report.verdict)
    }
}
