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

use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::Host;
use crate::cli::terminal::TERMINAL;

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
    pub fn run_on_terminal(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Golden(command) => command.run(),
            Self::Ei(command) => command.run(),
            other => other.run(TERMINAL),
        }
    }

    pub fn run(self, host: &dyn Host) -> Outcome {
        match self {
            Self::Init(_) | Self::Golden(_) | Self::Ei(_) => {
                Err(Failure::bad_input("`init`, `golden` and `ei` run only on a terminal"))
            }
            Self::Trace(command) => command.run(host),
            Self::Events(command) => command.run(host),
            Self::Check(command) => command.run(host),
            Self::Diff(command) => command.run(host),
            Self::Identify(command) => command.run(host),
            Self::Simulate(command) => command.run(host),
            Self::Compare(command) => command.run(host),
            Self::Convert(command) => command.run(host),
            Self::Aim(command) => command.run(host),
            Self::Rules(command) => command.run(host),
            Self::Schema { format, .. } => host.print(match format {
                Format::Scenario => {
                    include_str!("../../../schemas/scenario.schema.json").trim_end()
                }
                Format::Golden => include_str!("../../../schemas/golden.schema.json").trim_end(),
            }),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut crate::cli::Cli::command(),
                    "truearc",
                    &mut script,
                );
                host.print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}
