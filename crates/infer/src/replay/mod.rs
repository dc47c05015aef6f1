//! The cause of a failed check: the edits to the scenario's own loop that reproduce the log.
//!
//! A `hypothesis` is a `style`, which is no bug, and some of `edit`. `play` runs one against the
//! `evidence`. `search` tries the `proposals`, fits their numbers, and swaps those for `known` ones.
//! Each is priced in bits, with the `remainder` of the log that it leaves, and `verdict` words the
//! cheapest.

mod case;
mod clock;
mod constant_wording;
mod contact_wording;
mod contacts;
mod edit;
mod evidence;
mod fit;
mod hypothesis;
mod known;
mod play;
mod proposals;
mod remainder;
mod search;
mod sound;
mod style;
mod verdict;
mod wording;

pub(crate) use case::Case;
pub(crate) use verdict::diagnose;
