//! One module for each command: its flags, and what it does with them.

mod aim;
mod check;
mod compare;
mod convert;
mod diff;
mod ei;
mod events;
mod golden;
mod identify;
mod init;
mod rules;
mod simulate;
mod trace;

use clap::{CommandFactory, Subcommand, ValueEnum};
use clap_complete::Shell;

use crate::failure::Outcome;
use crate::files;

#[derive(Subcommand)]
pub enum Command {
    Init(init::Init),
    Trace(trace::Trace),
    Events(events::Events),
    Golden(golden::Golden),
    Check(check::Check),
    Diff(diff::Diff),
    Identify(identify::Identify),
    Simulate(simulate::Simulate),
    Compare(compare::Compare),
    Convert(convert::Convert),
    Aim(aim::Aim),
    Rules(rules::Rules),
    Ei(ei::Ei),
    /// Print the JSON Schema of a file format
    #[command(after_help = "Example:\n  truearc schema scenario > scenario.schema.json")]
    Schema {
        #[arg(ignore_case = true)]
        format: Format,
        /// Accepted for uniformity: a schema is always JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  truearc completions bash > truearc.bash")]
    Completions {
        shell: Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Scenario,
    Golden,
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Events(command) => command.run(),
            Self::Golden(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Identify(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Aim(command) => command.run(),
            Self::Rules(command) => command.run(),
            Self::Ei(command) => command.run(),
            Self::Schema { format, .. } => files::print(match format {
                Format::Scenario => {
                    include_str!("../../../../schemas/scenario.schema.json").trim_end()
                }
                Format::Golden => include_str!("../../../../schemas/golden.schema.json").trim_end(),
            }),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "truearc", &mut script);
                files::print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}
