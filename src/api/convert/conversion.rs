//! The answers of `convert`.

use serde::Serialize;
use truearc_message::text::serialize_number;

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
    /// Every figure of the spring.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spring: Option<ConvertedSpring>,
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

/// A spring, and how it moves when it is let go from rest.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ConvertedSpring {
    /// The force for each unit of distance.
    pub stiffness: f64,
    /// The force for each unit of speed.
    pub damping: f64,
    /// The mass that those are for.
    pub mass: f64,
    /// It is 1 for critical damping.
    pub damping_ratio: f64,
    /// Without damping, in hertz.
    pub frequency: f64,
    /// Without damping, in seconds.
    pub period: f64,
    /// The seconds from one peak to the next, if it swings.
    pub damped_period: Option<f64>,
    /// The share of the first distance by which it passes the anchor.
    pub overshoot: f64,
    /// When it last comes within the band, in seconds. Without damping it never stays there.
    pub settling_time: Option<f64>,
    /// The band, as a share of the first distance.
    pub within: f64,
}

/// The answer so far.
#[derive(Default)]
pub(super) struct Answer {
    pub(super) result: Conversion,
    pub(super) paragraphs: Vec<String>,
    pub(super) remarks: Vec<String>,
}
