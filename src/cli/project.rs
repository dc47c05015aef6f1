//! The damping that an engine's project adds to every body's.

use clap::Args;

use super::failure::{Failure, Outcome};
use super::logs::not_negative;
use crate::Rule;

#[derive(Args)]
pub struct Project {
    /// What a Godot project adds to each body's damping. Give 0 for the damp mode Replace, and for a
    /// 2D body in Godot 3 [default: 0.1]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    project_damping: Option<f64>,
}

impl Project {
    /// What the project adds under this rule, if its engine adds any.
    pub fn damping(&self, rule: Rule) -> Option<f64> {
        rule.project_damping().map(|default| self.project_damping.unwrap_or(default))
    }

    /// Refuses the flag where it would change nothing.
    pub fn require_use(&self, rules: &[Option<Rule>]) -> Outcome {
        let takes_it = |rule: &Rule| rule.project_damping().is_some();
        if self.project_damping.is_none() || rules.iter().flatten().any(takes_it) {
            return Ok(());
        }
        let names: Vec<_> = Rule::all().filter(takes_it).map(|rule| format!("`{rule}`")).collect();
        Err(Failure::bad_input(format!("--project-damping is only for {}", names.join(" and "))))
    }

    /// What to type on a body whose damping is to be `total`.
    pub fn to_type(&self, rule: Rule, total: f64) -> Result<f64, String> {
        let own = rule.body_damping(total, self.damping(rule).unwrap_or(0.0));
        own.map_err(|error| format!("{error}; that mode is --project-damping 0"))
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
