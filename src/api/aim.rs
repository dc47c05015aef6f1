//! The launch that reaches a target, or the constants of a jump, as one types them.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_loop::Simulation;
use truearc_measure::{Aim, Reach, Shot, StepRatio};
use truearc_message::error::{Error, ErrorKind, Result};
use truearc_message::note::Note;
use truearc_message::text::{exact, significant, vector};
use truearc_model::rule::Rule;
use truearc_oracle::Scenario;

use super::aimed::{
    Aimed, AimedJump, AimedShot, AimedShots, EngineSettings, JumpPerSecond, ShotPerSecond,
};
use super::caller::Caller;
use super::project::{Project, describe};
use super::response::Response;
use super::session::Session;
use super::source::Source;
use super::values::{list, magnitude, number, require, require_at_most_one};

/// The launch velocity that reaches a target, or the constants of a jump
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct AimRequest {
    /// A scenario file, for the start, the forces and what is in the way. A jump without one is in a vacuum
    pub scenario: Option<Source>,
    /// The point to reach
    #[arg(long, value_name = "V", value_parser = number, value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub target: Vec<f64>,
    /// The target's velocity, from where it is at the launch
    #[arg(long, value_name = "V", value_parser = number, value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub target_velocity: Vec<f64>,
    /// The launch speed, per second; both arcs are given [default: the speed of the scenario's velocity]
    #[arg(long, value_name = "S", value_parser = number)]
    pub speed: Option<f64>,
    /// The time to reach the target, or a jump's apex
    #[arg(long, value_name = "T", value_parser = number)]
    pub time: Option<f64>,
    /// The launch angle above the horizontal; the speed is found
    #[arg(long, value_name = "DEGREES", value_parser = number)]
    pub angle: Option<f64>,
    /// The height above the start at which a lob peaks
    #[arg(long, value_name = "H", value_parser = number)]
    pub apex: Option<f64>,
    /// In place of a target: the height of a jump. With a time, its launch speed and gravity are
    /// found; without, its speed under the scenario's gravity and controls
    #[arg(long, value_name = "H", value_parser = number)]
    pub height: Option<f64>,
    /// Aim under this rule's own steps, not the exact motion
    #[arg(long, value_name = "ID")]
    pub rule: Option<Rule>,
    /// The rule's steps per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number)]
    pub hz: Option<f64>,
    /// The project's own damping
    #[command(flatten)]
    #[serde(flatten)]
    pub project: Project,
}

/// Finds a launch. If the target is out of reach, the response has a `shortfall`.
///
/// # Errors
///
/// If the scenario or an option is bad, or no jump has that height.
pub fn aim(request: &AimRequest, caller: &dyn Caller) -> Result<Response<Aimed>> {
    Session::run(caller, |session| request.answer(session))
}

