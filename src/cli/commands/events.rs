//! `truearc events`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::cli::failure::Outcome;
use crate::cli::host::Host;

/// Each apex, impact, rest and other event, with the exact state just after it, as JSON
#[derive(Args)]
#[command(after_help = "Example:\n  truearc events ball.toml")]
pub struct Events {
    /// A scenario file
    scenario: PathBuf,
    /// Accepted for uniformity: events are always JSON
    #[arg(long)]
    json: bool,
}

impl Events {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let scenario = host.read_scenario(&self.scenario)?;
        let mut lists = vec![list("events", &scenario.events()?)];
        let lost = scenario.lost_inputs()?;
        if !lost.is_empty() {
            lists.push(list("lost_inputs", &lost));
        }
        lost.iter().for_each(|input| host.note(input));
        host.print(format_args!("{{{}}}", lists.join(", ")))
    }
}

/// A field whose items have a line each.
fn list(name: &str, items: &[impl Serialize]) -> String {
    let lines: Vec<String> = items.iter().map(|item| format!("\n  {}", json!(item))).collect();
    format!("\"{name}\": [{}\n]", lines.join(","))
}
