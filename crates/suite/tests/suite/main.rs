//! The suite, on the project's own rules and on faults that are put into them.

mod engines;
mod faults;
mod fuzzer;
mod verdicts;
