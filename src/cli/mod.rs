//! The `truearc` command: flags in, and text, files and an exit status out.

mod adapters;
mod arguments;
mod disk;
mod ei;
mod failure;
mod golden;
mod init;
mod invocation;
mod paths;
mod printer;
mod process;
mod run;
mod suite;
mod terminal;

pub use run::main;
