//! Number types, special functions, formulas and series. Nothing here knows any physics.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[doc(hidden)]
pub mod bisection;
#[doc(hidden)]
pub mod convolve;
#[doc(hidden)]
pub mod ei_digits;
#[doc(hidden)]
pub mod expression;
mod horner;
#[doc(hidden)]
pub mod kernels;
#[doc(hidden)]
pub mod margins;
#[doc(hidden)]
pub mod num;
#[doc(hidden)]
pub mod polynomial;
pub mod special;
