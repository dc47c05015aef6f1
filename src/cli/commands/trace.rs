//! `truearc trace`

use std::path::PathBuf;

use clap::Args;

use crate::Scenario;

use crate::cli::arguments::{number, refuse_too_many_rows, svg_path};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::{self, Host};
use crate::render::plot::Backdrop;
use crate::render::rows::Rows;

/// Rows between updates of the progress bar.
const PROGRESS_ROWS: u64 = 1 << 18;

/// The exact position and velocity at each sample time, as CSV
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc trace throw.toml --hz 10\n  truearc trace throw.toml --at 0.5,1.25\n  truearc trace throw.toml --plot throw.svg > throw.csv"
)]
pub struct Trace {
    /// A scenario file
    scenario: PathBuf,
    /// Samples per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    hz: Option<f64>,
    /// Only these times, which may be past the duration
    #[arg(long, value_name = "T,T", value_parser = number, value_delimiter = ',', allow_hyphen_values = true, conflicts_with = "hz")]
    at: Vec<f64>,
    /// Significant digits, up to 1,000; inputs and times are still f64
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
    /// Also draw the path, its walls and its events
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Trace {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let given = host.read_scenario(&self.scenario)?;
        let scenario = self.sampled(&given)?;
        if let Some(path) = &self.plot {
            let end = scenario.duration().max(given.duration());
            let title = format!("{}: the exact path", host::title(&self.scenario));
            host.plot(path, vec![Backdrop::new(&scenario, end)?.paths(title, &[])?])?;
        }
        match self.digits {
            Some(digits) => self.print_digits(host, &scenario, digits),
            None => self.print(host, &scenario),
        }
    }

    /// The scenario with the duration and rate that the flags ask for.
    fn sampled(&self, given: &Scenario) -> Outcome<Scenario> {
        if let Some(time) = self.at.iter().find(|time| !(0.0..=1e100).contains(*time)) {
            return Err(Failure::bad_input(format!(
                "--at: a time must be from 0 to 1e100, not {time:?}"
            )));
        }
        if let Some(end) = self.at.iter().copied().reduce(f64::max) {
            return Ok(given.ending_at(end)?);
        }
        let scenario = given.to_builder().hz(self.hz.unwrap_or(given.hz())).build()?;
        refuse_too_many_rows(&scenario, scenario.hz())?;
        Ok(scenario)
    }

    fn print(&self, host: &dyn Host, scenario: &Scenario) -> Outcome {
        let trajectory = scenario.trajectory()?;
        let states = self.at.iter().map(|&time| trajectory.state_at(time));
        let states: Vec<_> = states.collect::<Result<_, _>>()?;
        let mut rows = Rows::start(host.stdout(), scenario, self.json)?;
        for state in &states {
            rows.write(state)?;
        }
        if self.at.is_empty() {
            let progress = host.row_progress(scenario.sample_count());
            for (count, state) in (1..).zip(trajectory.try_samples()) {
                rows.write(&state?)?;
                if count % PROGRESS_ROWS == 0 {
                    progress(count);
                }
            }
        }
        Ok(rows.finish().map(drop)?)
    }

    fn print_digits(&self, host: &dyn Host, scenario: &Scenario, digits: usize) -> Outcome {
        let mut precise = crate::Digits::new(scenario, digits)?;
        // The first state solves the motion, so a refusal comes before any output.
        precise.state_at(0.0)?;
        host.note("the inputs and times are the f64 nearest to what was typed, taken as exact");
        let mut rows = Rows::start(host.stdout(), scenario, self.json)?;
        let count = if self.at.is_empty() { scenario.sample_count() } else { 0 };
        let progress = host.row_progress(count + self.at.len() as u64);
        let times =
            (0..count).map(|index| index as f64 / scenario.hz()).chain(self.at.iter().copied());
        for (done, time) in (0..).zip(times) {
            progress(done);
            rows.write_digits(time + 0.0, &precise.state_at(time)?)?;
        }
        Ok(rows.finish().map(drop)?)
    }
}
