//! The command, its API, the assertions and the manual, as a user meets them.

mod api;
mod bodies;
mod catalogue;
mod causes;
mod command;
mod commands;
mod diagnosis;
mod files;
mod golden;
mod golden_source;
mod identify;
mod log_verdicts;
mod logs;
mod manual;
mod play;
mod plots;
mod probe;
mod shots;
mod springs;
mod step_functions;
mod studies;
mod suite;
mod typed;
