//! A game's log as rows of motion. The feature `read` adds the reader of tables, console prints and
//! JSON.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod idle;
mod log;
#[doc(hidden)]
pub mod names;
mod precision;
#[cfg(feature = "read")]
mod reader;
mod row;

pub use log::Log;
#[cfg(feature = "read")]
#[doc(hidden)]
pub use reader::{Choice, Reading, Reads, Start, Target, every_number, read};
#[cfg(feature = "read")]
pub use reader::{LogOptions, MAX_BYTES, TimeUnit};
#[doc(hidden)]
pub use row::{Columns, Motion, Row};
