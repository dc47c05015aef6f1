//! A quick first attempt at a smooth motion that has no closed form and no event.
//!
//! The solver keeps about 100 bits, and works out its formulas afresh for each panel. Nearly every
//! rounding to 53 bits is decided by some 75. So a draft lays the same formulas out once (`tape`),
//! expands them four numbers at a time and mostly in plain `f64` (`expansion`), and carries its own
//! estimate of the error (`covariance`). A value whose rounding that leaves open goes to the solver,
//! and so does a whole motion in which anything may happen.

mod covariance;
mod drafter;
mod expansion;
mod grade;
mod linearization;
mod panels;
mod series;
mod tape;
#[cfg(test)]
mod tests;

pub(crate) use panels::Draft;
