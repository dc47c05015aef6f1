//! Special functions, series and roots: the kernels that own every cancellation. Nothing here
//! knows any physics.

mod convolve;
mod ei;
mod exponential;
mod kernels;
pub(crate) mod lanes;
mod polynomial;

pub(crate) use convolve::Convolve;
pub use ei::ei;
pub(crate) use kernels::{DecayIntegrals, Kernels};
pub(crate) use polynomial::Polynomial;
