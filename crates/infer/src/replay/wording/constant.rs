//! One of the scenario's numbers that a loop has otherwise, in words.

use truearc_loop::{Operation, Statement};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, brief_share, rounded, roundest};
use truearc_model::rule::Rule;

use crate::replay::edit::{Edit, Estimate, Form, Reading, is_share, size};
use crate::replay::evidence::Evidence;
use crate::replay::known::decay_rate;

pub const OWN_NUMBER: &str =
    "if the game's number is the one that you want, put it in the scenario";

/// A multiple of an estimate, to the digits that were measured.
pub fn shown(estimate: Estimate, value: f64) -> f64 {
    let share = estimate.uncertainty / estimate.value.abs().max(f64::MIN_POSITIVE);
    let within = share.clamp(5e-4, 0.05);
    roundest(value, within * value.abs())
}

/// A statement as it should be, and the edit that measured the loop's constant over its own.
pub struct WrongConstant<'a> {
    pub evidence: &'a Evidence<'a>,
    pub edit: &'a Edit,
    pub stated: Statement,
    pub name: &'static str,
    pub fix: String,
    pub hz: f64,
}

pub fn name_of(statement: &Statement, gravity: [f64; 3]) -> &'static str {
    use Operation::*;
    match statement.operation {
        Gravity => "gravity",
        Damp => "the drag's rate",
        QuadraticDrag => "the quadratic drag",
        Brake => "the brake",
        Spring => "the spring's stiffness",
        DampSpring => "the spring's damping",
        Accelerate => "the thrust",
        Lift => "the lift",
        DampSpin => "the angular drag",
        MoveToward { .. } => "the run's acceleration",
        LerpVelocity { .. } => "the lerp's rate",
        ScaleGravity => "the scale on gravity",
        ScaleVelocity => "the button's factor",
        LimitFall => "the limit on the fall",
        Move => "the move",
        _ if statement.each_axis().any(|axis| gravity[axis] != 0.0) => "the jump's speed",
        _ => "the button's speed",
    }
}

