//! The phases of a log.

use serde::Serialize;
use truearc_message::digits::brief;
use truearc_message::table::Table;

const MOST_PHASES: usize = 24;

/// What the body is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum PhaseKind {
    /// It does not move.
    Standing,
    /// It moves, but not up or down.
    Running,
    /// It moves against gravity.
    Rising,
    /// It moves with gravity.
    Falling,
    /// It is stopped or turned at once.
    Contact,
}

/// A stretch of a log, and what was measured in it. Vectors are per second, on the log's axes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Phase {
    /// What the body is doing.
    pub kind: PhaseKind,
    /// The first line and the last.
    pub lines: [usize; 2],
    /// Their times.
    pub times: [f64; 2],
    /// The velocity at its start.
    pub velocity: Vec<f64>,
    /// The acceleration apart from any drag that was measured. Empty for a contact.
    pub acceleration: Vec<f64>,
    /// The decay rate of the velocity on each axis; 0 where the rows show none.
    pub drag_rate: Vec<f64>,
    /// For a contact, the speed out over the speed in.
    pub restitution: Option<f64>,
}

/// The first phases, one a row.
#[doc(hidden)]
pub fn phase_table(phases: &[Phase]) -> String {
    let list =
        |values: &[f64]| values.iter().map(|&value| brief(value)).collect::<Vec<_>>().join(", ");
    let mut table = Table::new(["phase", "lines", "from t", "velocity", "acceleration", "and"]);
    for phase in phases.iter().take(MOST_PHASES) {
        let more = match phase.restitution {
            Some(share) => format!("restitution {}", brief(share)),
            None if phase.drag_rate.iter().any(|&rate| rate != 0.0) => {
                format!("drag rate {}", list(&phase.drag_rate))
            }
            None => String::new(),
        };
        let (kind, lines) =
            (phase.kind.to_string(), format!("{}-{}", phase.lines[0], phase.lines[1]));
        table.push([
            kind,
            lines,
            brief(phase.times[0]),
            list(&phase.velocity),
            list(&phase.acceleration),
            more,
        ]);
    }
    let more = phases.len().checked_sub(MOST_PHASES).filter(|&count| count > 0);
    format!(
        "{table}{}",
        more.map_or(String::new(), |count| format!("\n  and {count} more, which the JSON lists"))
    )
}
