//! Shapes, and how far a body is from them. Nothing here knows any forces.

mod corner;
mod feature;
pub mod margins;
mod shape;
mod tree;

pub use corner::{Corner, Face, Signs};
pub use feature::{Feature, Plane};
pub use shape::{Extent, Separation, Shape};
pub use tree::{Bounds, Tree};
