//! What a scenario is made of: forces, surfaces, buttons and engines' rules, with their checks.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[doc(hidden)]
#[macro_use]
pub mod by_name;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod name;
pub mod rule;
pub mod scenario;
pub mod state;
pub mod vector;
