//! Plays a game at frame times of its own choosing, and finds what depends on them.
//!
//! A `script` of keys and a choice of frames make a `play`, which a `game` turns into a recording.
//! `runs` has those at steady rates, each `quantity` as a `track`. `per_frame` finds what is applied
//! once a frame, `symptoms` the other faults, and `ruling` puts them in order.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod fault;
mod feel;
mod game;
mod gap;
mod no_motion;
mod per_frame;
mod play;
mod probe;
mod quantity;
mod remarks;
mod report;
mod ruling;
mod runs;
mod script;
mod sound;
mod step_function;
mod symptoms;
mod track;

#[doc(hidden)]
pub use game::{Game, Recording};
#[doc(hidden)]
pub use play::Play;
pub use probe::Probe;
pub use report::{Followed, Probed};
pub use script::Keys;
#[doc(hidden)]
pub use step_function::probe_step;
