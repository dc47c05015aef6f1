//! A check that failed, as the diagnosis is given it.

use truearc_log::{Log, Motion};
use truearc_oracle::Scenario;

/// A time, and the state then.
type Moment = (f64, Motion);

/// A check that failed.
pub(crate) struct Case<'a> {
    pub scenario: &'a Scenario,
    pub log: &'a Log,
    /// The exact motion at each row before any that is not finite.
    pub exact: &'a [Motion],
    /// The first row that failed, and the distance allowed.
    pub failure: usize,
    pub tolerance: f64,
    /// The velocity's tolerance, if that is what failed.
    pub velocity_tolerance: Option<f64>,
    /// Whether a run with these times and states would pass the same check.
    pub passes: &'a dyn Fn(&[Moment]) -> bool,
}

impl Case<'_> {
    /// The error at each row, in the quantity that failed.
    pub(super) fn errors(&self) -> impl Iterator<Item = f64> {
        let part = usize::from(self.velocity_tolerance.is_some());
        let columns = [self.log.position, self.log.velocity][part];
        let pairs = self.log.rows.iter().zip(self.exact);
        pairs.map(move |(row, exact)| columns.distance(row.motion()[part], exact[part]))
    }

    pub(super) fn allowed(&self) -> f64 {
        self.velocity_tolerance.unwrap_or(self.tolerance)
    }
}
