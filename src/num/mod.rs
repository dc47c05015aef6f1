//! Number types. Nothing here knows any physics.

pub(crate) mod cpu;
pub(crate) mod dd;
