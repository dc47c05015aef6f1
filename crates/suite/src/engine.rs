//! What the suite asks of an engine.

use truearc_measure::Observation;
use truearc_message::error::Result;
use truearc_oracle::Scenario;

/// For each body, an observation after each step.
pub type Runs = Vec<Vec<Observation>>;

/// One run that is wanted.
pub struct Trial<'a> {
    /// The scenario's.
    pub name: &'a str,
    /// Its `hz` is the rate at which to step.
    pub scenario: Scenario,
}

/// A physics engine, behind its adapter.
pub trait Engine {
    /// For each trial its runs, or `None` if the engine cannot express it.
    fn run(&mut self, trials: &[Trial]) -> Vec<Result<Option<Runs>>>;
}

impl<F: FnMut(&Scenario) -> Option<Runs>> Engine for F {
    fn run(&mut self, trials: &[Trial]) -> Vec<Result<Option<Runs>>> {
        trials.iter().map(|trial| Ok(self(&trial.scenario))).collect()
    }
}
