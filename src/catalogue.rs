//! The standard scenarios.
