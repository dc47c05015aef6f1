//! What a run is measured against, at any time: the exact motion, a rule's steps, or another run.

use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::{difference, length};
use truearc_oracle::Scenario;

use super::deviation::Quantity;
use super::observation::Observation;
use super::scene::Scene;
use crate::audit::Auditor;
use crate::frame_times::{LONGEST_STEP, USUAL_STEP};
use crate::measure::is_bounce;

/// The reference at one time.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    pub state: State,
    /// What to add to the position's tolerance for the reference's own error.
    pub slack: f64,
}

pub type Lookup<'a> = Box<dyn FnMut(f64) -> Result<Expected> + 'a>;

pub struct Reference<'a> {
    lookup: Lookup<'a>,
    /// The last time that it can be asked for.
    pub(super) end: f64,
    pub(super) scenario: Option<&'a Scenario>,
    /// The system that the body is in, and its index there. The scenario is then the body's own.
    pub(super) scene: Option<(&'a Scene, usize)>,
    pub(super) auditor: Option<Auditor>,
    /// The times at which the velocity is known to jump, in order.
    pub(super) jumps: Vec<f64>,
    /// The frame rate that runs are meant to have.
    pub(super) hz: f64,
    /// How long a whole run lasts, if that is known.
    pub duration: Option<f64>,
    /// The frame rate, if the reference is a rule's steps.
    pub rule_hz: Option<f64>,
    /// On each axis, the size of the acceleration that a surface holds the body against.
    pub weight: [f64; 3],
}

impl From<State> for Expected {
    fn from(state: State) -> Self {
        Self { state, slack: 0.0 }
    }
}

impl<'a> Reference<'a> {
    /// A motion of which nothing more is known, for runs at `hz`.
    pub fn new(lookup: Lookup<'a>, end: f64, hz: f64) -> Self {
        Self {
            lookup,
            end,
            scenario: None,
            scene: None,
            auditor: None,
            jumps: Vec::new(),
            hz,
            duration: None,
            rule_hz: None,
            weight: [0.0; 3],
        }
    }

    /// A motion of this scenario. The auditor has its events.
    pub(crate) fn of_scenario(
        lookup: Lookup<'a>,
        end: f64,
        scenario: &'a Scenario,
        auditor: Option<Auditor>,
    ) -> Self {
        let bounces = auditor.iter().flat_map(Auditor::events).filter(|event| is_bounce(event));
        let presses = scenario.inputs().iter().map(|input| input.at);
        let mut jumps: Vec<f64> = presses.chain(bounces.map(|event| event.state.time)).collect();
        jumps.sort_by(f64::total_cmp);
        let weight = if scenario.has_surfaces() { scenario.table.gravity.values } else { [0.0; 3] };
        Self {
            scenario: Some(scenario),
            auditor,
            jumps,
            duration: Some(scenario.duration()),
            weight: weight.map(f64::abs),
            ..Self::new(lookup, end, scenario.hz())
        }
    }

    /// The motion of one body of a system.
    pub(crate) fn in_scene(
        lookup: Lookup<'a>,
        end: f64,
        body: &'a Scenario,
        scene: &'a Scene,
        index: usize,
    ) -> Self {
        let mut reference = Self::of_scenario(lookup, end, body, None);
        (reference.scene, reference.jumps) = (Some((scene, index)), scene.jumps.clone());
        if !scene.exact.scenario().links().is_empty() {
            reference.weight = body.table.gravity.values.map(f64::abs);
        }
        reference
    }

    /// Whether anything may hold the body, or strike it.
    pub(super) fn may_touch(&self) -> bool {
        self.scenario.is_none_or(Scenario::has_surfaces)
            || self.scene.is_some_and(|it| it.0.is_joined())
    }

    /// The greatest speed of any body that may move this one.
    pub(super) fn others_speed(&self) -> f64 {
        self.scene.map_or(0.0, |(scene, _)| scene.top_speed)
    }

    pub(super) fn at(&mut self, time: f64) -> Result<Expected> {
        (self.lookup)(time.clamp(0.0, self.end))
    }

    /// The state for an observation. One whose printed time may be a rule's frame is of that frame.
    pub(super) fn beside(&mut self, seen: &Observation) -> Result<Expected> {
        let frame = self.rule_hz.map(|hz| (seen.time * hz).round() / hz);
        let is_it = |frame: &f64| (frame - seen.time).abs() <= seen.time_precision;
        let mut expected = (self.lookup)(frame.filter(is_it).unwrap_or(seen.time))?;
        expected.state.time = seen.time;
        Ok(expected)
    }

    /// How far a quantity moves within the print precision of the observation's time.
    pub(super) fn blur(&mut self, seen: &Observation, exact: &State, of: Quantity) -> Result<f64> {
        [-seen.time_precision, seen.time_precision].into_iter().try_fold(0.0, |most, shift| {
            let shifted = self.at(seen.time + shift)?.state;
            Ok(length(difference(of.of(&shifted), of.of(exact))).max(most))
        })
    }

    /// The step of a loop whose rows are `spacing` apart.
    pub(super) fn likely_step(&self, spacing: f64) -> f64 {
        let own = self.hz.recip();
        let shortest = if self.scenario.is_some() { own.min(USUAL_STEP) } else { own };
        spacing.clamp(shortest, own.max(LONGEST_STEP))
    }

    pub(super) fn gravity(&self) -> [f64; 3] {
        self.scenario.map_or([0.0; 3], |scenario| scenario.table.gravity.values)
    }
}
