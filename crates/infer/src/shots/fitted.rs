//! What a fit of test shots finds.

use serde::Serialize;
use truearc_message::text::serialize_number;
use truearc_oracle::Scenario;

/// The launch speed and the drag that a table of test shots shows.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ShotFit {
    /// The simplest law that fits, if any does.
    pub launcher: Option<FittedLauncher>,
    /// The other laws that fit as well, with a drag that is clearly not 0.
    pub rivals: Vec<String>,
    /// The best fit of each law, simplest first.
    pub laws: Vec<FittedLauncher>,
    /// How many shots were fitted.
    pub shots: usize,
    /// Whether there are more measurements than a law with drag has unknowns, so that it could fail.
    pub tested: bool,
    /// The standard deviation of a length, if the table was fitted as measured data.
    pub scatter: Option<f64>,
    /// The longest shot of that launcher.
    #[serde(skip)]
    pub scenario: Option<Scenario>,
}

/// The best fit of one law of drag. An uncertainty is two standard deviations.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FittedLauncher {
    /// `none`, `linear` or `quadratic`.
    pub law: String,
    /// Whether its misses are within the table's digits or scatter, and about as small as any law's.
    pub fits: bool,
    /// The launch speed.
    pub speed: f64,
    /// How far it may be off.
    #[serde(serialize_with = "serialize_number")]
    pub speed_uncertainty: f64,
    /// The `rate` of linear drag or the `coefficient` of quadratic drag, as a scenario takes it.
    pub drag: f64,
    /// How far it may be off.
    #[serde(serialize_with = "serialize_number")]
    pub drag_uncertainty: f64,
    /// The size of gravity.
    pub gravity: f64,
    /// How far it may be off, if it was fitted.
    #[serde(serialize_with = "serialize_number")]
    pub gravity_uncertainty: Option<f64>,
    /// The root mean square of the misses in length.
    pub miss: f64,
    /// The same for the times of flight, if there are any.
    pub time_miss: Option<f64>,
    /// The line of the shot that fits worst.
    pub worst_line: usize,
}
