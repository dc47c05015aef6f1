//! The rows' times.

use truearc_message::error::Error;

use super::reading::Claim;

/// No game has run for 30 years: a clock past this counts from 1970.
pub const EPOCH: f64 = 1e9;

/// Each row's count of ticks: the loop's steps, or the units that were printed.
#[derive(Default)]
pub struct Clock {
    pub ticks: Vec<f64>,
    pub per_second: f64,
    /// What the log's clock read at the first row, if that can be the scenario's time.
    pub origin: Option<f64>,
    /// The most that printing can have changed a time by.
    pub error: f64,
    pub description: String,
    /// The slot whose numbers must not fall.
    pub slot: Option<usize>,
    /// Its cost above that of the sheet's likeliest clock.
    pub bits: f64,
    pub claims: Vec<Claim>,
    /// Why the user must say more before it can be used.
    pub objection: Option<Error>,
}

impl Clock {
    /// A row's time, when the first is at `start`. Dividing whole ticks once gives the same f64 as
    /// the scenario's own sample times.
    pub fn time(&self, row: usize, start: f64) -> f64 {
        let (first, tick) = (start * self.per_second, self.ticks[row]);
        let first = if (first - first.round()).abs() < 1e-9 { first.round() } else { first };
        (if first == self.ticks[0] { tick } else { tick - self.ticks[0] + first }) / self.per_second
    }

    /// The time from one row to the next, which is most likely one step.
    pub fn step(&self) -> f64 {
        (0..self.ticks.len()).map(|row| self.time(row, 0.0)).find(|&time| time > 0.0).unwrap_or(0.0)
    }
}
