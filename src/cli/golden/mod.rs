//! `truearc golden`

mod command;
mod difference;
mod format;

pub use command::Golden;
