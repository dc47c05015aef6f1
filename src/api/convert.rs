//! Constants carried to another rule or frame rate.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_measure::{Damping, StepRatio};
use truearc_message::error::{ErrorKind, Result};
use truearc_message::note::Note;
use truearc_message::table::Table;
use truearc_message::text::{exact, optional, serialize_number, significant, vector};
use truearc_model::rule::Rule;
use truearc_oracle::Scenario;

use super::caller::Caller;
use super::project::{Project, describe};
use super::response::Response;
use super::session::Session;
use super::source::Source;
use super::values::{magnitude, number, require, require_not_negative};
use crate::render::text::wrap;

/// Carry a damping number, or per-step constants, to another rule or frame rate
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ConvertRequest {
    /// The rule that the damping number is for; `truearc rules` lists them
    #[arg(long, value_name = "ID")]
    pub from: Option<Rule>,
    /// The rule to convert to [default: the same]
    #[arg(long, value_name = "ID")]
    pub to: Option<Rule>,
    /// The damping number, as it is typed on the body
    #[arg(long, value_name = "X", value_parser = number)]
    pub damping: Option<f64>,
    /// The project's own damping
    #[command(flatten)]
    #[serde(flatten)]
    pub project: Project,
    /// The rate of the steps that the numbers were tuned at; in Unity, of the Fixed Timestep
    #[arg(long, value_name = "N", value_parser = number, required = true)]
    pub hz: Option<f64>,
    /// The new rate [default: the same, or 50 for a move to Unity]
    #[arg(long, value_name = "M", value_parser = number)]
    pub to_hz: Option<f64>,
    /// The throw on which to measure the path error that remains [default: velocity [12, 8] under
    /// gravity [0, -9.81], for 4 s]
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<Source>,
    /// A speed, in distance per step
    #[arg(long, value_name = "X", value_parser = number)]
    pub step_speed: Option<f64>,
    /// A gravity, in distance per step squared
    #[arg(long, value_name = "X", value_parser = number)]
    pub step_gravity: Option<f64>,
    /// A factor that the velocity is multiplied by at each step
    #[arg(long, value_name = "X", value_parser = number)]
    pub step_factor: Option<f64>,
    /// The share of `x = lerp(x, target, F)` at each step
    #[arg(long, value_name = "F", value_parser = number)]
    pub lerp: Option<f64>,
}

/// The constants at the new rate. It has those that were given.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Conversion {
    /// The damping, and what it does.
    #[serde(flatten)]
    pub damping: Option<ConvertedDamping>,
    /// In distance per step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_speed: Option<f64>,
    /// In distance per step squared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_gravity: Option<f64>,
    /// The factor for each step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_factor: Option<f64>,
    /// Those three for a second, as a scenario takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<PerSecond>,
    /// The share for each step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lerp: Option<f64>,
    /// The lerp's decay rate, which suits any frame rate.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_number")]
    pub rate: Option<f64>,
}

/// A damping number in the new rule. If there is none, only `reason` is set.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ConvertedDamping {
    /// The number to type on the body.
    pub damping: Option<f64>,
    /// With the project's, as a scenario takes it.
    pub total_damping: Option<f64>,
    /// What the project adds.
    pub project_damping: Option<f64>,
    /// The new rate.
    pub hz: Option<f64>,
    /// The share of the velocity that is kept each second.
    #[serde(serialize_with = "serialize_number")]
    pub retain: Option<f64>,
    /// In seconds.
    #[serde(serialize_with = "serialize_number")]
    pub half_life: Option<f64>,
    /// Under the gravity of the throw.
    #[serde(serialize_with = "serialize_number")]
    pub terminal_speed: Option<f64>,
    /// The same in the old rule.
    #[serde(serialize_with = "serialize_number")]
    pub old_terminal_speed: Option<f64>,
    /// The largest distance between the two rules' paths.
    #[serde(serialize_with = "serialize_number")]
    pub path_error: Option<f64>,
    /// Why no number will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Constants for a second.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PerSecond {
    /// In distance per second.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_number")]
    pub speed: Option<f64>,
    /// In distance per second squared.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_number")]
    pub gravity: Option<f64>,
    /// The factor over a second.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_number")]
    pub factor: Option<f64>,
}

