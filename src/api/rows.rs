//! Rows of states, handed over one by one or all at once.

use std::ops::ControlFlow;

use serde::Serialize;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_oracle::{Scenario, Trajectory};

use crate::render::chart::Chart;

/// Takes rows as they are computed, so that they need no memory. It may break off.
pub trait Sink {
    /// The most rows that it will take.
    fn capacity(&self) -> f64;

    /// Comes before the first row, with the charts that the response will have.
    fn start(&mut self, scenario: &Scenario, charts: &[Chart]) -> ControlFlow<()>;

    /// A row: the state of each body.
    fn row(&mut self, states: &[State]) -> ControlFlow<()>;

    /// A row with more digits than an `f64` holds.
    fn digits(&mut self, time: f64, values: &[String]) -> ControlFlow<()>;
}

/// Rows held in memory: at most 10 million.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rows {
    /// The names of a row's values, such as t, x, y, vx, vy.
    pub columns: Vec<String>,
    /// The rows.
    pub samples: Vec<Vec<f64>>,
    /// If `digits` were asked for, the rows are here instead, as decimals.
    pub decimals: Vec<Vec<String>>,
}

impl Rows {
    pub(super) const CAPACITY: f64 = 1e7;
}

impl Sink for Rows {
    fn capacity(&self) -> f64 {
        Self::CAPACITY
    }

    fn start(&mut self, scenario: &Scenario, _: &[Chart]) -> ControlFlow<()> {
        self.columns = scenario.columns();
        ControlFlow::Continue(())
    }

    fn row(&mut self, states: &[State]) -> ControlFlow<()> {
        self.samples.push(State::row(states).collect());
        ControlFlow::Continue(())
    }

    fn digits(&mut self, time: f64, values: &[String]) -> ControlFlow<()> {
        self.decimals.push([&[truearc_message::text::exact(time)], values].concat());
        ControlFlow::Continue(())
    }
}

/// A row counts once for each of the scenario's bodies.
pub fn refuse_too_many_rows(scenario: &Scenario, rows: f64, capacity: f64) -> Result<()> {
    let capacity = (capacity / scenario.bodies().len() as f64).floor();
    if rows > capacity {
        let advice = "lower `hz` or `duration`";
        return Err(Error::invalid(format!(
            "{rows:.3e} rows are past the limit of {capacity:e}; {advice}"
        )));
    }
    Ok(())
}

/// Hands over the row at each sample time, until `take` breaks off.
pub(super) fn for_each_row(
    trajectory: &Trajectory,
    mut take: impl FnMut(&[State]) -> ControlFlow<()>,
) -> Result<()> {
    let end = if trajectory.scenario().bodies().len() == 1 {
        trajectory.try_samples().find_map(|it| it.map(|it| take(&[it]).break_value()).transpose())
    } else {
        trajectory.rows().find_map(|it| it.map(|it| take(&it).break_value()).transpose())
    };
    end.unwrap_or(Ok(()))
}
