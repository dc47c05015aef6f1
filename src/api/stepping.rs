//! How a rule is run.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_loop::{Collision, Simulation};
use truearc_model::rule::{Float, Rule};

/// How a rule is run.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Stepping {
    /// f32 or f64 [default: the engine's own, else f64]
    #[arg(long, value_name = "TYPE")]
    pub float: Option<Float>,
    /// Substeps in each frame [default: the engine's own]
    #[arg(long, value_name = "N")]
    pub substeps: Option<u32>,
    /// How surfaces are handled: reflect (after penetrating), time-of-impact, stop-short (1 ms
    /// before the impact), or least-overlap (flip one axis against a box). Engines' own contact solvers are not modelled
    #[arg(long, value_name = "WAY", default_value_t)]
    pub collision: Collision,
}

impl Stepping {
    pub(super) fn of(&self, rule: Rule) -> Simulation {
        let simulation = Simulation::new(rule).collision(self.collision);
        let simulation = self.float.map_or(simulation, |float| simulation.float(float));
        self.substeps.map_or(simulation, |substeps| simulation.substeps(substeps))
    }
}
