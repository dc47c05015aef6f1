//! `truearc aim`

use std::path::PathBuf;

use crate::render::text::{exact, significant, vector};
use crate::{ErrorKind, Reach, Rule, Scenario, Shot, Simulation};
use clap::{ArgGroup, Args};
use serde_json::json;

use crate::cli::arguments::{magnitude, note_caveats, number};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::Host;

/// The launch velocity that reaches a target, or the constants of a jump
#[derive(Args)]
#[command(
    group(ArgGroup::new("goal").required(true).args(["target", "height"])),
    group(ArgGroup::new("given").args(["speed", "time", "angle", "apex"])),
    after_help = "Examples:\n  truearc aim throw.toml --target 20,5 --speed 25\n  \
        truearc aim throw.toml --target -20,5 --time 1.5 --rule godot\n  \
        truearc aim throw.toml --target 20,5 --target-velocity -2,0 --apex 12\n  \
        truearc aim throw.toml --height 2\n  \
        truearc aim --height 2 --time 0.4 --rule semi-implicit --hz 60"
)]
pub struct Aim {
    /// A scenario file, for the start, the forces and what is in the way. A jump without one is in a vacuum
    #[arg(required_unless_present = "height")]
    scenario: Option<PathBuf>,
    /// The point to reach
    #[arg(long, value_name = "V", value_parser = number, value_delimiter = ',', allow_hyphen_values = true)]
    target: Vec<f64>,
    /// The target's velocity, from where it is at the launch
    #[arg(long, value_name = "V", value_parser = number, allow_hyphen_values = true, value_delimiter = ',', conflicts_with = "height")]
    target_velocity: Vec<f64>,
    /// The launch speed; both arcs are given [default: the speed of the scenario's velocity]
    #[arg(long, value_name = "S", value_parser = number, allow_hyphen_values = true, conflicts_with = "height")]
    speed: Option<f64>,
    /// The time to reach the target, or a jump's apex
    #[arg(long, value_name = "T", value_parser = number, allow_hyphen_values = true)]
    time: Option<f64>,
    /// The launch angle above the horizontal; the speed is found
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true, conflicts_with = "height")]
    angle: Option<f64>,
    /// The height above the start at which a lob peaks
    #[arg(long, value_name = "H", value_parser = number, allow_hyphen_values = true, conflicts_with = "height")]
    apex: Option<f64>,
    /// In place of a target: the height of a jump. With --time, its launch speed and gravity are
    /// found; without, its speed under the scenario's gravity and controls
    #[arg(long, value_name = "H", value_parser = number, allow_hyphen_values = true)]
    height: Option<f64>,
    /// Aim under this rule's own steps, not the exact motion
    #[arg(long, value_name = "ID")]
    rule: Option<Rule>,
    /// The rule's frames per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true, requires = "rule")]
    hz: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Aim {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let scenario = match &self.scenario {
            Some(path) => host.read_scenario(path)?,
            None if self.time.is_none() => {
                return Err(Failure::bad_input(
                    "--height needs --time, or a scenario to give the gravity",
                ));
            }
            None => Scenario::builder().gravity([-1.0]).duration(1.0).build()?,
        };
        let mut aim = crate::Aim::new(&scenario);
        if let Some(rule) = self.rule {
            note_caveats(host, rule);
            aim = aim.simulation(
                self.hz.map_or(Simulation::new(rule), |hz| Simulation::new(rule).hz(hz)),
            );
        }
        if let Some(height) = self.height {
            return self.jump(host, aim, height);
        }
        if !self.target_velocity.is_empty() {
            aim = aim.target_velocity(&self.target_velocity);
        }
        let own_speed = Some(magnitude(scenario.start().velocity())).filter(|&speed| speed > 0.0);
        let reach = match (self.time, self.angle, self.apex, self.speed.or(own_speed)) {
            (Some(time), ..) => aim.in_time(&self.target, time),
            (_, Some(degrees), ..) => aim.at_angle(&self.target, degrees),
            (_, _, Some(height), _) => aim.with_apex(&self.target, height),
            (.., Some(speed)) => aim.at_speed(&self.target, speed),
            _ => {
                return Err(Failure::bad_input(
                    "give --speed, --time, --angle or --apex: the scenario's own velocity is zero",
                ));
            }
        };
        if reach.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoSolution) {
            host.answer(self.json, &json!({ "solutions": [] }), String::new)?;
        }
        self.report(host, &reach?)
    }

    fn jump(&self, host: &dyn Host, aim: crate::Aim<'_>, height: f64) -> Outcome {
        let jump = match self.time {
            Some(time) => aim.jump(height, time)?,
            None => aim.jump_speed(height)?,
        };
        if jump.height != height {
            host.note(format!(
                "a frame reads its conditions once, so no speed gives just that height; this one gives {}",
                significant(jump.height, 6)
            ));
        }

        let [speed, gravity, time] = [jump.speed, jump.gravity, jump.time].map(exact);
        host.answer(self.json, &jump, || {
            format!("launch speed {speed}\ngravity {gravity}\napex after {time} s")
        })
    }

    fn report(&self, host: &dyn Host, reach: &Reach) -> Outcome {
        let line = |shot: &Shot| {
            let (velocity, time) = (vector(shot.velocity(), 17), significant(shot.time, 12));
            format!("velocity = {velocity}  # arrives after {time} s")
        };
        let reason = match reach {
            Reach::Hit(shots) => {
                let text = || shots.iter().map(line).collect::<Vec<_>>().join("\n");
                return host.answer(self.json, reach, text);
            }
            Reach::Miss(shot) => format!(
                "the nearest miss is by {}, launched at {}, after {} s",
                significant(shot.miss, 6),
                vector(shot.velocity(), 6),
                significant(shot.time, 6)
            ),
            _ => "every shot that would hit it meets a wall or an obstacle first".to_owned(),
        };
        host.answer(self.json, reach, String::new)?;
        Err(Failure::negative(format!("the target is out of reach: {reason}")))
    }
}
