//! A loop's causes in words, with the user's own numbers, and the lines of code that mend them.

mod constant;
pub mod contact;
mod coordinates;
mod edits;
mod sound;
