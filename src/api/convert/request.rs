//! What `convert` is asked, and which of its options go together.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_message::error::Result;
use truearc_message::note::Note;
use truearc_model::rule::Rule;

use super::spring_figures::SpringFigures;
use crate::api::project::Project;
use crate::api::source::Source;
use crate::api::values::{number, options_given, require, require_not_negative};

/// Carry a damping number, or per-step constants, to another rule or frame rate; or tune a spring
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
    /// The damping number, as it is typed on the body; or a spring's force for each unit of speed
    #[arg(long, value_name = "X", value_parser = number)]
    pub damping: Option<f64>,
    /// The project's own damping
    #[command(flatten)]
    #[serde(flatten)]
    pub project: Project,
    /// The rate of the steps that the numbers were tuned at; in Unity, of the Fixed Timestep
    #[arg(long, value_name = "N", value_parser = number)]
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
    /// A spring's figures
    #[command(flatten)]
    #[serde(flatten)]
    pub spring: SpringFigures,
}

impl ConvertRequest {
    /// Gives the old rate.
    pub(super) fn validate(&self) -> Result<f64> {
        let constants =
            [self.damping, self.step_speed, self.step_gravity, self.step_factor, self.lerp];
        require(
            constants.iter().any(Option::is_some),
            "give {damping}, {step_speed}, {step_gravity}, {step_factor} or {lerp}; or two figures of a spring, such as {period} and {overshoot}",
        )?;
        let has_damping = self.damping.is_some();
        require(
            has_damping == self.from.is_some(),
            "{damping} and {from} go together; for a spring, add {stiffness}",
        )?;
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

    /// A spring's figures are those of its exact motion, which has no rule or frame rate.
    pub(super) fn validate_for_spring(&self) -> Result<()> {
        require(
            self.hz.is_none(),
            "{hz} is a frame rate, and a spring needs none; its own rate is {frequency}",
        )?;
        let others = Self { damping: None, spring: SpringFigures::default(), ..self.clone() };
        options_given(&others)
            .iter()
            .try_for_each(|field| require(false, &format!("{{{field}}} is not for a spring")))
    }
}
