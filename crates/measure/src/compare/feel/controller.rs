//! What a player feels of a character: its jump, its run up to speed, and its stop.

use truearc_math::bisection::try_bisect;
use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::dot;
use truearc_oracle::{Event, EventKind, Scenario, Trajectory};

use super::parts::Feel;
use crate::flight::Horizon;
use crate::track::{Height, Rise, rises};

/// A lerp never arrives, so it is at its top speed, or stopped, within these shares.
const NEARLY_TOP: f64 = 0.95;
const NEARLY_STOPPED: f64 = 0.01;

/// Where to look for each thing, as found in the exact motion.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::compare) struct Landmarks {
    /// The first jump starts no sooner than this, and rises more than this.
    jump: Option<(f64, f64)>,
    /// Whether there are buttons, and something to stand on.
    is_character: bool,
    sprint: Option<Sprint>,
}

/// The first control that drives an axis to a velocity other than zero.
#[derive(Clone, Copy, Debug)]
struct Sprint {
    axis: usize,
    /// +1 or -1.
    sign: f64,
    from: f64,
    until: f64,
    /// The speed that counts as the top.
    top: f64,
}

impl Sprint {
    fn speed(&self, state: &State) -> f64 {
        self.sign * state.velocity[self.axis]
    }

    /// The index of the first state at the top speed, less `slack` of it.
    fn arrival(&self, states: &[State], slack: f64) -> Option<usize> {
        states.iter().position(|state| {
            state.time >= self.from && self.speed(state) >= self.top * (1.0 - slack)
        })
    }

    fn stopping_distance(&self, states: &[State]) -> Option<f64> {
        let after = &states[states.partition_point(|state| state.time < self.until)..];
        let slowing = after.windows(2).position(|pair| {
            let (now, next) = (self.speed(&pair[0]), self.speed(&pair[1]));
            now <= 0.0 || (now < NEARLY_STOPPED * self.top && next > now)
        });
        let (first, last) = (after.first()?, &after[slowing.unwrap_or(after.len() - 1)]);
        let has_stopped = self.speed(first) > 0.0 && self.speed(last) < NEARLY_STOPPED * self.top;
        has_stopped.then(|| self.sign * (last.position[self.axis] - first.position[self.axis]))
    }
}

impl Landmarks {
    /// `corners` are exact states in order of time, with one at every event and button.
    pub(super) fn of(scenario: &Scenario, corners: &[State], events: &[Event]) -> Self {
        let horizon = Horizon::of(scenario);
        let is_played = scenario.has_inputs() || !scenario.controls().is_empty();
        let is_character = is_played && scenario.has_surfaces();
        let leaving = events
            .iter()
            .filter(|event| event.kind == EventKind::Leave)
            .find(|event| dot(horizon.down, event.state.velocity) < 0.0);
        let from = leaving.filter(|_| is_character).map_or(0.0, |event| event.state.time);
        let rise = first_jump(&horizon, corners, from, 0.0);

        let sprint = scenario.controls().iter().find_map(|control| {
            let (axis, target) = control.toward.entries().find(|&(_, target)| target != 0.0)?;
            let (sign, from, until) =
                (target.signum(), control.at, control.until.unwrap_or(f64::INFINITY));
            let during = corners.iter().filter(|state| (from..=until).contains(&state.time));
            let best = during.map(|state| sign * state.velocity[axis]).fold(0.0, f64::max);
            let arrives = control.acceleration.is_some() && best >= target.abs();
            let top = if arrives { target.abs() } else { NEARLY_TOP * best.min(target.abs()) };
            (top > 0.0).then_some(Sprint { axis, sign, from, until, top })
        });
        Self { jump: rise.map(|rise| (from, rise.height / 10.0)), is_character, sprint }
    }

    /// The jump and the run, as frames show them.
    pub(super) fn feel(&self, horizon: &Horizon, states: &[State]) -> Feel {
        let jump = self.jump.and_then(|(from, least)| first_jump(horizon, states, from, least));
        let arrival =
            |sprint: Sprint| Some(states[sprint.arrival(states, 1e-6)?].time - sprint.from);
        Feel {
            apex_height: jump.map(|jump| jump.height),
            air_time: jump.and_then(|jump| jump.air_time).filter(|_| self.is_character),
            time_to_top_speed: self.sprint.and_then(arrival),
            stopping_distance: self.sprint.and_then(|sprint| sprint.stopping_distance(states)),
            ..Feel::default()
        }
    }

    pub(super) fn exact_time_to_top_speed(
        &self,
        exact: &Trajectory,
        corners: &[State],
    ) -> Result<Option<f64>> {
        let Some(sprint) = self.sprint else { return Ok(None) };
        let Some(index) = sprint.arrival(corners, 0.0) else { return Ok(None) };
        let ends = [corners[index.saturating_sub(1)].time.max(sprint.from), corners[index].time];
        let has_arrived =
            |time: f64| exact.state_at(time).map(|state| sprint.speed(&state) >= sprint.top);
        Ok(Some(try_bisect(ends, 0.0, has_arrived)?[1] - sprint.from))
    }
}

/// The first rise from the time `from` that is higher than `least`.
fn first_jump(horizon: &Horizon, states: &[State], from: f64, least: f64) -> Option<Rise> {
    let states = &states[states.partition_point(|state| state.time < from)..];
    let height =
        |state: &State| Height { time: state.time, height: horizon.height(state.position) };
    rises(&states.iter().map(height).collect::<Vec<_>>(), least, 0.0).next()
}
