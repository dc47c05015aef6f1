//! `truearc rules`

use crate::Rule;
use clap::Args;
use serde_json::json;

use crate::cli::failure::Outcome;
use crate::cli::host::Host;
use crate::render::table::Table;
use crate::render::text;

const KEY: &str = "G is v += g h, D(f) is v *= f, and P is p += v h (P(f) is p += f v h), where h is the step, s a substep, c the rule's \
    damping number and f the law's acceleration. `recorded` means that the rule reproduces a recording of the \
    engine; `read` means that the engine was not run, and the rule rests on reading alone.";

/// List the integrators and engines, with each one's step
#[derive(Args)]
#[command(after_help = "Example:\n  truearc rules --json")]
pub struct Rules {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let rules = Rule::all().map(|rule| {
            json!({ "rule": rule.id(), "step": rule.describe_step(), "float": rule.float().to_string(), "version": rule.version(), "basis": rule.basis().to_string(), "note": rule.note(), "project_damping": rule.project_damping() })
        });
        host.answer(self.json, &json!({ "rules": rules.collect::<Vec<_>>() }), Self::text)
    }

    fn text() -> String {
        let (mut table, mut notes) = (
            Table::new(["rule", "step", "float", "basis", "version"]),
            Table::new(["rule", "note"]),
        );
        for rule in Rule::all() {
            table.push(
                [
                    rule.id(),
                    &rule.describe_step(),
                    &rule.float().to_string(),
                    &rule.basis().to_string(),
                    rule.version().unwrap_or(""),
                ]
                .map(str::to_owned),
            );
            if let Some(note) = rule.note() {
                notes.push([rule.id(), note].map(str::to_owned));
            }
        }
        format!("{table}\n\n{}\n\n{notes}", text::wrap(KEY))
    }
}
