//! The rows' times.

/// No game has run for 30 years: a clock past this counts from 1970.
pub const EPOCH: f64 = 1e9;

/// The times of the rows.
pub struct Clock {
    /// Seconds since the first row.
    pub elapsed: Vec<f64>,
    /// What the log's clock read at the first row, if that can be the scenario's time.
    pub origin: Option<f64>,
    /// Each row's time as printed, when it needs no mending.
    pub verbatim: Option<Vec<f64>>,
    /// A rate, and each row's count of steps since the first, when rows lie on such a grid.
    pub grid: Option<(f64, Vec<f64>)>,
    /// The most that printing can have changed a time by.
    pub error: f64,
    pub description: String,
}

impl Clock {
    pub fn on_grid(hz: f64, steps: Vec<f64>, origin: Option<f64>, description: String) -> Self {
        let elapsed = steps.iter().map(|step| step / hz).collect();
        Self { elapsed, origin, verbatim: None, grid: Some((hz, steps)), error: 0.0, description }
    }

    /// The time from one row to the next, which is most likely one step.
    pub fn step(&self) -> f64 {
        self.elapsed.iter().copied().find(|&time| time > 0.0).unwrap_or(0.0)
    }

    /// Whether putting the first row at `start` moves the log's own clock.
    pub fn is_shifted(&self, start: f64) -> bool {
        self.origin.map_or(start != 0.0, |origin| origin != start)
    }

    /// Each row's time, when the first is at `start`.
    pub fn times(self, start: f64) -> Vec<f64> {
        let shifted = self.is_shifted(start);
        match (self.grid, self.verbatim) {
            // Dividing once gives the same f64 as the scenario's own sample times.
            (Some((hz, steps)), _) if (start * hz - (start * hz).round()).abs() < 1e-9 => {
                let first = (start * hz).round();
                steps.iter().map(|step| (first + step) / hz).collect()
            }
            (_, Some(times)) if !shifted => times,
            _ => self.elapsed.iter().map(|elapsed| start + elapsed).collect(),
        }
    }
}
