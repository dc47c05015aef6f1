//! A solved scenario: the state at any time, and its samples.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use truearc_message::error::{Error, Result};
use truearc_model::state::State;

use crate::event::{Event, Rounded};
use crate::events::History;
use crate::problem::{is_moderate, validate_time};
use crate::scenario::Scenario;
use crate::solution::Solution;
use crate::system::SystemSolution;

/// The exact motion of a [`Scenario`], solved once. It is cheap to clone and to share between
/// threads, and a state costs the same whatever its time. Its memory is bounded: the later part of a
/// very long motion is solved again, a stretch at a time, as it is read.
///
/// ```
/// use truearc::{Drag, Scenario};
///
/// let scenario = Scenario::builder()
///     .velocity([8.0])
///     .gravity([-9.81])
///     .drag(Drag::fading().retain(0.5))
///     .duration(10.0)
///     .build()?;
/// let trajectory = scenario.trajectory()?;
/// assert_eq!(trajectory.samples().count(), 601);
/// assert_eq!(format!("{:.2}", trajectory.state_at(10.0)?.velocity()[0]), "-83.98");
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone)]
pub struct Trajectory(Arc<Solved>);

/// Shares of the way from a time that is asked for to twice the last end, tried in turn.
const LOOK_AHEAD: [f64; 2] = [1.0, 0.125];

enum Motion {
    Lone(Solution),
    System(Box<SystemSolution>),
    /// Bodies that have nothing to do with each other.
    Apart(Vec<Trajectory>),
    /// One body of a whole.
    Part(Trajectory, usize),
}

struct Solved {
    scenario: Scenario,
    motion: Motion,
    end: f64,
    /// The motion to a later end, once a time past this one's has been asked for.
    longer: Mutex<Option<Trajectory>>,
}

impl Trajectory {
    /// Solves from time 0 to `end`, which need not be the scenario's duration.
    #[doc(hidden)]
    pub fn until(scenario: &Scenario, end: f64) -> Result<Self> {
        let motion = if scenario.is_lone_body() {
            Motion::Lone(Solution::new(scenario, end)?)
        } else if scenario.system_key.is_some() {
            Motion::System(Box::new(SystemSolution::new(scenario, end)?))
        } else {
            let each = scenario.bodies().iter().map(|body| Self::until(body, end));
            Motion::Apart(each.collect::<Result<_>>()?)
        };
        Ok(Self::of(scenario, motion, end))
    }

    fn of(scenario: &Scenario, motion: Motion, end: f64) -> Self {
        Self(Arc::new(Solved { scenario: scenario.clone(), motion, end, longer: Mutex::default() }))
    }

    /// The motion of each of [`Scenario::bodies`], among the others. Its scenario is that body's.
    pub fn bodies(&self) -> Vec<Self> {
        let part = |(index, body)| Self::of(body, Motion::Part(self.clone(), index), self.end());
        let parts: Vec<Self> = self.scenario().bodies.iter().enumerate().map(part).collect();
        if parts.is_empty() { vec![self.clone()] } else { parts }
    }

    fn end(&self) -> f64 {
        self.0.end
    }

    /// The motion up to a `time` past the end, or further. Doubling keeps the work of a run of calls
    /// in proportion to its length, and a refusal further ahead is no reason to refuse `time`.
    fn reaching(&self, time: f64) -> Result<Self> {
        let mut longer = self.0.longer.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = longer.as_ref().filter(|known| time <= known.end()) {
            return Ok(known.clone());
        }
        let ahead = 2.0 * longer.as_ref().unwrap_or(self).end() - time;
        let until = |share: &f64| Self::until(self.scenario(), time + share * ahead).ok();
        let solved = LOOK_AHEAD.iter().filter(|_| ahead > 0.0).find_map(until);
        let solved = solved.map_or_else(|| Self::until(self.scenario(), time), Ok)?;
        Ok(longer.insert(solved).clone())
    }

    /// The scenario that was solved.
    pub fn scenario(&self) -> &Scenario {
        &self.0.scenario
    }

