//! A fix in a game's own language.
//!
//! `parser` reads the notation of `Diagnosis::fix` into a `tree`, and `printer` writes that in a
//! `dialect`, of which each `language` has one. `vectors` writes out what a dialect lacks.

mod dialect;
mod language;
mod parser;
mod printer;
#[cfg(test)]
mod tests;
mod tree;
mod vectors;

pub use language::Language;
