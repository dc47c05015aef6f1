//! Number types. Nothing here knows any physics.

pub(crate) mod ball;
pub(crate) mod big;
pub(crate) mod cpu;
pub(crate) mod dd;
pub(crate) mod expansion;
pub(crate) mod fma;
#[cfg(feature = "mpfr")]
pub(crate) mod mp;
pub(crate) mod precision;
pub(crate) mod quad;
pub(crate) mod real;
pub(crate) mod triple;
pub(crate) mod unbounded;
pub(crate) mod wide;
