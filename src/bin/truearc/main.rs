//! The `truearc` command.

mod arguments;
mod commands;
mod failure;
mod files;
mod json;
mod logs;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use commands::Command;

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
be kept. Wherever a file is read, `-` is standard input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Cli::parse_from(arguments_with_numbers_shielded()).command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if !failure.message.is_empty() {
                // With standard error gone too, the status is all that can be said.
                let _ = writeln!(io::stderr(), "{}", failure.message);
            }
            ExitCode::from(failure.status as u8)
        }
    }
}

/// `ei` takes a list of numbers such as `-inf` and `-1e-5`, which clap would read as flags. A
/// leading space, which the command trims, prevents that.
fn arguments_with_numbers_shielded() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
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
