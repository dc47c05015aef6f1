//! Cuts a log into segments, in each of which one recurrence holds. It needs no scenario.
//!
//! `series` turns rows into one number a frame. `partition` finds the cuts, and `law` fits what a frame
//! does between two of them. `cut` does that for a whole log, and `contacts` and `phases` read the result.

mod channel;
mod columns;
mod contacts;
mod cut;
mod law;
mod partition;
mod phases;
mod regression;
mod series;

pub(crate) use channel::{Channel, Segment};
pub(crate) use contacts::Contact;
pub(crate) use cut::Segments;
pub(crate) use law::{Estimate, Fit, Law};
#[cfg(feature = "logs")]
pub(crate) use series::Frames;
pub(crate) use series::Series;
