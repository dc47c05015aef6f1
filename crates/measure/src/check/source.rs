//! The references that a [`Check`](super::Check) can be given.

use truearc_loop::Simulation;
use truearc_message::error::{Error, Result};
use truearc_model::scenario::require_positive;
use truearc_model::state::State;
use truearc_oracle::{Golden, Scenario, Trajectory, VelocityFunction};

use crate::audit::Auditor;
use crate::judge::{Expected, Lookup, Reference};

/// A run is kept in memory.
pub(super) const MOST_STEPS: u64 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Source<'a> {
    Scenario(&'a Scenario),
    Golden(&'a Golden),
    Function { function: &'a VelocityFunction<'a>, duration: f64, hz: f64 },
}

impl<'a> Source<'a> {
    pub(super) fn scenario(self) -> Option<&'a Scenario> {
        match self {
            Self::Scenario(scenario) => Some(scenario),
            Self::Golden(golden) => Some(golden.scenario()),
            Self::Function { .. } => None,
        }
    }

    pub(super) fn golden(self) -> Option<&'a Golden> {
        if let Self::Golden(golden) = self { Some(golden) } else { None }
    }

    pub(super) fn hz(self) -> f64 {
        match self {
            Self::Scenario(scenario) => scenario.hz(),
            Self::Golden(golden) => golden.scenario().hz(),
            Self::Function { hz, .. } => hz,
        }
    }

    pub(super) fn start_and_duration(self) -> Result<(State, f64)> {
        match self {
            Self::Scenario(scenario) => Ok((scenario.start(), scenario.duration())),
            Self::Golden(golden) => Self::Scenario(golden.scenario()).start_and_duration(),
            Self::Function { function, duration, .. } => Ok((function.state_at(0.0)?, duration)),
        }
    }

    /// For times up to `end`. The exact events are found if there are surfaces, or if they are `wanted`.
    pub(super) fn reference(
        self,
        simulation: Option<Simulation>,
        end: f64,
        wanted: bool,
    ) -> Result<Reference<'a>> {
        let scenario = match self {
            Self::Scenario(scenario) => scenario,
            Self::Golden(golden) => golden.scenario(),
            Self::Function { .. } if simulation.is_some() => {
                return Err(Error::unsupported("a rule needs a scenario, not a velocity function"));
            }
            Self::Function { function, duration, hz } => {
                let mut reference = Reference::new(values_of(function)?, end, hz);
                reference.duration = Some(duration);
                return Ok(reference);
            }
        };
        scenario.require_lone_body("this check")?;
        let has_events = wanted || scenario.has_surfaces();
        let auditor = has_events.then(|| Auditor::of(scenario, end)).transpose()?;
        let solved = auditor.as_ref().map(|auditor| auditor.trajectory().clone());
        let lookup = match (simulation, self) {
            (Some(simulation), _) => steps_of(simulation, scenario, end)?,
            (None, Self::Golden(golden)) => samples_of(golden, exact(scenario, end, solved)),
            (None, _) => exact(scenario, end, solved),
        };
        let mut reference = Reference::of_scenario(lookup, end, scenario, auditor);
        reference.rule_hz = simulation.map(|simulation| simulation.rate_for(scenario));
        Ok(reference)
    }
}

/// The motion is solved when it is first asked for, unless it has been.
fn exact(scenario: &Scenario, end: f64, mut solved: Option<Trajectory>) -> Lookup<'_> {
    Box::new(move |time| {
        let trajectory = match &solved {
            Some(trajectory) => trajectory,
            None => solved.insert(Trajectory::until(scenario, end)?),
        };
        Ok(trajectory.state_at(time)?.into())
    })
}

fn values_of<'a>(function: &'a VelocityFunction<'a>) -> Result<Lookup<'a>> {
    let mut known = function.origin()?;
    Ok(Box::new(move |time| {
        known = function.advance(&known, time)?;
        Ok(Expected { state: known.0, slack: known.1 })
    }))
}

pub(super) fn samples_of<'a>(golden: &'a Golden, mut between: Lookup<'a>) -> Lookup<'a> {
    Box::new(move |time| {
        let stored = golden.samples().get((time * golden.scenario().hz()).round() as usize);
        match stored.filter(|sample| (sample.time - time).abs() <= 1e-15 * time) {
            Some(&sample) => Ok(sample.into()),
            None => between(time),
        }
    })
}

/// The scenario for as long as a rule must run to be known up to `end`.
fn past(simulation: Simulation, scenario: &Scenario, end: f64) -> Result<Scenario> {
    let hz = simulation.rate_for(scenario);
    require_positive("hz", hz)?;
    if end * hz * scenario.bodies().len() as f64 > MOST_STEPS as f64 {
        return Err(Error::invalid(format!(
            "{:.3e} steps of the rule are past the limit of {MOST_STEPS}",
            end * hz
        )));
    }
    scenario.to_builder().duration(end + 1.5 / hz).build()
}

pub(super) fn rule_rows(
    simulation: Simulation,
    scenario: &Scenario,
    end: f64,
) -> Result<Vec<Vec<State>>> {
    simulation.rows(&past(simulation, scenario, end)?)?.collect()
}

fn steps_of<'a>(simulation: Simulation, scenario: &Scenario, end: f64) -> Result<Lookup<'a>> {
    Ok(steps_between(simulation.run(&past(simulation, scenario, end)?)?.collect::<Result<_>>()?))
}

pub(super) fn steps_between<'a>(states: Vec<State>) -> Lookup<'a> {
    Box::new(move |time| {
        let next = states.partition_point(|state| state.time <= time).min(states.len() - 1);
        Ok(states[next - 1].towards(&states[next], time).into())
    })
}
