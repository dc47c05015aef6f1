//! `truearc aim`

use std::path::PathBuf;

use crate::render::text::{exact, significant, vector};
use crate::{ErrorKind, Jump, Reach, Rule, Scenario, Shot, Simulation, StepRatio};
use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use crate::cli::arguments::{magnitude, note_caveats, number};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::Host;
use crate::cli::project::{Project, describe};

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
    /// The launch speed, per second; both arcs are given [default: the speed of the scenario's velocity]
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
    /// The rule's steps per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true, requires = "rule")]
    hz: Option<f64>,
    #[command(flatten)]
    project: Project,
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
        self.project.require_use(&[self.rule])?;
        let (mut aim, mut entry) = (crate::Aim::new(&scenario), Entry::default());
        if let Some(rule) = self.rule {
            note_caveats(host, rule);
            let simulation;
            (simulation, entry) = self.engine(rule, &scenario)?;
            aim = aim.simulation(simulation);
        }
        if let Some(height) = self.height {
            return self.jump(host, aim, &entry, height);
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
        self.report(host, aim, &entry, &reach?)
    }

    /// The rule's steps, and how its engine takes numbers. A body with no drag of its own still has
    /// the project's damping.
    fn engine(&self, rule: Rule, scenario: &Scenario) -> Outcome<(Simulation, Entry)> {
        let hz = self.hz.or(rule.default_hz().filter(|_| self.scenario.is_none()));
        let mut simulation = hz.map_or(Simulation::new(rule), |hz| Simulation::new(rule).hz(hz));
        let mut damping = None;
        if let Some(project) = self.project.damping(rule) {
            if scenario.resistance.is_nil() && project > 0.0 {
                simulation = simulation.damping(project);
            }
            let total = simulation.damping_in(scenario)?;
            let own = self.project.to_type(rule, total).map_err(Failure::negative)?;
            damping = Some([own, project]);
        }
        let hz = simulation.rate_for(scenario);
        let per_step = rule.counts_per_step().then(|| StepRatio::new(1.0, hz)).transpose()?;
        Ok((simulation, Entry { hz: Some(hz), per_step, damping }))
    }

    fn jump(&self, host: &dyn Host, aim: crate::Aim<'_>, entry: &Entry, height: f64) -> Outcome {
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
        let gravity = entry.per_step.map_or(jump.gravity, |ratio| ratio.gravity(jump.gravity));
        let typed = Jump { speed: entry.speed(jump.speed), gravity, ..jump };
        let mut fields = json!(typed);
        if entry.per_step.is_some() {
            fields["per_second"] = json!({ "speed": jump.speed, "gravity": jump.gravity });
        }
        let [speed, gravity, time] = [typed.speed, typed.gravity, typed.time].map(exact);
        let mut text = format!("launch speed {speed}\ngravity {gravity}\napex after {time} s");
        if jump.height != height {
            text += &format!("\nheight {}, not {height}", exact(jump.height));
        }
        entry.answer(host, self.json, fields, text)
    }

    fn report(
        &self,
        host: &dyn Host,
        aim: crate::Aim<'_>,
        entry: &Entry,
        reach: &Reach,
    ) -> Outcome {
        let typed =
            |shot: &Shot| shot.velocity().iter().map(|&part| entry.speed(part)).collect::<Vec<_>>();
        let shot_json = |shot: &Shot| {
            let mut fields = json!(shot);
            if entry.per_step.is_some() {
                fields["per_second"] = json!({ "velocity": shot.velocity() });
                fields["velocity"] = json!(typed(shot));
            }
            fields
        };
        let line = |shot: &Shot| {
            let (velocity, time) = (vector(&typed(shot), 17), significant(shot.time, 12));
            format!("velocity = {velocity}  # arrives after {time} s")
        };
        let mut fields = json!(reach);
        let reason = match reach {
            Reach::Hit(shots) => {
                fields["solutions"] = shots.iter().map(shot_json).collect();
                let text = shots.iter().map(line).collect::<Vec<_>>().join("\n");
                return entry.answer(host, self.json, fields, text);
            }
            Reach::Miss(shot) => {
                fields["nearest_miss"] = shot_json(shot);
                let clamp = aim.clamp_on(shot);
                format!(
                    "{}the nearest miss is by {}, launched at {}, after {} s",
                    clamp.map_or(String::new(), |clamp| format!("{clamp}, and ")),
                    significant(shot.miss, 6),
                    vector(&typed(shot), 6),
                    significant(shot.time, 6)
                )
            }
            Reach::Blocked(shots) => {
                fields["blocked"] = shots.iter().map(shot_json).collect();
                "every shot that would hit it meets a wall or an obstacle first".to_owned()
            }
        };
        entry.answer(host, self.json, fields, String::new())?;
        Err(Failure::negative(format!("the target is out of reach: {reason}")))
    }
}

/// How a rule's engine takes the numbers of an answer.
#[derive(Default)]
struct Entry {
    hz: Option<f64>,
    /// From seconds to steps, if it counts in those.
    per_step: Option<StepRatio>,
    /// The body's damping, and what the project adds to it.
    damping: Option<[f64; 2]>,
}

impl Entry {
    fn speed(&self, per_second: f64) -> f64 {
        self.per_step.map_or(per_second, |ratio| ratio.speed(per_second))
    }

    /// Prints an answer, with what else must be set for its numbers to hold.
    fn answer(&self, host: &dyn Host, as_json: bool, mut fields: Value, text: String) -> Outcome {
        let mut lines = Vec::new();
        if let Some(hz) = self.hz {
            fields["hz"] = hz.into();
            lines.extend(
                self.per_step.map(|_| format!("# counted per step, at {hz} steps a second")),
            );
        }
        if let Some([own, project]) = self.damping {
            (fields["damping"], fields["project_damping"]) = (own.into(), project.into());
            lines.push(format!("# the body's damping is {}, {}", exact(own), describe(project)));
        }
        let text = || if text.is_empty() { text } else { [vec![text], lines].concat().join("\n") };
        host.answer(as_json, &fields, text)
    }
}
