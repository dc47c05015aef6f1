//! Cheap integrators and engines' stepping rules, described as data.

mod basis;
mod conversion;
mod damping;
mod entry;
mod float;
mod handle;
mod scheme;
mod table;

pub use basis::Basis;
pub use damping::{Factor, Rate};
pub use float::Float;
pub use handle::Rule;
pub use scheme::{Clamp, FixedDrag, Formula, Operation, Scheme, Sequence};
