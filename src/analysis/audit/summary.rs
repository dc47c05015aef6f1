//! An audit as JSON and in one line.

use serde_json::{Value, json};

use super::{Audit, Bounce};
use crate::text::{json_number as number, significant};

impl serde::Serialize for Audit {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(output)
    }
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
    pub(in crate::analysis) fn first_fault(&self) -> Option<String> {
        let (name, time) = self.faults().into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(format!("the audit finds {name} from t = {} s", significant(time, 4)))
    }

    /// What [`serde::Serialize`] writes. Bounces too small for the run to show are left out.
    pub(crate) fn json(&self) -> Value {
        let bounces =
            self.bounces.iter().map(|Bounce { wall, obstacle, exact, observed, .. }| {
                let surface = if wall.is_some() { "wall" } else { "obstacle" };
                json!({
                    surface: wall.or(*obstacle),
                    "exact_time": number(exact.time), "time": number(observed.time),
                    "exact_apex": number(exact.apex), "apex": number(observed.apex),
                    "exact_energy": number(exact.energy), "energy": number(observed.energy),
                })
            });
        // Past the last bounce that the run shows, the exact ones are too small for any frame rate.
        let shown = self
            .bounces
            .iter()
            .rposition(|bounce| bounce.observed.time.is_some())
            .map_or(1, |last| last + 2);
        json!({
            "exact_bounces": self.bounces.len(),
            "bounces": bounces.take(shown).collect::<Vec<_>>(),
            "deepest_penetration": number(self.deepest),
            "tunnelling": self.tunnelling.is_some(),
            "gained_energy": self.gained_energy.is_some(),
            "endless_jitter": self.jitter.is_some(),
        })
    }

    /// One line on penetration and faults.
    #[cfg(feature = "study")]
    pub(crate) fn verdict(&self) -> String {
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
