//! Joins flights at events.
//!
//! The body is always in a `mode`, which gives its forces and its guards. It flies (`flight`) until a
//! guard falls (`watch`) or a button's time comes. An `instant` then applies the impacts and the
//! buttons, and makes the `choice` of the next mode. An estimate of the error goes along
//! (`uncertainty`), and every sign is judged against it. If one is in doubt, the solver halts, to be
//! run again at a higher precision.

mod apex;
mod choice;
mod coincidence;
mod collision;
mod constraint;
mod context;
mod controller;
mod controls;
mod crush;
mod flight;
mod guard;
mod hold;
mod impact;
mod instant;
#[cfg(test)]
mod jacobians;
mod level;
mod mode;
mod narrowing;
mod onset;
mod pace;
mod rally;
mod run;
mod stance_watch;
mod stances;
mod state;
mod stopping;
mod stride;
mod swing;
mod taped;
mod taping;
mod throat;
mod touch;
mod uncertainty;
mod watch;
mod world;

pub(crate) use constraint::place;
pub(crate) use context::{ExactEvent, Solver};
pub(crate) use guard::leading;
pub(crate) use narrowing::{is_narrow, narrowed};
pub(crate) use touch::is_continuation;
pub(crate) use watch::Watched;
pub(crate) use world::{Contact, ContactId, World};
