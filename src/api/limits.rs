//! What a check allows.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_loop::Simulation;
use truearc_measure::Check;
use truearc_message::error::Result;
use truearc_model::rule::Rule;

use super::values::{number, require_not_negative};

/// What a check allows, and the rule to measure against in place of the exact motion.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Limits {
    /// The largest distance allowed [default: 1% of the path's size, and less in a direction or a second in which it moves little]
    #[arg(long, value_name = "X", value_parser = number)]
    pub tolerance: Option<f64>,
    /// The largest velocity error allowed [default: it must be the exact velocity, or the slope of the log's positions]
    #[arg(long, value_name = "X", value_parser = number)]
    pub velocity_tolerance: Option<f64>,
    /// The largest spin error allowed, in radians a second [default: 5% of the fastest spin]
    #[arg(long, value_name = "X", value_parser = number)]
    pub spin_tolerance: Option<f64>,
    /// The largest angle allowed from the exact orientation, in radians [default: 1% of the angle turned through, and a step's turn]
    #[arg(long, value_name = "X", value_parser = number)]
    pub orientation_tolerance: Option<f64>,
    /// The largest error allowed in each apex's height; without a tolerance for the position, bounces may then drift out of phase
    #[arg(long, value_name = "X", value_parser = number)]
    pub apex_tolerance: Option<f64>,
    /// The same for each bounce's time, in seconds
    #[arg(long, value_name = "T", value_parser = number)]
    pub impact_time_tolerance: Option<f64>,
    /// Measure against this rule's own steps, in place of the exact motion
    #[arg(long, value_name = "ID")]
    pub rule: Option<Rule>,
}

impl Limits {
    pub(super) fn apply<'a>(&self, mut check: Check<'a>) -> Result<Check<'a>> {
        let limits = [
            ("tolerance", self.tolerance, Check::tolerance as fn(_, _) -> _),
            ("velocity_tolerance", self.velocity_tolerance, Check::velocity_tolerance),
            ("spin_tolerance", self.spin_tolerance, Check::spin_tolerance),
            ("orientation_tolerance", self.orientation_tolerance, Check::orientation_tolerance),
            ("apex_tolerance", self.apex_tolerance, Check::apex_tolerance),
            ("impact_time_tolerance", self.impact_time_tolerance, Check::impact_time_tolerance),
        ];
        for (field, limit, set) in limits {
            require_not_negative(field, limit)?;
            check = limit.into_iter().fold(check, set);
        }
        Ok(self.rule.map(Simulation::new).into_iter().fold(check, Check::simulation))
    }
}
