//! Finds what a game applies once a frame, whatever the frame's length.
//!
//! An instant changes nothing in a sound game. `padding` puts some after every frame, to see
//! whether and when they do. `burst` puts many at that time, `law` fits how their effect grows with
//! their number, and `wording` names it.

mod burst;
mod law;
mod padding;
mod search;
mod wording;

pub use search::{Outcome, search};
