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

use super::measure::is_bounce;
use crate::error::{Error, Result};
use crate::oracle::{Event, Trajectory};
use crate::scenario::Scenario;
use crate::state::State;
use crate::vector::{difference, direction, dot};
use approach::Approach;

/// Every wall is watched, and this many obstacles: those that the exact motion meets first.
const MOST_OBSTACLES: usize = 256;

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
    events: Vec<Event>,
    gravity: [f64; 3],
    /// The surfaces to watch, with walls numbered first.
    watched: Vec<usize>,
}

/// A run with its unknown axes filled in, and the exact states at its times.
struct Recording {
    own: Vec<State>,
    exact: Vec<State>,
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
        Ok(Self { exact, events, gravity: scenario.table.gravity.values, watched })
    }

    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    /// Audits samples that are in order of time. `precision` is the distance that printing may have
    /// moved a position.
    ///
    /// # Errors
    ///
    /// If a time is negative or past the end.
    pub fn audit(&self, samples: &[Sample], precision: f64) -> std::result::Result<Audit, Error> {
        let run = self.complete(samples)?;
        let approach = |&surface: &usize| Approach::new(self.scenario(), &run, surface, precision);
        // The gaps take as much memory as the run, so only one surface's are kept at a time.
        let mut all_turns: Vec<usize> =
            self.watched.iter().flat_map(|it| approach(it).turns).collect();
        all_turns.sort_unstable();
        let mut audit = Audit {
            bounces: Vec::new(),
            deepest: 0.0,
            tunnelling: None,
            gained_energy: None,
            jitter: None,
        };
        for approach in self.watched.iter().map(approach) {
            audit.bounces.extend(self.pair(&run, &approach, &all_turns));
            audit.deepest =
                approach.gaps.iter().fold(audit.deepest, |deepest, gap| deepest.max(0.0 - gap));
            for (first, found) in [
                (&mut audit.tunnelling, self.tunnelling(&run, &approach)),
                (&mut audit.gained_energy, self.gained_energy(&run, &approach)),
                (&mut audit.jitter, faults::jitter(&approach)),
            ] {
                let found = found.map(|index| run.own[index].time);
                *first = first.iter().copied().chain(found).reduce(f64::min);
            }
        }
        audit.bounces.sort_by_key(|bounce| bounce.event);
        Ok(audit)
    }

    fn scenario(&self) -> &Scenario {
        self.exact.scenario()
    }

    fn complete(&self, samples: &[Sample]) -> Result<Recording> {
        let exact: Vec<State> =
            samples.iter().map(|sample| self.exact.state_at(sample.time)).collect::<Result<_>>()?;
        let known_or = |own: [f64; 3], other: [f64; 3]| {
            from_fn(|axis| if own[axis].is_finite() { own[axis] } else { other[axis] })
        };
        let position = |index: usize| known_or(samples[index].position, exact[index].position);
        let own = samples.iter().enumerate().map(|(index, sample)| {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(samples.len() - 1));
            let span = (samples[after].time - samples[before].time).max(f64::MIN_POSITIVE);
            let mean = difference(position(after), position(before)).map(|moved| moved / span);
            State {
                position: position(index),
                velocity: known_or(sample.velocity, mean),
                ..exact[index]
            }
        });
        Ok(Recording { own: own.collect(), exact })
    }

    fn height(&self, state: &State) -> f64 {
        direction(self.gravity).map_or(0.0, |down| -dot(down, state.position))
    }
}
