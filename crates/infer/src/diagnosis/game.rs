//! A supposed game loop.

use super::knob::{Fault, Knob};
use super::style::Habits;

/// A share of a number that is above a loop's rounding, and below anything that a log shows.
pub const TIE: f64 = 1e-10;

/// A game loop: its innocent choices, and its bugs.
#[derive(Clone, Debug)]
pub struct Game {
    pub style: Habits,
    pub faults: Vec<Fault>,
}

impl Game {
    pub fn fault(&self, is_wanted: impl Fn(Knob) -> bool) -> Option<&Fault> {
        self.faults.iter().find(|fault| is_wanted(fault.knob))
    }

    pub fn without_faults(&self) -> Self {
        Self { style: self.style.clone(), faults: Vec::new() }
    }
}

/// What one frame's contact did.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub time: f64,
    pub normal: [f64; 3],
    /// Across the surface, before and after.
    pub speeds: [f64; 2],
}
