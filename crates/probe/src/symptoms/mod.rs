//! The faults that steady runs show. Each file has the test for one, and its words.

pub mod by_segments;
pub mod divergence;
pub mod instability;
pub mod lost_input;
pub mod pace;
pub mod truncation;
pub mod tunnelling;
pub mod vanishing;