    /// The state at `time`. At the instant of an event or input, it is the state just after.
    /// For a time past the duration the motion is solved further, and that is kept for later calls.
    ///
    /// # Errors
    ///
    /// If `time` is negative or NaN, or is past the duration and cannot be solved; or if a
    /// rounding is still in doubt at the limits of precision and work; or if there are several bodies.
    pub fn state_at(&self, time: f64) -> std::result::Result<State, Error> {
        let Motion::Lone(solution) = &self.0.motion else {
            if self.scenario().bodies().len() > 1 {
                self.scenario().require_lone_body("a single state")?;
            }
            return Ok(self.states(time, 0..1)?[0]);
        };
        if let Some(other) = self.solved_for(time)? {
            return other.state_at(time);
        }
        let mut states = [self.scenario().state(time + 0.0, [0.0; 3], [0.0; 3])];
        solution.fill(&mut states)?;
        Ok(states[0])
    }

    /// The state of each of [`Scenario::bodies`], as [`Trajectory::state_at`] gives that of one.
    ///
    /// # Errors
    ///
    /// As that, but for the number of bodies.
    pub fn states_at(&self, time: f64) -> std::result::Result<Vec<State>, Error> {
        self.states(time, 0..self.scenario().bodies().len())
    }

    /// The states of all the bodies, at each time of [`Trajectory::samples`].
    pub fn rows(&self) -> impl Iterator<Item = std::result::Result<Vec<State>, Error>> + use<> {
        let (trajectory, hz) = (self.clone(), self.scenario().hz());
        (0..self.scenario().sample_count()).map(move |row| trajectory.states_at(row as f64 / hz))
    }

    /// The motion as it must be solved for a time, if this will not do.
    #[inline]
    fn solved_for(&self, time: f64) -> Result<Option<Self>> {
        validate_time(time)?;
        if !is_moderate(time) && is_moderate(self.end()) {
            return Self::until(self.scenario(), time).map(Some);
        }
        (time > self.end()).then(|| self.reaching(time)).transpose()
    }

    fn states(&self, time: f64, bodies: Range<usize>) -> Result<Vec<State>> {
        match &self.0.motion {
            Motion::Lone(_) => Ok(vec![self.state_at(time)?]),
            Motion::Apart(each) => each[bodies].iter().map(|it| it.state_at(time)).collect(),
            Motion::Part(whole, index) => whole.states(time, *index..index + 1),
            Motion::System(solution) => match self.solved_for(time)? {
                Some(other) => other.states(time, bodies),
                None => solution.states(self.scenario(), time + 0.0, bodies),
            },
        }
    }

    fn rounded_events(&self, rounded: Rounded) -> Result<Vec<Event>> {
        let Motion::Part(whole, _) = &self.0.motion else {
            return Ok(History::of(self.scenario(), rounded)?.events);
        };
        Ok(whole.rounded_events(rounded)?.iter().filter_map(|it| it.of(self.scenario())).collect())
    }

    /// Every event up to the duration, in order.
    ///
    /// # Errors
    ///
    /// As [`Scenario::events`].
    pub fn events(&self) -> std::result::Result<Vec<Event>, Error> {
        self.rounded_events(Rounded::All)
    }

    /// The events, for measuring against: only their times are sure to be correctly rounded.
    #[doc(hidden)]
    pub fn timed_events(&self) -> Result<Vec<Event>> {
        self.rounded_events(Rounded::Time)
    }

    /// Sample `i` is at the `f64` nearest to `i / hz`, for each such time up to the duration. The
    /// iterator uses constant memory.
    ///
    /// A sample that [`Trajectory::state_at`] would refuse has NaN for every value.
    /// [`Trajectory::try_samples`] gives the error instead.
    pub fn samples(&self) -> Samples {
        let blank = self.scenario().bodies()[0].state(0.0, [0.0; 3], [0.0; 3]);
        Samples {
            trajectory: self.clone(),
            next: 0,
            count: self.scenario().sample_count(),
            batch: [blank; BATCH],
            ready: 0..0,
        }
    }

    /// As [`Trajectory::samples`], with an error for a sample whose rounding is still in doubt at
    /// the limits of precision and work.
    pub fn try_samples(&self) -> impl Iterator<Item = std::result::Result<State, Error>> + use<> {
        let mut samples = self.samples();
        std::iter::from_fn(move || samples.try_next())
    }

