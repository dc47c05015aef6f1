//! An audit as its JSON has it.

use serde::Serialize;
use truearc_message::text::serialize_number;

/// An [`Audit`](super::Audit) in brief.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AuditSummary {
    /// How many bounces the exact motion has.
    pub exact_bounces: usize,
    /// In order of time. Bounces too small for the run to show are left out.
    pub bounces: Vec<BounceSummary>,
    /// How far the body went into a wall or an obstacle.
    #[serde(serialize_with = "serialize_number")]
    pub deepest_penetration: f64,
    /// Whether the body passes through a surface.
    pub tunnelling: bool,
    /// Whether a bounce leaves more energy than it found.
    pub gained_energy: bool,
    /// Whether the body keeps hopping where it should rest.
    pub endless_jitter: bool,
}

/// An exact bounce, and the run's own if it shows one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BounceSummary {
    /// The wall's index, if it is on a wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<usize>,
    /// The obstacle's index, if it is on an obstacle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<usize>,
    /// When the exact bounce happens.
    #[serde(serialize_with = "serialize_number")]
    pub exact_time: Option<f64>,
    /// When the run's does.
    #[serde(serialize_with = "serialize_number")]
    pub time: Option<f64>,
    /// The greatest exact height before the next bounce, against gravity and from the origin.
    #[serde(serialize_with = "serialize_number")]
    pub exact_apex: Option<f64>,
    /// The same height in the run.
    #[serde(serialize_with = "serialize_number")]
    pub apex: Option<f64>,
    /// The exact energy per unit mass after it.
    #[serde(serialize_with = "serialize_number")]
    pub exact_energy: Option<f64>,
    /// The same energy in the run.
    #[serde(serialize_with = "serialize_number")]
    pub energy: Option<f64>,
}
