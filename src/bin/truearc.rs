//! The `truearc` command. The library holds it, so that the Python package can be it too.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(truearc::cli::main(std::env::args_os().skip(1)))
}
