//! The exact motion, and a run audited beside it.

use std::sync::Arc;

use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_model::vector::{direction, dot};
use truearc_oracle::{Event, Scenario, Trajectory};

use super::approach::Approach;
use super::outcome::Audit;
use super::recording::{Recording, Sample};
use crate::measure::is_bounce;

/// Every wall is watched, and this many obstacles: those that the exact motion meets first.
const MOST_OBSTACLES: usize = 256;
/// The gaps that are kept at once, some 64 MB.
const MOST_GAPS: usize = 1 << 22;

/// The exact motion of a scenario, ready to audit any number of runs.
#[derive(Clone, Debug)]
pub struct Auditor {
    pub(super) exact: Trajectory,
    pub(super) events: Arc<[Event]>,
    pub(super) gravity: [f64; 3],
    /// The surfaces to watch, with walls numbered first.
    watched: Vec<usize>,
}

impl Auditor {
    /// For runs up to the time `end`. `None` if there is no wall or obstacle.
    ///
    /// # Errors
    ///
    /// As [`Scenario::events`].
    pub fn new(scenario: &Scenario, end: f64) -> std::result::Result<Option<Self>, Error> {
        scenario.require_lone_body("an audit")?;
        scenario.has_surfaces().then(|| Self::of(scenario, end)).transpose()
    }

    pub(crate) fn of(scenario: &Scenario, end: f64) -> Result<Self> {
        let exact = scenario.ending_at(end)?.trajectory()?;
        let (events, walls) = (exact.timed_events()?, scenario.walls().len());
        let mut watched: Vec<usize> = (0..walls).collect();
        for obstacle in events.iter().filter(|event| is_bounce(event)).filter_map(Event::obstacle) {
            if watched.len() < walls + MOST_OBSTACLES && !watched.contains(&(walls + obstacle)) {
                watched.push(walls + obstacle);
            }
        }
        Ok(Self { exact, events: events.into(), gravity: scenario.table.gravity.values, watched })
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn trajectory(&self) -> &Trajectory {
        &self.exact
    }

    /// The index of an event's surface, with walls numbered first.
    pub(super) fn surface_of(&self, event: &Event) -> Option<usize> {
        event.wall().or(event.obstacle().map(|index| self.scenario().walls().len() + index))
    }

    /// The normal of an event's surface; zero if it has none.
    pub(crate) fn normal_at(&self, event: &Event) -> [f64; 3] {
        let (scenario, State { position, time, .. }) = (self.scenario(), event.state);
        let normal = |index| scenario.surface(index).separation(position, time, &scenario.extent());
        self.surface_of(event).map_or([0.0; 3], |index| normal(index).normal)
    }

    /// Audits samples that are in order of time. `precision` is the distance that printing may have
    /// moved a position.
    ///
    /// # Errors
    ///
    /// If a time is negative or past the end.
    pub fn audit(&self, samples: &[Sample], precision: f64) -> std::result::Result<Audit, Error> {
        Ok(self.audit_beside(samples, self.exact_states(samples)?, precision, None))
    }

    pub(crate) fn exact_states(&self, samples: &[Sample]) -> Result<Vec<State>> {
        samples.iter().map(|sample| self.exact.state_at(sample.time)).collect()
    }

    /// `exact` has the state at each sample's time. `apex_tolerance` is the error that the user allows
    /// in the height of a bounce.
    pub(crate) fn audit_beside(
        &self,
        samples: &[Sample],
        exact: Vec<State>,
        precision: f64,
        apex_tolerance: Option<f64>,
    ) -> Audit {
        let mut run = Recording::new(samples, exact);
        let approach =
            |run: &Recording, surface| Approach::new(self.scenario(), run, surface, precision);
        // The gaps take as much memory as the run, so those of many surfaces are found twice.
        let is_small = self.watched.len() * samples.len() <= MOST_GAPS;
        let (mut kept, mut turns) = (Vec::new(), Vec::new());
        for &surface in &self.watched {
            let approach = approach(&run, surface);
            turns.extend_from_slice(&approach.turns);
            kept.push(is_small.then_some(approach));
        }
        turns.sort_unstable();
        run.turns = turns;
        let mut audit = Audit {
            bounces: Vec::new(),
            deepest: 0.0,
            tunnelling: None,
            gained_energy: None,
            jitter: None,
        };
        for (kept, &surface) in kept.into_iter().zip(&self.watched) {
            let approach = kept.unwrap_or_else(|| approach(&run, surface));
            audit.bounces.extend(self.pair(&run, &approach));
            audit.deepest =
                approach.gaps.iter().fold(audit.deepest, |deepest, gap| deepest.max(0.0 - gap));
            for (first, found) in [
                (&mut audit.tunnelling, self.tunnelling(&run, &approach)),
                (&mut audit.gained_energy, self.gained_energy(&run, &approach, apex_tolerance)),
                (&mut audit.jitter, self.jitter(&approach)),
            ] {
                let found = found.map(|index| run.own[index].time);
                *first = first.iter().copied().chain(found).reduce(f64::min);
            }
        }
        audit.bounces.sort_by_key(|bounce| bounce.event);
        audit
    }

    pub(super) fn scenario(&self) -> &Scenario {
        self.exact.scenario()
    }

    pub(super) fn height(&self, state: &State) -> f64 {
        direction(self.gravity).map_or(0.0, |down| -dot(down, state.position))
    }
}
