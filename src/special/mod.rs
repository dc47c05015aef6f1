//! Special functions, series and roots: the kernels that own every cancellation. Nothing here
//! knows any physics.

mod convolve;
mod ei;
mod exponential;
mod expression;
mod kernels;
pub(crate) mod lanes;
mod polynomial;
pub(crate) mod vector;

pub(crate) use convolve::Convolve;
pub(crate) use ei::digits::ei as big_ei;
pub use ei::ei;
pub(crate) use expression::{ENDLESS, Expr, Gradient, JUDGED_ORDERS, VARIABLES};
pub(crate) use kernels::{DecayIntegrals, Kernels};
pub(crate) use polynomial::{Descent, Polynomial};
