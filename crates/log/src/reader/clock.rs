//! The rows' times.

/// No game has run for 30 years: a clock past this counts from 1970.
pub const EPOCH: f64 = 1e9;

/// Each row's count of ticks: the loop's steps, or the units that were printed.
pub struct Clock {
    pub ticks: Vec<f64>,
    pub per_second: f64,
    /// What the log's clock read at the first row, if that can be the scenario's time.
    pub origin: Option<f64>,
    /// The most that printing can have changed a time by.
    pub error: f64,
    pub description: String,
}

impl Clock {
    pub fn exact(
        per_second: f64,
        ticks: Vec<f64>,
        origin: Option<f64>,
        description: String,
    ) -> Self {
        Self { ticks, per_second, origin, error: 0.0, description }
    }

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
