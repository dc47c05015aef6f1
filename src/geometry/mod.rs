//! Shapes, and how far a body is from them. Nothing here knows any forces.

mod corner;
mod feature;
mod shape;
mod tree;

pub(crate) use corner::{Corner, Face, Signs};
pub(crate) use feature::Feature;
pub(crate) use shape::{Extent, Separation, Shape};
pub(crate) use tree::{Bounds, Tree};