impl AimRequest {
    fn answer(&self, session: &Session) -> Result<Response<Aimed>> {
        self.validate()?;
        let scenario = match &self.scenario {
            Some(source) => session.lone_body(source, "`aim`")?,
            None => Scenario::builder().gravity([-1.0]).duration(1.0).build()?,
        };
        let (mut aim, mut entry) = (Aim::new(&scenario), Entry::default());
        if let Some(rule) = self.rule {
            session.note_caveats(rule);
            let simulation;
            (simulation, entry) = self.engine(rule, &scenario)?;
            aim = aim.simulation(simulation);
        }
        if let Some(height) = self.height {
            return self.jump(session, aim, &entry, height);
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
                let advice =
                    "give {speed}, {time}, {angle} or {apex}: the scenario's own velocity is zero";
                return Err(Note::naming(advice).into());
            }
        };
        match reach {
            Ok(reach) => Ok(entry.shots(aim, &reach)),
            Err(error) if error.kind() == ErrorKind::NoSolution => {
                Ok(Response::new(Aimed::Shots(AimedShots::default()), "").falling_short(error))
            }
            Err(error) => Err(error),
        }
    }

    fn validate(&self) -> Result<()> {
        let (target, height) =
            (("target", !self.target.is_empty()), ("height", self.height.is_some()));
        let [speed, time, angle, apex] = [
            ("speed", self.speed),
            ("time", self.time),
            ("angle", self.angle),
            ("apex", self.apex),
        ]
        .map(|(field, value)| (field, value.is_some()));
        require(target.1 || height.1, "give {target} or {height}")?;
        for of_shot in
            [target, ("target_velocity", !self.target_velocity.is_empty()), speed, angle, apex]
        {
            require_at_most_one(&[of_shot, height])?;
        }
        require_at_most_one(&[speed, time, angle, apex])?;
        if self.scenario.is_none() {
            require(height.1, "{target} needs a scenario")?;
            require(time.1, "{height} needs {time}, or a scenario to give the gravity")?;
        }
        require(self.hz.is_none() || self.rule.is_some(), "{hz} needs {rule}")?;
        self.project.require_use(&[self.rule])
    }

    /// The rule's steps, and how its engine takes numbers. A body with no drag of its own still has
    /// the project's damping.
    fn engine(&self, rule: Rule, scenario: &Scenario) -> Result<(Simulation, Entry)> {
        let hz = self.hz.or(rule.default_hz().filter(|_| self.scenario.is_none()));
        let mut simulation = hz.map_or(Simulation::new(rule), |hz| Simulation::new(rule).hz(hz));
        let mut damping = None;
        if let Some(project) = self.project.damping(rule) {
            if scenario.resistance.is_nil() && project > 0.0 {
                simulation = simulation.damping(project);
            }
            let total = simulation.damping_in(scenario)?;
            let own = self.project.to_type(rule, total)?;
            damping = Some((own, project));
        }
        let hz = simulation.rate_for(scenario);
        let per_step = rule.counts_per_step().then(|| StepRatio::new(1.0, hz)).transpose()?;
        let (damping, project_damping) = damping.unzip();
        let settings = EngineSettings { hz: Some(hz), damping, project_damping };
        Ok((simulation, Entry { settings, per_step }))
    }

    fn jump(
        &self,
        session: &Session,
        aim: Aim<'_>,
        entry: &Entry,
        height: f64,
    ) -> Result<Response<Aimed>> {
        let jump = match self.time {
            Some(time) => aim.jump(height, time)?,
            None => aim.jump_speed(height)?,
        };
        if jump.height != height {
            session.say(format!(
                "a frame reads its conditions once, so no speed gives just that height; this one gives {}",
                significant(jump.height, 6)
            ));
        }
        let per_second = JumpPerSecond { speed: jump.speed, gravity: jump.gravity };
        let typed = AimedJump {
            speed: entry.speed(jump.speed),
            gravity: entry.per_step.map_or(jump.gravity, |ratio| ratio.gravity(jump.gravity)),
            time: jump.time,
            height: jump.height,
            per_second: entry.per_step.map(|_| per_second),
            engine: entry.settings,
        };
        let [speed, gravity, time] = [typed.speed, typed.gravity, typed.time].map(exact);
        let mut text = format!("launch speed {speed}\ngravity {gravity}\napex after {time} s");
        if jump.height != height {
            text += &format!("\nheight {}, not {height}", exact(jump.height));
        }
        Ok(Response::new(Aimed::Jump(typed), entry.with_settings(text)))
    }
}

/// How a rule's engine takes the numbers of an answer.
#[derive(Default)]
struct Entry {
    settings: EngineSettings,
    /// From seconds to steps, if it counts in those.
    per_step: Option<StepRatio>,
}

impl Entry {
    fn speed(&self, per_second: f64) -> f64 {
        self.per_step.map_or(per_second, |ratio| ratio.speed(per_second))
    }

    fn shot(&self, shot: &Shot) -> AimedShot {
        AimedShot {
            velocity: shot.velocity().iter().map(|&part| self.speed(part)).collect(),
            time: shot.time,
            miss: shot.miss,
            per_second: self.per_step.map(|_| ShotPerSecond { velocity: shot.velocity().to_vec() }),
        }
    }

    fn shots(&self, aim: Aim<'_>, reach: &Reach) -> Response<Aimed> {
        let mut found = AimedShots { engine: self.settings, ..AimedShots::default() };
        let reason = match reach {
            Reach::Hit(shots) => {
                found.solutions = shots.iter().map(|shot| self.shot(shot)).collect();
                let line = |shot: &AimedShot| {
                    let (velocity, time) = (vector(&shot.velocity, 17), significant(shot.time, 12));
                    format!("velocity = {velocity}  # arrives after {time} s")
                };
                let text = found.solutions.iter().map(line).collect::<Vec<_>>().join("\n");
                return Response::new(Aimed::Shots(found), self.with_settings(text));
            }
            Reach::Miss(shot) => {
                let miss = found.nearest_miss.insert(self.shot(shot));
                format!(
                    "{}the nearest miss is by {}, launched at {}, after {} s",
                    aim.clamp_on(shot).map_or(String::new(), |clamp| format!("{clamp}, and ")),
                    significant(miss.miss, 6),
                    vector(&miss.velocity, 6),
                    significant(miss.time, 6)
                )
            }
            Reach::Blocked(shots) => {
                found.blocked = shots.iter().map(|shot| self.shot(shot)).collect();
                "every shot that would hit it meets a wall or an obstacle first".to_owned()
            }
        };
        let error = Error::no_solution(format!("the target is out of reach: {reason}"));
        Response::new(Aimed::Shots(found), "").falling_short(error)
    }

    /// An answer, with what else must be set for its numbers to hold.
    fn with_settings(&self, mut text: String) -> String {
        let EngineSettings { hz, damping, project_damping } = self.settings;
        if let Some(hz) = hz.filter(|_| self.per_step.is_some()) {
            text += &format!("\n# counted per step, at {hz} steps a second");
        }
        if let Some((own, project)) = damping.zip(project_damping) {
            text += &format!("\n# the body's damping is {}, {}", exact(own), describe(project));
        }
        text
    }
}
