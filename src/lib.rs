//! The exact motion of a body under gravity and drag.

mod num;
mod special;

pub use special::ei;
