//! The `truearc` command.

mod failure;

fn main() {}
