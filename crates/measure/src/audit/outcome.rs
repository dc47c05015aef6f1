//! What an audit finds.

use serde::Serialize;
use truearc_message::text::significant;

use super::summary::{AuditSummary, BounceSummary};

/// What is measured of a bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// When it happens.
    pub time: Option<f64>,
    /// The greatest height before the next one, against gravity and from the origin.
    pub apex: Option<f64>,
    /// The energy per unit mass after it.
    pub energy: Option<f64>,
}

/// An exact bounce, and the run's own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// As [`Event::wall`](truearc_oracle::Event::wall).
    pub wall: Option<usize>,
    /// As [`Event::obstacle`](truearc_oracle::Event::obstacle).
    pub obstacle: Option<usize>,
    /// Of the exact motion.
    pub exact: Measures,
    /// Of the run; all `None` if it does not show this bounce.
    pub observed: Measures,
    /// Its place among the exact events.
    pub(crate) event: usize,
}

/// What a run's contacts were like. Each fault is the time at which it first shows. It
/// serialises as an [`AuditSummary`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(into = "AuditSummary")]
#[cfg_attr(feature = "schema", schemars(with = "AuditSummary"))]
#[non_exhaustive]
pub struct Audit {
    /// In order of time.
    pub bounces: Vec<Bounce>,
    /// How far the body went into a wall or an obstacle.
    pub deepest: f64,
    /// The body passes through a surface.
    pub tunnelling: Option<f64>,
    /// A bounce leaves more energy than it found.
    pub gained_energy: Option<f64>,
    /// The body keeps hopping where it should rest.
    pub jitter: Option<f64>,
}

impl Audit {
    /// The faults found, by name, each with the time at which it first shows.
    pub fn faults(&self) -> Vec<(&'static str, f64)> {
        let all = [
            ("tunnelling", self.tunnelling),
            ("gained energy", self.gained_energy),
            ("endless jitter", self.jitter),
        ];
        all.into_iter().filter_map(|(name, time)| Some((name, time?))).collect()
    }

    /// Whether any fault was found.
    pub fn has_fault(&self) -> bool {
        !self.faults().is_empty()
    }

    /// The earliest fault, as the reason for a verdict.
    pub(crate) fn first_fault(&self) -> Option<String> {
        let (name, time) = self.faults().into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(format!("the audit finds {name} from t = {} s", significant(time, 4)))
    }

    /// One line on penetration and faults.
    #[doc(hidden)]
    pub fn verdict(&self) -> String {
        let faults: Vec<String> = self
            .faults()
            .iter()
            .map(|(name, time)| format!("{name} from t = {}", significant(*time, 4)))
            .collect();
        let faults = if faults.is_empty() {
            "no tunnelling, gained energy or endless jitter".to_owned()
        } else {
            faults.join("; ")
        };
        format!("deepest penetration {}; {faults}", significant(self.deepest, 3))
    }
}

impl From<Audit> for AuditSummary {
    fn from(audit: Audit) -> Self {
        let bounces =
            audit.bounces.iter().map(|&Bounce { wall, obstacle, exact, observed, .. }| {
                BounceSummary {
                    wall,
                    obstacle,
                    exact_time: exact.time,
                    time: observed.time,
                    exact_apex: exact.apex,
                    apex: observed.apex,
                    exact_energy: exact.energy,
                    energy: observed.energy,
                }
            });
        // Past the last bounce that the run shows, the exact ones are too small for any frame rate.
        let last_seen = audit.bounces.iter().rposition(|bounce| bounce.observed.time.is_some());
        let shown = last_seen.map_or(1, |last| last + 2);
        Self {
            exact_bounces: audit.bounces.len(),
            bounces: bounces.take(shown).collect(),
            deepest_penetration: audit.deepest,
            tunnelling: audit.tunnelling.is_some(),
            gained_energy: audit.gained_energy.is_some(),
            endless_jitter: audit.jitter.is_some(),
        }
    }
}
