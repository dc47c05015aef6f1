//! What the user asks of a comparison.

use truearc_message::error::Error;

/// The rate that most games are tuned at.
const TUNED_HZ: f64 = 60.0;

/// How logs are compared.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DiffOptions {
    pub(super) tolerance: Option<f64>,
    pub(super) tuned_hz: f64,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { tolerance: None, tuned_hz: TUNED_HZ }
    }
}

impl DiffOptions {
    /// The largest distance allowed between two logs at one time, even for a loop with no bug.
    pub fn tolerance(self, distance: f64) -> Self {
        Self { tolerance: Some(distance), ..self }
    }

    /// The frame rate whose feel a fix keeps. It is 60 by default.
    pub fn tuned_hz(self, hz: f64) -> Self {
        Self { tuned_hz: hz, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if let Some(bad) = self.tolerance.filter(|it| !(0.0..f64::INFINITY).contains(it)) {
            let text = format!("the tolerance must be a finite number, 0 or more, not {bad}");
            return Err(Error::invalid(text));
        } else if !(1.0..=1e6).contains(&self.tuned_hz) {
            let text = format!("the tuned rate must be from 1 to 1e6 Hz, not {}", self.tuned_hz);
            return Err(Error::invalid(text));
        }
        Ok(())
    }
}
