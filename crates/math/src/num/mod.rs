//! Number types. Nothing here knows any physics.

pub mod ball;
pub mod big;
pub mod cpu;
pub mod dd;
pub mod expansion;
pub mod fma;
#[cfg(feature = "mpfr")]
pub mod mp;
pub mod precision;
pub mod quad;
pub mod real;
pub mod triple;
pub mod unbounded;
pub mod wide;
