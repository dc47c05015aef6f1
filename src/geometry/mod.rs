//! Shapes, and how far a body is from them. Nothing here knows any forces.

mod shape;

pub(crate) use shape::{Extent, Separation, Shape};
