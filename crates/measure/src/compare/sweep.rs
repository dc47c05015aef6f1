//! What a rule does at each frame rate.

use serde::Serialize;
use truearc_message::text::serialize_number;

use super::feel::Feel;
use super::stability::Stability;
use crate::audit::Audit;
use crate::judge::Verdict;

/// One rule over all the frame rates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sweep {
    /// One for each frame rate, in the order given.
    pub runs: Vec<Run>,
    /// For each thing that a player feels, the largest value over the rates less the smallest.
    pub spread: Feel,
    /// The frame rates below which the rule misbehaves.
    pub stability: Stability,
    /// The distance allowed from the exact position. The default allows less in a direction or a
    /// second in which the body moves little, as [`Check`](crate::Check)'s does.
    pub tolerance: f64,
    /// The rule passes at every whole frame rate from this one to `highest_hz`. `None` if no rate up
    /// to 20,000 Hz passes with room to spare. Lower rates may pass too.
    pub lowest_hz: Option<f64>,
    /// The highest rate that is vouched for. The error there leaves room to spare, and is falling.
    pub highest_hz: Option<f64>,
}

/// One rule at one frame rate. An error is infinite if the rule overflowed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Run {
    /// The frame rate.
    pub hz: f64,
    /// What [`Check`](crate::Check) says of this run: a pass or a failure.
    pub verdict: Verdict,
    /// Why it fails, if it keeps within the distance allowed.
    pub reason: Option<String>,
    /// The largest distance from the exact position.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_error: f64,
    /// The largest difference from the exact velocity.
    #[serde(serialize_with = "serialize_number")]
    pub max_velocity_error: f64,
    /// The largest angle from the exact orientation, if a body has one.
    #[serde(serialize_with = "serialize_number")]
    pub max_orientation_error: Option<f64>,
    /// The signed order of convergence from the previous rate. `None` for the first rate, and
    /// where only rounding is left.
    pub order: Option<f64>,
    /// What a player feels.
    pub feel: Feel,
    /// The largest position error under uneven frames.
    pub uneven: Uneven,
    /// Its bounces against the exact ones, if there is a wall or an obstacle.
    pub audit: Option<Audit>,
    /// With obstacles: the frames in which the body's path met something and it did not bounce.
    pub missed_bounces: Option<usize>,
    /// With obstacles: the bounces whose normal was more than 15° from that of the first touch, or
    /// that were off nothing.
    pub wrong_way_bounces: Option<usize>,
    /// Whether the engine's speed clamp acted.
    pub speed_clamped: bool,
}

/// The largest position error under each kind of uneven [`Frames`](truearc_loop::Frames); `None` if the rule cannot take it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Uneven {
    /// Under [`Frames::Jitter`](truearc_loop::Frames::Jitter).
    #[serde(serialize_with = "serialize_number")]
    pub jitter: Option<f64>,
    /// Under [`Frames::Hitch`](truearc_loop::Frames::Hitch).
    #[serde(serialize_with = "serialize_number")]
    pub hitch: Option<f64>,
    /// Under [`Frames::WholeMilliseconds`](truearc_loop::Frames::WholeMilliseconds).
    #[serde(serialize_with = "serialize_number")]
    pub whole_milliseconds: Option<f64>,
}
