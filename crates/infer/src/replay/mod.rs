//! The cause of a failed check: the edits to the scenario's own loop that reproduce the log.
//!
//! A `hypothesis` is a `style`, which is no bug, and some of `edit`. `play` runs one against the
//! `evidence`. `search` tries the `proposals`, and `refine` fits their numbers and swaps those for
//! `known` ones. `verdict` prices each loop in bits, with the `remainder` of the log that it leaves,
//! and `wording` says the cheapest.

mod case;
mod clock;
mod contacts;
mod edit;
mod evidence;
mod fit;
mod hypothesis;
mod inquiry;
mod known;
mod play;
mod proposals;
mod refine;
mod remainder;
mod search;
mod style;
mod verdict;
mod wording;

pub(crate) use case::Case;
pub(crate) use inquiry::diagnose;
