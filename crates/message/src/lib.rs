//! What truearc tells its user: errors, notes, and numbers and tables as text.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[doc(hidden)]
pub mod digits;
pub mod error;
#[doc(hidden)]
pub mod names;
pub mod note;
pub mod setting;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;
