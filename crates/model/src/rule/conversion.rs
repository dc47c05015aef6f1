//! From a rule's damping number to the decay rate that it gives, and back.

use truearc_message::error::{Error, Result};

use super::handle::Rule;

impl Rule {
    /// Refuses a number that this rule's damping cannot be.
    #[doc(hidden)]
    pub fn validate_damping(self, damping: f64) -> Result<()> {
        let (most, range) = match self.scheme().factor().is_share() {
            true => (1.0, "a share, from 0 to 1"),
            false => (1e100, "a number from 0 to 1e100"),
        };
        match (0.0..=most).contains(&damping) {
            true => Ok(()),
            false => {
                Err(Error::invalid(format!("the damping of `{self}` is {range}, not {damping:?}")))
            }
        }
    }

    /// The rate k such that a second of frames at `hz` keeps e^(-k) of the velocity. It is NaN
    /// where no one share is kept.
    #[doc(hidden)]
    pub fn effective_rate(self, damping: f64, hz: f64) -> f64 {
        if self.scheme().is_friction() && damping != 0.0 {
            return f64::NAN;
        }
        let per_second = self.dampings_per_second(hz);
        self.scheme().factor().decay(damping, 1.0 / per_second) * per_second
    }

    /// The inverse of [`Rule::effective_rate`].
    #[doc(hidden)]
    pub fn damping_for(self, rate: f64, hz: f64) -> Option<f64> {
        if self.scheme().is_friction() {
            return (rate == 0.0).then_some(0.0);
        }
        let per_second = self.dampings_per_second(hz);
        self.scheme().factor().number_for(rate / per_second, 1.0 / per_second)
    }

    #[doc(hidden)]
    pub fn dampings_per_second(self, hz: f64) -> f64 {
        hz * f64::from(self.scheme().dampings(self.scheme().substeps()))
    }
}
