//! A survey as plain data.

use serde::Serialize;
use truearc_loop::Collision;
use truearc_model::rule::Rule;

use super::feel::Feel;
use super::stability::Stability;
use super::sweep::Run;

/// Several rules on one scenario. It serialises as `truearc compare` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SurveyResults {
    /// Each rule at each frame rate.
    pub results: Vec<RuleRun>,
    /// Each rule over all the frame rates.
    pub rules: Vec<RuleSummary>,
    /// What a player would feel under the exact motion.
    pub exact: Feel,
    /// The distance from the exact position within which a rule passes.
    pub tolerance: f64,
    /// The simplest textbook loop that passes at the rate nearest to the scenario's own, if any does.
    pub remedy: Option<Remedy>,
    /// The rules that cannot express the scenario.
    pub skipped: Vec<SkippedRule>,
}

/// One rule at one frame rate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleRun {
    /// The rule.
    pub rule: Rule,
    /// What it does at that rate.
    #[serde(flatten)]
    pub run: Run,
}

/// One rule over all the frame rates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleSummary {
    /// The rule.
    pub rule: Rule,
    /// For each thing that a player feels, the largest value over the rates less the smallest.
    pub spread: Feel,
    /// The frame rates below which the rule misbehaves.
    #[serde(flatten)]
    pub stability: Stability,
    /// The rule passes at every whole frame rate from this one to `highest_hz`. Lower rates may pass
    /// too.
    pub lowest_hz: Option<f64>,
    /// The highest rate that is vouched for.
    pub highest_hz: Option<f64>,
}

/// A rule that cannot express the scenario.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SkippedRule {
    /// The rule.
    pub rule: Rule,
    /// Why it cannot.
    pub reason: String,
}

/// A loop that keeps within the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Remedy {
    /// How it steps.
    pub rule: Rule,
    /// How it handles surfaces.
    pub collision: Collision,
    /// Its largest distance from the exact position.
    pub max_position_error: f64,
}
