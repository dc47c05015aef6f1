//! The damping that an engine's project adds to every body's.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_message::error::Result;
use truearc_message::setting::Setting;
use truearc_model::rule::Rule;

use super::values::{number, require, require_not_negative};

/// The damping that an engine's project adds to every body's.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Project {
    /// What a Godot project adds to each body's damping. Give 0 for the damp mode Replace, and for a
    /// 2D body in Godot 3 [default: 0.1]
    #[arg(long, value_name = "X", value_parser = number)]
    pub project_damping: Option<f64>,
}

impl Project {
    /// What the project adds under this rule, if its engine adds any.
    pub(super) fn damping(&self, rule: Rule) -> Option<f64> {
        rule.project_damping().map(|default| self.project_damping.unwrap_or(default))
    }

    /// Refuses the option where it would change nothing.
    pub(super) fn require_use(&self, rules: &[Option<Rule>]) -> Result<()> {
        require_not_negative("project_damping", self.project_damping)?;
        let takes_it = |rule: &Rule| rule.project_damping().is_some();
        let names: Vec<_> = Rule::all().filter(takes_it).map(|rule| format!("`{rule}`")).collect();
        require(
            self.project_damping.is_none() || rules.iter().flatten().any(takes_it),
            &format!("{{project_damping}} is only for {}", names.join(" and ")),
        )
    }

    /// What to type on a body whose damping is to be `total`.
    pub(super) fn to_type(&self, rule: Rule, total: f64) -> Result<f64> {
        rule.body_damping(total, self.damping(rule).unwrap_or(0.0)).map_err(|error| {
            error.reworded(|note| note.and("; that mode is")).suggest(Setting::ProjectDamping, 0)
        })
    }
}

/// Where a body's number goes, for the line that gives it.
pub fn describe(project: f64) -> String {
    if project == 0.0 {
        "with the damp mode Replace, or a project's damping of 0".to_owned()
    } else {
        format!("to which the project adds its {project}")
    }
}
