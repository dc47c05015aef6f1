//! A scenario, with all that a run of it is held to.

use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_oracle::{Event, Scenario};

use crate::floor::{floor, lever};

/// Runs are compared at the samples of this rate, which divides every other.
pub(crate) const SAMPLE_HZ: f64 = 60.0;
/// In seconds. A shorter motion has too few samples to judge, and a longer one too many steps to print.
const DURATIONS: std::ops::RangeInclusive<f64> = 0.25..=20.0;

pub(crate) struct Case {
    pub name: String,
    pub scenario: Scenario,
    /// Every body's state, at each sample.
    pub exact: Vec<Vec<State>>,
    pub events: Vec<Event>,
    /// For each body, the length that turns an angle into a distance.
    pub levers: Vec<f64>,
    pub floor: f64,
}

impl Case {
    pub fn new(name: String, scenario: &Scenario, slop: f64) -> Result<Self> {
        if !DURATIONS.contains(&scenario.duration()) {
            let (least, most) = DURATIONS.into_inner();
            return Err(Error::invalid(format!(
                "the suite needs a `duration` from {least} to {most} s"
            )));
        }
        let scenario = scenario.to_builder().hz(SAMPLE_HZ).build()?;
        let trajectory = scenario.trajectory()?;
        let exact = trajectory.rows().collect::<Result<Vec<_>>>()?;
        let events = trajectory.timed_events()?;
        Ok(Self {
            name,
            levers: scenario.bodies().iter().map(lever).collect(),
            floor: floor(&scenario, &exact, &events, slop),
            events,
            scenario,
            exact,
        })
    }

    /// As in " of `a`", if there are several.
    pub fn of_body(&self, body: usize) -> String {
        let name = self.scenario.bodies()[body].name().filter(|_| self.levers.len() > 1);
        name.map(|name| format!(" of `{name}`")).unwrap_or_default()
    }
}