impl WrongConstant<'_> {
    pub fn describe(&self, form: Form) -> Diagnosis {
        let (name, operation, ratio, hz) =
            (self.name, self.stated.operation, self.edit.number.value, self.hz);
        let tuned = match self.edit.reading {
            Some(Reading::Tuned(tuned)) => tuned,
            Some(Reading::Twice) => {
                let [own, stated] = [2.0, 1.0].map(|times| brief(times * size(&self.stated)));
                let help = "look for gravity added by your own code as well as by the engine";
                return self.with(
                    Cause::GravityTwice,
                    format!("gravity is counted twice: it is {own}, not {stated}"),
                    help,
                );
            }
            Some(Reading::Flipped) => {
                let help = "check which way the game's axes point, and its sign in the game and in the scenario";
                return self.with(
                    Cause::FlippedAxis,
                    format!("{name} is flipped: it pulls the other way"),
                    help,
                );
            }
            Some(Reading::Absent) => {
                let help = "check that the body has it switched on, or take it out of the scenario";
                return self.with(
                    Cause::MissingForce,
                    format!("{} is not applied", name.trim_end_matches("'s rate")),
                    help,
                );
            }
            Some(Reading::Convention(number, meant, engine)) => {
                return self.convention(number, meant, engine);
            }
            _ if form == Form::FactorTimesDt => 1.0,
            _ => shown(
                self.edit.number,
                if form == Form::PerFrame { hz / ratio } else { hz * ratio },
            ),
        };
        let mut right_at =
            format!(", which is right at {} Hz; the log runs at {} Hz", brief(tuned), brief(hz));
        if tuned == 1.0 {
            right_at.clear();
        }
        let each = ratio * size(&self.stated) / hz;
        let wrong_factor = |cause, trouble: &str| {
            let what = match operation {
                Operation::LerpVelocity { .. } => "the distance to the target speed",
                Operation::DampSpin => "the spin",
                _ => "the velocity",
            };
            let finding = format!(
                "{trouble}: {what} is multiplied by {} at every step{right_at}",
                brief_share(1.0 - each)
            );
            let right = brief_share(libm::exp(-size(&self.stated) / hz));
            self.with(cause, finding, format!("at {} Hz the factor should be {right}", brief(hz)))
        };
        let wrong_dt = |cause, trouble: &str| {
            let [own, stated] = [ratio, 1.0].map(|times| brief(times * size(&self.stated)));
            let help = "an acceleration and the move each take one dt, and a velocity that is set takes none";
            self.with(
                cause,
                format!("{name} is {trouble}: it comes to {own} in place of {stated}{right_at}"),
                help,
            )
        };
        match form {
            Form::Sound => self.other_constant(),
            Form::FactorTimesDt => wrong_factor(
                Cause::ExtraDt,
                "a factor is multiplied by dt, where it should be raised to it",
            ),
            Form::TimesDt => wrong_dt(Cause::ExtraDt, "multiplied by dt once too often"),
            Form::PerFrame if is_share(operation) || operation == Operation::DampSpring => {
                wrong_factor(Cause::DampingPerStep, "damping is applied per step, not per second")
            }
            Form::PerFrame if operation.sound_power() == 0 => {
                wrong_dt(Cause::MissingDt, "divided by dt")
            }
            Form::PerFrame => {
                let what = if operation == Operation::Move {
                    format!("each frame moves the body by {} times its velocity", brief(each))
                } else {
                    format!("{} is applied once a frame", brief(each))
                };
                let help = "find the line that does so with no dt, and put the fix in its place";
                self.with(Cause::MissingDt, format!("{name} lacks dt: {what}{right_at}"), help)
            }
        }
    }

    fn with(&self, cause: Cause, finding: String, help: impl Into<String>) -> Diagnosis {
        Diagnosis::new(cause, finding, help, &self.fix)
    }

    fn other_constant(&self) -> Diagnosis {
        let (operation, number, hz) = (self.stated.operation, self.edit.number, self.hz);
        let (stated, own) = (size(&self.stated), number.value * size(&self.stated));
        let list = |ratio: f64| {
            let parts = self.evidence.case.scenario.gravity().iter();
            parts.map(|it| shown(number, it * ratio).to_string()).collect::<Vec<_>>().join(", ")
        };
        let finding = match operation {
            Operation::Gravity => {
                format!("gravity is ({}), not ({})", list(number.value), list(1.0))
            }
            Operation::Move => {
                format!("the body moves {} times as far as its velocity says", shown(number, own))
            }
            _ if is_share(operation) => format!(
                "{} is {}, not {}",
                self.name,
                self.evidence.rate_behind(number, own, hz),
                brief(stated)
            ),
            _ => format!("{} is {}, not {}", self.name, shown(number, own), brief(stated)),
        };
        // People type round numbers, so one that is rounder for a frame than for a second is suspect.
        let [(each, digits), (_, whole)] = [own / hz, own].map(|it| rounded(it, 2e-4 * it.abs()));
        let mut help = String::from(OWN_NUMBER);
        if operation.sound_power() == 1 && !is_share(operation) && digits < whole && digits <= 2 {
            help += &format!(
                "; it is also {each} a frame, and `diff` with a log at another rate would show whether that lacks dt"
            );
        }
        self.with(Cause::OtherConstants, finding, help)
    }

    fn convention(&self, number: f64, meant: &str, engine: Rule) -> Diagnosis {
        let (rate, hz) = (size(&self.stated), self.hz);
        let actual = decay_rate(engine, number, hz).unwrap_or(rate);
        let reads_alike = |it: &Rule| {
            decay_rate(*it, number, hz).is_some_and(|other| (other / actual - 1.0).abs() < 1e-9)
        };
        let engines = || Rule::all().filter(|rule| rule.version().is_some()).filter(reads_alike);
        let names: Vec<String> = engines().map(|rule| format!("`{rule}`")).collect();
        let [own, stated] = [actual, rate].map(|rate| brief(100.0 * libm::exp(-rate)));
        let finding = format!(
            "the damping number is from another engine's convention: {} is meant as {meant}, but in {} it keeps {own}% of the velocity each second, not {stated}%",
            brief(number),
            names.join(", "),
        );
        let Some(right) = engine.damping_for(rate, hz).map(brief_share) else {
            return self.with(
                Cause::DampingConvention,
                finding,
                "that engine cannot damp so much; do it in your own code",
            );
        };
        let added = engines().find_map(|rule| Some((rule, rule.project_damping()?)));
        let less = added.map_or(String::new(), |(rule, project)| {
            format!(", less the {project} that a `{rule}` project adds to a body's")
        });
        let help = format!(
            "there, at {} Hz, use {right}{less}; `convert` gives the number for any engine",
            brief(hz)
        );
        Diagnosis::new(Cause::DampingConvention, finding, help, format!("damping = {right}"))
    }
}

impl Evidence<'_> {
    /// The rate behind a share that was fitted as `own` a second. Even frames show one frame's
    /// share, so it is the roundest rate that one of the usual formulas turns into that.
    pub fn rate_behind(&self, number: Estimate, own: f64, hz: f64) -> f64 {
        let exact = -libm::log1p(-own / hz) * hz;
        if !self.frames.are_even() || !exact.is_finite() {
            return shown(number, own);
        }
        let rates = [exact, own, own / (1.0 - own / hz)].map(|rate| shown(number, rate));
        rates.into_iter().min_by_key(|&rate| rounded(rate, 0.0).1).unwrap_or(exact)
    }
}
