//! A scenario, with all that a run of it is held to.

use truearc_message::digits::brief;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_model::vector::{difference, length};
use truearc_oracle::{Event, Scenario};

use crate::floor::{floor, lever};

/// Runs are compared at the samples of this rate, which divides every other.
pub(crate) const SAMPLE_HZ: f64 = 60.0;
/// In seconds. A shorter motion has too few samples to judge, and in a longer one rounding could hide a fault.
const DURATIONS: std::ops::RangeInclusive<f64> = 0.25..=5.0;
/// A motion of fewer floors than this cannot be told from none.
const LEAST_MOTION: f64 = 5.0;
/// One of less than this share of the floor is none, which is a thing to test.
const NO_MOTION: f64 = 1e-6;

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
        let levers: Vec<f64> = scenario.bodies().iter().map(lever).collect();
        let floor = floor(&scenario, &exact, &events, slop);
        let moved = |((now, start), lever): ((&State, &State), &f64)| {
            length(difference(now.position, start.position))
                + lever * length(now.spin.unwrap_or_default()) * now.time
        };
        let motion = exact.iter().flat_map(|row| row.iter().zip(&exact[0]).zip(&levers)).map(moved);
        let motion = motion.fold(0.0, f64::max);
        if (NO_MOTION * floor..LEAST_MOTION * floor).contains(&motion) {
            return Err(Error::invalid(format!(
                "a motion of {} cannot be judged beside its floor of {}; make it larger, or the slop smaller",
                brief(motion),
                brief(floor)
            )));
        }
        Ok(Self { name, scenario, exact, events, levers, floor })
    }

    /// As in " of `a`", if there are several.
    pub fn of_body(&self, body: usize) -> String {
        let name = self.scenario.bodies()[body].name().filter(|_| self.levers.len() > 1);
        name.map(|name| format!(" of `{name}`")).unwrap_or_default()
    }
}