    /// Fills the leading states that lie in one piece, and returns how many. Times must ascend.
    fn fill(&self, states: &mut [State]) -> Result<usize> {
        if let Motion::Lone(solution) = &self.0.motion {
            return solution.fill(states);
        }
        states[0] = self.state_at(states[0].time)?;
        Ok(1)
    }
}

impl fmt::Debug for Trajectory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Trajectory")
            .field("scenario", self.scenario())
            .finish_non_exhaustive()
    }
}

const BATCH: usize = 32;

/// The samples of a [`Trajectory`], in order.
#[derive(Clone, Debug)]
pub struct Samples {
    trajectory: Trajectory,
    /// The first sample not yet computed.
    next: u64,
    count: u64,
    batch: [State; BATCH],
    ready: Range<usize>,
}

impl Samples {
    fn try_next(&mut self) -> Option<Result<State>> {
        if self.ready.is_empty()
            && let Err(error) = self.prepare()
        {
            self.ready = 0..0;
            return Some(Err(error));
        }
        self.ready.next().map(|index| Ok(self.batch[index]))
    }

    /// Makes the next samples ready, if there are any. One that is refused has no values.
    fn prepare(&mut self) -> Result<()> {
        if self.next == self.count {
            return Ok(());
        }
        self.refill().inspect_err(|_| {
            let state = self.batch[0];
            self.batch[0] =
                state.with_values(state.time, &vec![f64::NAN; state.values().count() - 1]);
            (self.next, self.ready) = (self.next + 1, 0..1);
        })
    }

    fn refill(&mut self) -> Result<()> {
        let (wanted, hz) =
            ((self.count - self.next).min(BATCH as u64) as usize, self.trajectory.scenario().hz());
        for (index, state) in (self.next as i64..).zip(&mut self.batch[..wanted]) {
            state.time = index as f64 / hz;
        }
        self.ready = 0..self.trajectory.fill(&mut self.batch[..wanted])?;
        self.next += self.ready.len() as u64;
        Ok(())
    }
}

impl Iterator for Samples {
    type Item = State;

    #[inline]
    fn next(&mut self) -> Option<State> {
        if self.ready.is_empty() {
            self.prepare().ok();
        }
        self.ready.next().map(|index| self.batch[index])
    }

    fn nth(&mut self, skipped: usize) -> Option<State> {
        let wanted = (self.next - self.ready.len() as u64).saturating_add(skipped as u64);
        (self.next, self.ready) = (wanted.min(self.count), 0..0);
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = usize::try_from(self.count - self.next + self.ready.len() as u64).ok();
        (left.unwrap_or(usize::MAX), left)
    }
}

impl FusedIterator for Samples {}

#[cfg(test)]
mod tests {
    use truearc_math::num::cpu::on_baseline;
    use truearc_model::scenario::{Drag, Wall};
    use truearc_model::state::State;

    use crate::scenario::Scenario;

    #[test]
    fn every_instruction_set_and_vector_width_gives_the_same_bits() {
        for drag in [
            Drag::none(),
            Drag::linear().retain(0.3),
            Drag::fading().retain(0.5),
            Drag::quadratic(0.05),
        ] {
            let throw = Scenario::builder()
                .position([0.0, 10.0])
                .velocity([12.0, 8.0])
                .gravity([0.0, -9.81]);
            let scenario = throw
                .wall(Wall::new([0.0, 0.0], [0.1, 1.0], 0.7))
                .drag(drag)
                .duration(6.0)
                .build()
                .unwrap();
            let in_lanes = || scenario.trajectory().unwrap().samples().collect::<Vec<State>>();
            let one_by_one = || {
                let trajectory = scenario.trajectory().unwrap();
                (0..=360)
                    .map(|index| trajectory.state_at(f64::from(index) / 60.0).unwrap())
                    .collect::<Vec<State>>()
            };
            assert_eq!(in_lanes(), one_by_one());
            assert_eq!(in_lanes(), on_baseline(in_lanes));
            assert_eq!(in_lanes(), on_baseline(one_by_one));
        }
    }
}
