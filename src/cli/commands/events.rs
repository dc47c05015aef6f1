//! `truearc events`

use std::path::PathBuf;

use clap::Args;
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
        let events = host.read_scenario(&self.scenario)?.events()?;
        let lines = events.iter().map(|event| format!("\n  {}", json!(event)));
        host.print(format_args!("{{\"events\": [{}\n]}}", lines.collect::<Vec<_>>().join(",")))
    }
}
