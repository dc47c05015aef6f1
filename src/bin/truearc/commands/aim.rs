//! `truearc aim`

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use truearc::{Reach, Rule, Scenario, Shot, Simulation, Vector};

use crate::arguments::{note_caveats, number};
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::json;
use truearc::render::plot::padded;
use truearc::render::text::{exact, significant, vector};

/// The launch velocity that reaches a target, or the constants of a jump
#[derive(Args)]
#[command(
    group(ArgGroup::new("goal").required(true).args(["target", "height"])),
    after_help = "Examples:\n  truearc aim throw.toml --target 20,5 --speed 25\n  \
        truearc aim throw.toml --target -20,5 --time 1.5 --rule godot\n  \
        truearc aim --height 2 --time 0.4 --rule semi-implicit --hz 60"
)]
pub struct Aim {
    /// A scenario file, for the start, gravity, drag and wind. A jump without one is in a vacuum
    #[arg(required_unless_present = "height")]
    scenario: Option<PathBuf>,
    /// The point to reach
    #[arg(long, value_name = "V", value_parser = number, value_delimiter = ',', allow_hyphen_values = true)]
    target: Vec<f64>,
    /// The launch speed; both arcs are given [default: the speed of the scenario's velocity]
    #[arg(long, value_name = "S", value_parser = number, allow_hyphen_values = true, conflicts_with = "time")]
    speed: Option<f64>,
    /// The time to reach the target, or a jump's apex
    #[arg(long, value_name = "T", value_parser = number, allow_hyphen_values = true)]
    time: Option<f64>,
    /// In place of a target: the height of a jump, whose launch speed and gravity are wanted
    #[arg(long, value_name = "H", value_parser = number, allow_hyphen_values = true, requires = "time")]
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
    pub fn run(self) -> Outcome {
        let scenario = match &self.scenario {
            Some(path) => files::read_scenario(path)?,
            None => Scenario::builder().gravity([-1.0]).duration(1.0).build()?,
        };
        let mut aim = truearc::Aim::new(&scenario);
        if let Some(rule) = self.rule {
            note_caveats(rule);
            aim = aim.simulation(
                self.hz.map_or(Simulation::new(rule), |hz| Simulation::new(rule).hz(hz)),
            );
        }
        if let Some((height, time)) = self.height.zip(self.time) {
            let jump = aim.jump(height, time)?;
            return match self.json {
                true => json::print(
                    &json!({ "speed": jump.speed, "gravity": jump.gravity, "time": jump.time }),
                ),
                false => files::print(format_args!(
                    "launch speed {}\ngravity {}\napex after {} s",
                    exact(jump.speed),
                    exact(jump.gravity),
                    exact(jump.time)
                )),
            };
        }
        let reach = match self.target[..] {
            [x] => self.reach(aim, &scenario, [x]),
            [x, y] => self.reach(aim, &scenario, [x, y]),
            [x, y, z] => self.reach(aim, &scenario, [x, y, z]),
            _ => Err(Failure::bad_input("--target has 1, 2 or 3 components")),
        };
        self.report(reach?)
    }

    fn reach<A>(
        &self,
        aim: truearc::Aim<'_>,
        scenario: &Scenario,
        target: impl Vector<A>,
    ) -> Outcome<Reach> {
        let own_speed =
            Some(padded(scenario.start().velocity()).norm()).filter(|&speed| speed > 0.0);
        match (self.time, self.speed.or(own_speed)) {
            (Some(time), _) => Ok(aim.in_time(target, time)?),
            (None, Some(speed)) => Ok(aim.at_speed(target, speed)?),
            (None, None) => Err(Failure::bad_input(
                "give --speed or --time: the scenario's own velocity is zero",
            )),
        }
    }

    fn report(&self, reach: Reach) -> Outcome {
        let record = |shot: &Shot| json!({ "velocity": shot.velocity(), "time": shot.time, "miss": shot.miss });
        let records = |shots: &[Shot]| shots.iter().map(record).collect::<Value>();
        let (result, refusal) = match &reach {
            Reach::Hit(shots) if self.json => {
                return json::print(&json!({ "solutions": records(shots) }));
            }
            Reach::Hit(shots) => {
                let line = |shot: &Shot| {
                    format!(
                        "velocity = {}  # arrives after {} s",
                        vector(shot.velocity(), 17),
                        significant(shot.time, 12)
                    )
                };
                return files::print(shots.iter().map(line).collect::<Vec<_>>().join("\n"));
            }
            Reach::Miss(shot) => (
                json!({ "solutions": [], "nearest_miss": record(shot) }),
                format!(
                    "the target is out of reach: the nearest miss is by {}, launched at {}, after {} s",
                    significant(shot.miss, 6),
                    vector(shot.velocity(), 6),
                    significant(shot.time, 6)
                ),
            ),
            Reach::Blocked(shots) => (
                json!({ "solutions": [], "blocked": records(shots) }),
                "the target is out of reach: every shot that would hit it meets a wall first"
                    .to_owned(),
            ),
            _ => (json!({ "solutions": [] }), "the target is out of reach".to_owned()),
        };
        if self.json {
            json::print(&result)?;
        }
        Err(Failure::negative(refusal))
    }
}
