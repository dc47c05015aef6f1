//! The cause of a failed check: measure the loop, name what was measured, and confirm it.
//!
//! `replay` plays a loop with any `style` and any `knob` turned. `search` measures the knobs where
//! the log departs from the replay. `readings` knows the values that have a name, and `wording`
//! says them. `belief` decides which account to trust; when none does, nothing is said.

mod belief;
mod candidates;
mod case;
mod contacts;
mod coordinates;
mod evidence;
mod explanation;
mod flight;
mod game;
mod inquiry;
mod knob;
mod naming;
mod ratio;
mod readings;
mod replay;
mod search;
mod sound;
mod style;
mod terms;
mod wording;

pub(crate) use case::Case;
pub(crate) use inquiry::diagnose;
