//! A system's motion, for judging each of its bodies among the others.

use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::length;
use truearc_oracle::{EventKind, Trajectory};

/// The evenly spaced times at which the motion is read, for its sizes.
const OUTLINE: u32 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) exact: Trajectory,
    /// The motion of each body, and its states at the times of the outline.
    pub(crate) bodies: Vec<(Trajectory, Vec<State>)>,
    /// The times at which any velocity may jump, in order.
    pub(super) jumps: Vec<f64>,
    /// The greatest speed of any body that may move another.
    pub(super) top_speed: f64,
}

impl Scene {
    pub(crate) fn new(exact: Trajectory) -> Result<Self> {
        let scenario = exact.scenario();
        let has_impacts =
            scenario.has_surfaces() || scenario.collisions().is_some() || scenario.has_ropes();
        let events = if has_impacts { exact.timed_events()? } else { Vec::new() };
        let is_jump = |kind| matches!(kind, EventKind::Impact | EventKind::Rest | EventKind::Taut);
        let impacts = events.iter().filter(|it| is_jump(it.kind)).map(|it| it.state.time);
        let presses = scenario.bodies().iter().flat_map(|body| body.inputs()).map(|input| input.at);
        let mut jumps: Vec<f64> = impacts.chain(presses).collect();
        jumps.sort_by(f64::total_cmp);
        jumps.dedup();
        let outline = |body: Trajectory| {
            let times =
                (0..=OUTLINE).map(|it| scenario.duration() * (f64::from(it) / f64::from(OUTLINE)));
            let states = times.map(|time| body.state_at(time)).collect::<Result<Vec<State>>>()?;
            Ok((body, states))
        };
        let bodies: Vec<_> = exact.bodies().into_iter().map(outline).collect::<Result<_>>()?;
        let are_joined = scenario.collisions().is_some() || !scenario.links().is_empty();
        let states = bodies.iter().flat_map(|(_, states)| states).filter(|_| are_joined);
        let top_speed = states.map(|state| length(state.velocity)).fold(0.0, f64::max);
        Ok(Self { exact, bodies, jumps, top_speed })
    }

    /// Whether links or collisions pass one body's errors on to another.
    pub(super) fn is_joined(&self) -> bool {
        self.exact.scenario().collisions().is_some() || !self.exact.scenario().links().is_empty()
    }
}
