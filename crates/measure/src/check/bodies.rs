//! A check of each body of a scenario.

use truearc_loop::Simulation;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_oracle::{Golden, Scenario};

use super::source::{rule_rows, samples_of, steps_between};
use crate::judge::{Judge, Limits, Lookup, Observation, Reference, Report, Scene};

/// What each body of a system is held to.
pub(crate) struct Standard<'a> {
    pub(crate) scene: &'a Scene,
    /// With the duration and the rate that runs are meant to have.
    pub(crate) scenario: &'a Scenario,
    pub(crate) limits: Limits,
    /// In place of the exact motion.
    pub(crate) golden: Option<&'a Golden>,
    pub(crate) simulation: Option<Simulation>,
}

impl Standard<'_> {
    /// A report for each body's run.
    pub(crate) fn reports(&self, runs: &[Vec<Observation>]) -> Result<Vec<Report>> {
        let Self { scene, scenario, limits, golden, simulation } = *self;
        if limits.judges_bounces() {
            scenario.require_lone_body("a tolerance on apexes or impact times")?;
        }
        let end = scene.exact.scenario().duration();
        let rows = simulation.map(|it| rule_rows(it, scenario, end)).transpose()?;
        let report = |(index, run): (usize, &Vec<Observation>)| {
            let (exact, body) = (&scene.bodies[index].0, &scenario.bodies()[index]);
            let stored = golden.map(|golden| golden.of_body(index));
            let exact: Lookup = Box::new(|time| Ok(exact.state_at(time)?.into()));
            let lookup = match (&rows, &stored) {
                (Some(rows), _) => {
                    steps_between(rows.iter().map(|row| row[index]).collect::<Vec<State>>())
                }
                (_, Some(stored)) => samples_of(stored, exact),
                _ => exact,
            };
            let mut reference = Reference::in_scene(lookup, end, body, scene, index);
            reference.rule_hz = simulation.map(|simulation| simulation.rate_for(scenario));
            Judge { reference, limits: limits.for_body(body, scenario) }.report(run)
        };
        runs.iter().enumerate().map(report).collect()
    }
}

pub(super) fn require_run_for_each(scenario: &Scenario, runs: usize) -> Result<()> {
    let bodies = scenario.bodies().len();
    if runs == bodies {
        return Ok(());
    }
    Err(Error::invalid(format!("the scenario has {bodies} bodies, and there are runs for {runs}")))
}
