//! Game loops and engines' rules.

mod allocation;
mod engines;
mod simulation;
mod statements;
