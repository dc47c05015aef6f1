//! What made a log: its rule, its constants and its bugs. Needs the feature `study`.
#![allow(missing_docs)]

pub mod diagnosis;
pub mod identify;
