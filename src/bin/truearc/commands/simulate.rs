//! `truearc simulate`

use std::path::PathBuf;

use clap::Args;
use truearc::{Law, Rule};

use crate::arguments::{Stepping, note_caveats, number, refuse_too_many_rows};
use crate::failure::Outcome;
use crate::files;
use truearc::render::rows::Rows;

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
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self) -> Outcome {
        let scenario = files::read_scenario(&self.scenario)?;
        let hz = self.hz.or(self.rule.fixed_hz()).unwrap_or(scenario.hz());
        refuse_too_many_rows(&scenario, hz)?;
        let simulation = self.stepping.of(self.rule).hz(hz);
        let mut steps = self
            .damping
            .map_or(simulation, |damping| simulation.damping(damping))
            .run(&scenario)?;
        note_caveats(self.rule);
        if self.rule.fixed_hz().is_some() && (scenario.law() == Law::None || hz != scenario.hz()) {
            files::note(format!("`{}` runs at {hz} Hz, with its own drag", self.rule));
        }
        if !(scenario.walls().is_empty() && scenario.obstacles().is_empty()) {
            files::note(self.stepping.contact_caveat());
        }
        // The rows before an overflow are still printed whole.
        let mut rows = Rows::start(files::stdout(), &scenario, self.json)?;
        let written = steps.try_for_each(|state| -> Outcome { Ok(rows.write(&state?)?) });
        steps.clamp_note().into_iter().for_each(files::note);
        rows.finish()?;
        written
    }
}
