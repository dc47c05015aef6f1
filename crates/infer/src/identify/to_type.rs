//! A fit's numbers as one types them into its engine.

use serde::Serialize;
use truearc_message::digits::roundest;
use truearc_model::rule::Rule;

/// The constants of a default project, where they are not the rule's own.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToType {
    /// The body's own damping, if the project adds to it.
    pub damping: Option<f64>,
    /// `combine`, or `replace` if the project's damping alone is too much.
    pub damp_mode: Option<&'static str>,
    /// In distance a step per step, if the engine counts so.
    pub gravity: Option<Vec<f64>>,
    #[serde(skip)]
    gravity_uncertainty: f64,
}

impl ToType {
    /// The damping and the gravity each come with their uncertainty.
    pub(super) fn of(
        rule: Rule,
        hz: f64,
        damping: Option<(f64, f64)>,
        gravity: (&[f64], f64),
    ) -> Option<Self> {
        let body = damping.zip(rule.project_damping()).map(|((total, within), project)| {
            if total + within < project {
                (total, "replace")
            } else {
                ((total - project).max(0.0), "combine")
            }
        });
        let per_step = |value: &f64| value / (hz * hz);
        let (damping, damp_mode) = body.unzip();
        (body.is_some() || rule.counts_per_step()).then(|| Self {
            damping,
            damp_mode,
            gravity: rule.counts_per_step().then(|| gravity.0.iter().map(per_step).collect()),
            gravity_uncertainty: per_step(&gravity.1),
        })
    }

    /// What to add to a damping and a gravity, as text. `within` is the damping's uncertainty.
    pub(crate) fn remarks(&self, within: f64) -> [String; 2] {
        // No engine's field holds more than an f32's digits.
        let tidy = |value: f64, within: f64| roundest(value, within.max(5e-7 * value.abs()));
        let damping = self.damping.map(|own| {
            let mode = if self.damp_mode == Some("replace") { ", mode Replace" } else { "" };
            format!(" (type {}{mode})", tidy(own, within))
        });
        let gravity = self.gravity.as_ref().map(|gravity| {
            let parts =
                gravity.iter().map(|&part| tidy(part, self.gravity_uncertainty).to_string());
            format!(" (type {})", parts.collect::<Vec<_>>().join(", "))
        });
        [damping, gravity].map(Option::unwrap_or_default)
    }
}