/// Converts constants. If the new rule has no such damping number, the response has a `shortfall`.
///
/// # Errors
///
/// If an option is bad or missing.
pub fn convert(request: &ConvertRequest, caller: &dyn Caller) -> Result<Response<Conversion>> {
    Session::run(caller, |session| request.answer(session))
}

/// The answer so far.
#[derive(Default)]
struct Answer {
    result: Conversion,
    paragraphs: Vec<String>,
    remarks: Vec<String>,
}

impl ConvertRequest {
    fn answer(&self, session: &Session) -> Result<Response<Conversion>> {
        let hz = self.validate()?;
        // A game that moves to another engine gets that engine's own fixed step.
        let own_hz = |rule: Option<Rule>| rule?.default_hz();
        let new_hz = own_hz(self.to).filter(|_| own_hz(self.to) != own_hz(self.from));
        let (mut answer, to_hz) = (Answer::default(), self.to_hz.or(new_hz).unwrap_or(hz));
        if let Some((from, typed)) = self.from.zip(self.damping) {
            // A body's number in Godot's 2D may be negative, so only the sum is judged.
            let old = Damping::new(from, typed + self.project.damping(from).unwrap_or(0.0), hz)?;
            let converted = old.convert(self.to.unwrap_or(from), to_hz);
            match converted
                .and_then(|new| Ok((new, self.project.to_type(new.rule(), new.number())?)))
            {
                Ok((new, to_type)) => {
                    self.explain(session, [old, new], [typed, to_type], &mut answer)?
                }
                Err(error) if error.kind() == ErrorKind::NoSolution => {
                    let reason = Some(error.clone().spelt(session.caller.spelling()).to_string());
                    answer.result.damping = Some(ConvertedDamping { reason, ..Default::default() });
                    return Ok(Response::new(answer.result, "").falling_short(error));
                }
                Err(error) => return Err(error),
            }
        }
        let ratios = [StepRatio::new(hz, to_hz)?, StepRatio::new(hz, 1.0)?];
        self.rescale(ratios, [hz, to_hz], &mut answer)?;
        self.convert_lerp(ratios, to_hz, &mut answer);
        let mut response = Response::new(answer.result, answer.paragraphs.join("\n\n"));
        response.passages.remarks = answer.remarks;
        Ok(response)
    }

    /// Gives the old rate.
    fn validate(&self) -> Result<f64> {
        let constants =
            [self.damping, self.step_speed, self.step_gravity, self.step_factor, self.lerp];
        require(
            constants.iter().any(Option::is_some),
            "give {damping}, {step_speed}, {step_gravity}, {step_factor} or {lerp}",
        )?;
        let has_damping = self.damping.is_some();
        require(has_damping == self.from.is_some(), "{damping} and {from} go together")?;
        require(has_damping || self.to.is_none(), "{to} needs {damping}")?;
        require(has_damping || self.scenario.is_none(), "{scenario} needs {damping}")?;
        require_not_negative("step_factor", self.step_factor)?;
        let share = self.lerp.unwrap_or(0.0);
        require(
            (0.0..=1.0).contains(&share),
            &format!("{{lerp}} is a share from 0 to 1, not {share}"),
        )?;
        self.project.require_use(&[self.from, self.to])?;
        Ok(self
            .hz
            .ok_or_else(|| Note::naming("give {hz}, the rate that the numbers were tuned at"))?)
    }

