//! Flags and value types that several commands share.

use std::path::PathBuf;

use crate::{Basis, Collision, Float, Rule, Scenario, Simulation};
use clap::Args;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::Host;

/// Rows that `trace` and `simulate` will print.
const MOST_ROWS: f64 = 1e8;

/// A finite number, with spaces around it allowed.
pub fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| "expected a finite number".to_owned())
}

pub fn magnitude(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &part| libm::hypot(length, part))
}

/// An output's name must end as its kind does, so that a slip cannot overwrite a scenario or a log.
fn with_extension(text: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let fits = path
        .extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)));
    if fits { Ok(path) } else { Err(format!("the file's name must end in .{}", extensions[0])) }
}

pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["svg"])
}

pub fn toml_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["toml"])
}

pub fn html_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["html", "htm"])
}

pub fn refuse_too_many_rows(scenario: &Scenario, hz: f64) -> Outcome {
    match scenario.duration() * hz {
        rows if rows > MOST_ROWS => Err(Failure::bad_input(format!(
            "{rows:.3e} rows are past the limit of {MOST_ROWS:e}; lower `hz` or `duration`"
        ))),
        _ => Ok(()),
    }
}

/// How a rule is run.
#[derive(Args)]
pub struct Stepping {
    /// f32 or f64 [default: the engine's own, else f64]
    #[arg(long, value_name = "TYPE")]
    float: Option<Float>,
    /// Substeps in each frame [default: the engine's own]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    substeps: Option<u32>,
    /// How surfaces are handled: reflect (after penetrating), time-of-impact, stop-short (1 ms
    /// before the impact), or least-overlap (flip one axis against a box). Engines' own contact solvers are not modelled
    #[arg(long, value_name = "WAY", default_value_t)]
    pub collision: Collision,
}

impl Stepping {
    pub fn of(&self, rule: Rule) -> Simulation {
        let simulation = Simulation::new(rule).collision(self.collision);
        let simulation = self.float.map_or(simulation, |float| simulation.float(float));
        self.substeps.map_or(simulation, |substeps| simulation.substeps(substeps))
    }

    pub fn contact_caveat(&self) -> String {
        format!(
            "walls and obstacles are handled by `{}`, as a hand-written loop would; engines' own contact solvers are not modelled",
            self.collision
        )
    }
}

pub fn note_basis(host: &dyn Host, rule: Rule) {
    if rule.basis() == Basis::Read {
        host.note(format!("`{rule}` rests on reading alone: the engine was not run"));
    }
}

/// What a user of an engine's rule must be told.
pub fn note_caveats(host: &dyn Host, rule: Rule) {
    note_basis(host, rule);
    if let Some(note) = rule.note().filter(|_| rule.version().is_some()) {
        host.note(format!("`{rule}`: {note}"));
    }
}
