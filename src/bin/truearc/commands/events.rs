//! `truearc events`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::failure::Outcome;
use crate::files;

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
    pub fn run(self) -> Outcome {
        let events = files::read_scenario(&self.scenario)?.events()?;
        let lines = events.iter().map(|event| format!("\n  {}", json!(event)));
        files::print(format_args!("{{\"events\": [{}\n]}}", lines.collect::<Vec<_>>().join(",")))
    }
}
