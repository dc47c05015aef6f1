//! `truearc simulate`

use std::path::PathBuf;

use crate::{Law, Rule};
use clap::Args;

use crate::cli::arguments::{Stepping, note_caveats, number, refuse_too_many_rows, svg_path};
use crate::cli::failure::Outcome;
use crate::cli::host::{self, Host};
use crate::render::plot::{MOST_POINTS, Track, track_charts};
use crate::render::rows::Rows;

/// A rule's own steps, printed as `trace` prints the exact ones
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc simulate throw.toml --rule semi-implicit --hz 30\n  truearc simulate throw.toml --rule bullet --damping 0.04\n  truearc simulate ball.toml --rule godot --collision time-of-impact"
)]
pub struct Simulate {
    /// A scenario file
    scenario: PathBuf,
    /// The integrator or engine; `truearc rules` lists them
    #[arg(long, value_name = "ID")]
    rule: Rule,
    /// Frames per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    hz: Option<f64>,
    /// The rule's own damping number, in place of the scenario's [drag]
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true)]
    damping: Option<f64>,
    #[command(flatten)]
    stepping: Stepping,
    /// Also draw the rule's path over the exact one, and its error
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let scenario = host.read_scenario(&self.scenario)?;
        let hz = self.hz.or(self.rule.fixed_hz()).unwrap_or(scenario.hz());
        refuse_too_many_rows(&scenario, hz)?;
        let simulation = self.stepping.of(self.rule).hz(hz);
        let simulation = self.damping.map_or(simulation, |damping| simulation.damping(damping));
        let mut steps = simulation.run(&scenario)?;
        if let Some(path) = &self.plot {
            let stride = (scenario.duration() * hz) as usize / MOST_POINTS + 1;
            let states: Vec<_> =
                simulation.run(&scenario)?.map_while(Result::ok).step_by(stride).collect();
            let track = Track::of(format!("{} at {hz} Hz", self.rule), &states);
            let title = format!("{}: the rule and the exact path", host::title(&self.scenario));
            host.plot(path, track_charts(&title, &scenario, scenario.duration(), track)?)?;
        }
        note_caveats(host, self.rule);
        if self.rule.fixed_hz().is_some() && (scenario.law() == Law::None || hz != scenario.hz()) {
            host.note(format!("`{}` runs at {hz} Hz, with its own drag", self.rule));
        }
        if !(scenario.walls().is_empty() && scenario.obstacles().is_empty()) {
            host.note(self.stepping.contact_caveat());
        }
        // The rows before an overflow are still printed whole.
        let mut rows = Rows::start(host.stdout(), &scenario, self.json)?;
        let written = steps.try_for_each(|state| -> Outcome { Ok(rows.write(&state?)?) });
        steps.clamp_note().into_iter().for_each(|note| host.note(note));
        rows.finish()?;
        written
    }
}
