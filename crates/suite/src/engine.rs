//! What the suite asks of an engine.

use truearc_measure::Observation;
use truearc_message::error::Error;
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

/// What came of a trial.
pub enum Answer {
    /// The engine ran it.
    Runs(Runs),
    /// The engine cannot express it.
    Skipped,
    /// The engine crashed, or printed nothing.
    Failed(Error),
    /// What it printed cannot be judged.
    Unreadable(Error),
}

/// A physics engine, behind its adapter.
pub trait Engine {
    /// An answer for each trial.
    fn run(&mut self, trials: &[Trial]) -> Vec<Answer>;
}

impl<F: FnMut(&Scenario) -> Option<Runs>> Engine for F {
    fn run(&mut self, trials: &[Trial]) -> Vec<Answer> {
        trials.iter().map(|it| self(&it.scenario).map_or(Answer::Skipped, Answer::Runs)).collect()
    }
}
