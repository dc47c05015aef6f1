//! `truearc golden`

mod command;
mod difference;

pub use command::Golden;
