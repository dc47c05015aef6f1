//! A scenario as another language holds it. Numbers in bulk cross over as flat rows.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use truearc_message::error::{Error, Result};
use truearc_message::setting::Spelling;
use truearc_model::state::State;
use truearc_oracle::{Scenario, Trajectory};

use super::rows::{Rows, for_each_row, refuse_too_many_rows};
use super::source::{Source, scenario_of_keys};

/// A scenario that is solved when it is first asked for a state, and keeps its solution.
#[derive(Debug)]
pub struct CachedScenario {
    scenario: Scenario,
    trajectory: OnceLock<Result<Trajectory>>,
}

impl From<Scenario> for CachedScenario {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, trajectory: OnceLock::new() }
    }
}

impl CachedScenario {
    /// From a scenario file.
    ///
    /// # Errors
    ///
    /// As [`Scenario::from_toml`], with the line shown.
    pub fn read(source: &Source) -> Result<Self> {
        source.scenario(&Spelling::Rust).map(Self::from)
    }

    /// From a file's keys, as a JSON object.
    ///
    /// # Errors
    ///
    /// As [`Scenario::from_toml`].
    pub fn from_keys(keys: &str) -> Result<Self> {
        scenario_of_keys(keys).map(Self::from)
    }

    /// The scenario itself.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The keys that [`CachedScenario::from_keys`] takes.
    pub fn keys(&self) -> String {
        serde_json::to_string(&self.scenario.table).expect("numbers, names and lists serialise")
    }

    /// The rows of `truearc trace`, end to end.
    ///
    /// # Errors
    ///
    /// Past 10 million rows, and as [`Scenario::trajectory`].
    pub fn samples(&self) -> Result<Vec<f64>> {
        let count = self.scenario.sample_count();
        refuse_too_many_rows(&self.scenario, count as f64, Rows::CAPACITY)?;
        let mut rows = Vec::with_capacity(count as usize * self.scenario.columns().len());
        for_each_row(&self.trajectory().clone()?, |row| {
            rows.extend(State::row(row));
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }

    /// A row for each time, end to end. A time may be past the duration.
    ///
    /// # Errors
    ///
    /// As [`Trajectory::state_at`].
    pub fn states_at(&self, times: &[f64]) -> Result<Vec<f64>> {
        let end = times.iter().copied().filter(|time| *time <= 1e100).fold(0.0, f64::max);
        let whole = (end <= self.scenario.duration()).then(|| self.trajectory().clone().ok());
        let trajectory =
            whole.flatten().map_or_else(|| Trajectory::until(&self.scenario, end), Ok)?;
        let mut rows = Vec::new();
        for &time in times {
            rows.extend(State::row(&trajectory.states_at(time)?));
        }
        Ok(rows)
    }

    fn trajectory(&self) -> &Result<Trajectory, Error> {
        self.trajectory.get_or_init(|| self.scenario.trajectory())
    }
}
