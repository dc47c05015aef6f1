//! Each bounce of a run against the exact one, and the three ways that collisions go wrong.
//!
//! ```
//! use truearc::audit::{Auditor, Sample};
//! use truearc::{Scenario, Simulation, Wall};
//!
//! let ball = Scenario::builder().position([2.0]).gravity([-10.0]).wall(Wall::new([0.0], [1.0], 1.0));
//! let ball = ball.duration(5.0).build()?;
//! let run = Simulation::new("euler".parse()?).run(&ball)?;
//! let samples: Vec<Sample> = run.flatten().map(|state| Sample::from(&state)).collect();
//! let audit = Auditor::new(&ball, 5.0)?.expect("it has a wall").audit(&samples, 0.0)?;
//! assert!(audit.gained_energy.is_some());
//! # Ok::<(), truearc::Error>(())
//! ```

mod approach;
mod faults;
mod pairing;
mod summary;

use std::array::from_fn;
use std::sync::Arc;

use super::measure::is_bounce;
use crate::error::{Error, Result};
use crate::oracle::{Event, Trajectory};
use crate::scenario::Scenario;
use crate::state::State;
use crate::vector::{difference, direction, dot};
use approach::Approach;

/// Every wall is watched, and this many obstacles: those that the exact motion meets first.
const MOST_OBSTACLES: usize = 256;
/// The gaps that are kept at once, some 64 MB.
const MOST_GAPS: usize = 1 << 22;

/// One row of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub(crate) time: f64,
    pub(crate) position: [f64; 3],
    pub(crate) velocity: [f64; 3],
}

impl Sample {
    /// At a time on the scenario's clock. An axis that is NaN is unknown: its position is taken as
    /// exact, and its velocity is worked out from the positions.
    pub fn new(time: f64, position: [f64; 3], velocity: [f64; 3]) -> Self {
        Self { time, position, velocity }
    }
}

impl From<&State> for Sample {
    fn from(state: &State) -> Self {
        Self { time: state.time, position: state.position, velocity: state.velocity }
    }
}

/// What is measured of a bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// When it happens.
    pub time: Option<f64>,
    /// The greatest height before the next one, against gravity and from the origin.
    pub apex: Option<f64>,
    /// The energy per unit mass after it.
    pub energy: Option<f64>,
}

/// An exact bounce, and the run's own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// As [`Event::wall`].
    pub wall: Option<usize>,
    /// As [`Event::obstacle`].
    pub obstacle: Option<usize>,
    /// Of the exact motion.
    pub exact: Measures,
    /// Of the run; all `None` if it does not show this bounce.
    pub observed: Measures,
    /// Its place among the exact events.
    pub(super) event: usize,
}

/// What a run's contacts were like. Each fault is the time at which it first shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// In order of time.
    pub bounces: Vec<Bounce>,
    /// How far the body went into a wall or an obstacle.
    pub deepest: f64,
    /// The body passes through a surface.
    pub tunnelling: Option<f64>,
    /// A bounce leaves more energy than it found.
    pub gained_energy: Option<f64>,
    /// The body keeps hopping where it should rest.
    pub jitter: Option<f64>,
}

/// The exact motion of a scenario, ready to audit any number of runs.
#[derive(Clone, Debug)]
pub struct Auditor {
    exact: Trajectory,
    events: Arc<[Event]>,
    gravity: [f64; 3],
    /// The surfaces to watch, with walls numbered first.
    watched: Vec<usize>,
}

/// A run with its unknown axes filled in, and the exact states at its times.
struct Recording {
    own: Vec<State>,
    exact: Vec<State>,
    /// The rows at which it bounces on any surface, in order.
    turns: Vec<usize>,
}

impl Auditor {
    /// For runs up to the time `end`. `None` if there is no wall or obstacle.
    ///
    /// # Errors
    ///
    /// As [`Scenario::events`].
    pub fn new(scenario: &Scenario, end: f64) -> std::result::Result<Option<Self>, Error> {
        scenario.has_surfaces().then(|| Self::of(scenario, end)).transpose()
    }

    pub(super) fn of(scenario: &Scenario, end: f64) -> Result<Self> {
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

    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(super) fn trajectory(&self) -> &Trajectory {
        &self.exact
    }

    /// The index of an event's surface, with walls numbered first.
    fn surface_of(&self, event: &Event) -> Option<usize> {
        event.wall().or(event.obstacle().map(|index| self.scenario().walls().len() + index))
    }

    /// The normal of an event's surface; zero if it has none.
    pub(super) fn normal_at(&self, event: &Event) -> [f64; 3] {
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

    pub(super) fn exact_states(&self, samples: &[Sample]) -> Result<Vec<State>> {
        samples.iter().map(|sample| self.exact.state_at(sample.time)).collect()
    }

    /// `exact` has the state at each sample's time. `apex_tolerance` is the error that the user allows
    /// in the height of a bounce.
    pub(super) fn audit_beside(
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

    fn scenario(&self) -> &Scenario {
        self.exact.scenario()
    }

    fn height(&self, state: &State) -> f64 {
        direction(self.gravity).map_or(0.0, |down| -dot(down, state.position))
    }
}

impl Recording {
    fn new(samples: &[Sample], exact: Vec<State>) -> Self {
        let known_or = |own: [f64; 3], other: [f64; 3]| {
            from_fn(|axis| if own[axis].is_finite() { own[axis] } else { other[axis] })
        };
        let placed = |(sample, exact): (&Sample, &State)| State {
            position: known_or(sample.position, exact.position),
            ..*exact
        };
        let own = samples.iter().zip(&exact).map(placed).collect();
        let mut run = Self { own, exact, turns: Vec::new() };
        for (index, sample) in samples.iter().enumerate() {
            run.own[index].velocity = known_or(sample.velocity, run.slope_around(index));
        }
        run
    }

    /// The velocity that the positions on either side of a row show. Unlike a logged one, it is never
    /// half a step off.
    fn slope_around(&self, row: usize) -> [f64; 3] {
        slope(&self.own[row.saturating_sub(1)], &self.own[(row + 1).min(self.own.len() - 1)])
    }
}

fn slope(from: &State, to: &State) -> [f64; 3] {
    let span = (to.time - from.time).max(f64::MIN_POSITIVE);
    difference(to.position, from.position).map(|moved| moved / span)
}