    /// `typed` are the numbers on the bodies, without the project's.
    fn explain(
        &self,
        session: &Session,
        [old, new]: [Damping; 2],
        typed: [f64; 2],
        answer: &mut Answer,
    ) -> Result<()> {
        let throw = match &self.scenario {
            Some(source) => session.scenario(source)?,
            None => Scenario::builder()
                .velocity([12.0, 8.0])
                .gravity([0.0, -9.81])
                .duration(4.0)
                .build()?,
        };
        let gravity = magnitude(throw.gravity());
        let path_error = old.path_error(&new, &throw);
        answer.result.damping = Some(ConvertedDamping {
            damping: Some(typed[1]),
            total_damping: Some(new.number()),
            project_damping: self.project.damping(new.rule()),
            hz: Some(new.hz()),
            retain: new.retain(),
            half_life: new.half_life(),
            terminal_speed: new.terminal_speed(gravity),
            old_terminal_speed: old.terminal_speed(gravity),
            path_error: path_error.clone().ok(),
            reason: None,
        });

        let name = |damping: &Damping| format!("{} at {} Hz", damping.rule(), damping.hz());
        let mut table = Table::new([String::new(), name(&old), name(&new)]);
        table.push(["damping number".into(), significant(typed[0], 6), significant(typed[1], 6)]);
        let mut row = |label: String, value: &dyn Fn(&Damping) -> Option<f64>| {
            table.push([label, optional(value(&old), 6), optional(value(&new), 6)])
        };
        if [old, new].iter().any(|damping| damping.rule().project_damping().is_some()) {
            row("with the project's".into(), &|damping| Some(damping.number()));
        }
        row("share kept per second".into(), &Damping::retain);
        row("half-life (s)".into(), &Damping::half_life);
        row(format!("terminal speed under gravity {}", significant(gravity, 6)), &|damping| {
            damping.terminal_speed(gravity)
        });
        let place = self
            .project
            .damping(new.rule())
            .map(|added| format!("\non the body, {}", describe(added)));
        answer.paragraphs.extend([
            format!("damping for {}: {}{}", name(&new), exact(typed[1]), place.unwrap_or_default()),
            table.to_string(),
        ]);
        answer.remarks.push(match path_error {
            Ok(error) => format!(
                "The path error that remains is {}: the largest distance between the two rules' paths, thrown at {} under gravity {} for {} s.",
                significant(error, 3),
                vector(throw.start().velocity(), 6),
                vector(throw.gravity(), 6),
                throw.duration()
            ),
            Err(reason) => format!("The path error that remains was not measured: {reason}."),
        });
        for rule in Rule::all().filter(|rule| [old.rule(), new.rule()].contains(rule)) {
            session.note_basis(rule);
            if let Some(note) = rule.note().filter(|_| rule.version().is_some()) {
                answer.remarks.push(format!("{rule}: {note}"));
            }
        }
        answer.paragraphs.extend(answer.remarks.iter().map(|remark| wrap(remark)));
        Ok(())
    }

    fn rescale(&self, ratios: [StepRatio; 2], rates: [f64; 2], answer: &mut Answer) -> Result<()> {
        let [from, to] = rates.map(|hz| format!("a step at {hz} Hz"));
        let mut table = Table::new([String::new(), from, to, "a second".to_owned()]);
        let (result, mut per_second) = (&mut answer.result, PerSecond::default());
        let constants = [
            (
                "speed",
                self.step_speed,
                StepRatio::speed as fn(_, _) -> _,
                [&mut result.step_speed, &mut per_second.speed],
            ),
            (
                "gravity",
                self.step_gravity,
                StepRatio::gravity,
                [&mut result.step_gravity, &mut per_second.gravity],
            ),
            (
                "factor",
                self.step_factor,
                StepRatio::factor,
                [&mut result.step_factor, &mut per_second.factor],
            ),
        ];
        for (name, old, rescale, [for_step, for_second]) in constants {
            let Some(old) = old else { continue };
            let [new, second] = ratios.map(|ratio| rescale(ratio, old));
            require(new.is_finite(), &format!("{{step_{name}}} overflows at the new rate"))?;
            (*for_step, *for_second) = (Some(new), Some(second));
            table.push([name.to_owned(), exact(old), exact(new), exact(second)]);
        }
        if !table.rows.is_empty() {
            result.per_second = Some(per_second);
            answer.paragraphs.push(table.to_string());
        }
        Ok(())
    }

    fn convert_lerp(&self, [ratio, second]: [StepRatio; 2], to_hz: f64, answer: &mut Answer) {
        let Some(share) = self.lerp else { return };
        let (new, rate) = (ratio.lerp(share), second.lerp_rate(share));
        (answer.result.lerp, answer.result.rate) = (Some(new), Some(rate));
        let (new, rate) = (exact(new), exact(rate));
        answer.paragraphs.push(format!(
            "lerp at {to_hz} Hz: {new}\nrate: {rate}\nat any frame rate: x = lerp(x, target, 1 - exp(-{rate} * dt))"
        ));
    }
}
