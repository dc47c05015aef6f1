//! The `truearc` command: its flags, messages and exit statuses, on a terminal or in memory.

mod arguments;
mod commands;
mod disk;
mod failure;
mod host;
mod logs;
mod memory;
mod project;
mod terminal;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use commands::Command;
pub use failure::Failure;
pub(crate) use memory::read_scenario;
pub use memory::run;

/// The exact motion of a body under gravity and drag, and how far game integrators stray from it.
#[derive(Parser)]
#[command(
    name = "truearc",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  truearc init throw.toml                 write a starter scenario
  truearc trace throw.toml                its exact path, as CSV
  truearc check throw.toml game.log       measure a game's log against it
  truearc diff 60.log 144.log             the same game at two frame rates, with no scenario
  truearc compare throw.toml              every integrator and engine, at four frame rates
  truearc convert --from unity --to godot --damping 0.5 --hz 60 --to-hz 120

Exit status: 0 fine, 1 a check failed or there is no solution, 2 bad input, 3 the accuracy cannot
be kept, 4 a check is inconclusive. Wherever a file is read, `-` is standard input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command on this process's files and standard streams, and gives its exit status.
/// The arguments follow the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    // With the streams gone too, the status is all that can be said.
    let status = match parse(arguments).map(Command::run_on_terminal) {
        Ok(Ok(())) => 0,
        Ok(Err(failure)) => {
            if !failure.message.is_empty() {
                let _ = writeln!(io::stderr(), "{}", failure.message);
            }
            failure.status as u8
        }
        Err(usage) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
    };
    let _ = io::stdout().flush();
    status
}

fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    let arguments =
        with_numbers_shielded(["truearc".into()].into_iter().chain(arguments).collect());
    Cli::try_parse_from(arguments).map(|cli| cli.command)
}

/// `ei` takes a list of numbers such as `-inf` and `-1e-5`, which clap would read as flags. A
/// leading space, which the command trims, prevents that.
fn with_numbers_shielded(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "ei") {
        for argument in &mut arguments {
            if let Some(number) = argument
                .to_str()
                .filter(|text| text.starts_with('-') && text.parse::<f64>().is_ok())
            {
                *argument = format!(" {number}").into();
            }
        }
    }
    arguments
}
