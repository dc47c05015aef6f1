//! The exact motion, against independent answers and what must hold of any motion.

mod bodies;
mod contacts;
mod events;
mod everyday;
mod formats;
mod laws;
mod levels;
mod motions;
mod precision;
mod reference;
mod structure;
mod textbook;
mod ties;
