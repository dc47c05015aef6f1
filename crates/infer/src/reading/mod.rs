//! Chooses among the readings that the reader offers for a text. A reading costs its prior plus the
//! description length of its rows.

pub(crate) mod bodies;
mod choose;
mod read;
mod score;
mod start;
