//! The answers of `aim`. Speeds and gravity are per step if the rule's engine counts so.

use serde::Serialize;

/// Shots at a target, or a jump.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Aimed {
    /// For a `target`.
    Shots(AimedShots),
    /// For a `height`.
    Jump(AimedJump),
}

/// The launches that reach a target.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AimedShots {
    /// The shots that hit, earliest first.
    pub solutions: Vec<AimedShot>,
    /// If the target is out of reach, the shot that comes nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest_miss: Option<AimedShot>,
    /// The shots that would hit, if each meets a wall or an obstacle on the way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<AimedShot>,
    /// What else must be set.
    #[serde(flatten)]
    pub engine: EngineSettings,
}

/// A launch, and when it is nearest to the target.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AimedShot {
    /// The launch velocity.
    pub velocity: Vec<f64>,
    /// The time of arrival.
    pub time: f64,
    /// The distance from the target at that time.
    pub miss: f64,
    /// If the engine counts per step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<ShotPerSecond>,
}

/// A shot in seconds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ShotPerSecond {
    /// The launch velocity.
    pub velocity: Vec<f64>,
}

/// The constants of a jump.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AimedJump {
    /// The launch speed, straight up.
    pub speed: f64,
    /// The size of gravity.
    pub gravity: f64,
    /// The time of the apex.
    pub time: f64,
    /// The height reached.
    pub height: f64,
    /// If the engine counts per step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<JumpPerSecond>,
    /// What else must be set.
    #[serde(flatten)]
    pub engine: EngineSettings,
}

/// A jump in seconds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JumpPerSecond {
    /// The launch speed.
    pub speed: f64,
    /// The size of gravity.
    pub gravity: f64,
}

/// Under a rule, what must be set for the numbers to hold.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EngineSettings {
    /// The rate of its steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz: Option<f64>,
    /// In Godot, the number to type on the body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damping: Option<f64>,
    /// What the project adds to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_damping: Option<f64>,
}
