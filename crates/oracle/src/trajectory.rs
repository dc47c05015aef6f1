//! A solved scenario: the state at any time, and its samples.

use std::fmt;
use std::iter::FusedIterator;
use std::sync::{Arc, Mutex, PoisonError};

use truearc_message::error::{Error, Result};
use truearc_model::state::State;

use crate::event::Event;
use crate::events::{History, Rounded};
use crate::problem::{is_moderate, validate_time};
use crate::scenario::Scenario;
use crate::solution::Solution;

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

struct Solved {
    scenario: Scenario,
    solution: Solution,
    /// The motion to a later end, once a time past this one's has been asked for.
    longer: Mutex<Option<Trajectory>>,
}

impl Trajectory {
    /// Solves from time 0 to `end`, which need not be the scenario's duration.
    #[doc(hidden)]
    pub fn until(scenario: &Scenario, end: f64) -> Result<Self> {
        Ok(Self(Arc::new(Solved {
            solution: Solution::new(scenario, end)?,
            scenario: scenario.clone(),
            longer: Mutex::default(),
        })))
    }

    fn end(&self) -> f64 {
        self.0.solution.end()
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
    /// rounding is still in doubt at the limits of precision and work.
    pub fn state_at(&self, time: f64) -> std::result::Result<State, Error> {
        validate_time(time)?;
        if !is_moderate(time) && is_moderate(self.end()) {
            return Self::until(self.scenario(), time)?.state_at(time);
        }
        if time > self.end() {
            return self.reaching(time)?.state_at(time);
        }
        let mut states = [self.scenario().state(time + 0.0, [0.0; 3], [0.0; 3])];
        self.fill(&mut states)?;
        Ok(states[0])
    }

    /// Every event up to the duration, in order.
    ///
    /// # Errors
    ///
    /// As [`Scenario::events`].
    pub fn events(&self) -> std::result::Result<Vec<Event>, Error> {
        self.scenario().events()
    }

    /// The events, for measuring against: only their times are sure to be correctly rounded.
    #[doc(hidden)]
    pub fn timed_events(&self) -> Result<Vec<Event>> {
        Ok(History::of(self.scenario(), Rounded::Time)?.events)
    }

    /// Sample `i` is at the `f64` nearest to `i / hz`, for each such time up to the duration. The
    /// iterator uses constant memory.
    ///
    /// A sample that [`Trajectory::state_at`] would refuse has NaN for every value.
    /// [`Trajectory::try_samples`] gives the error instead.
    pub fn samples(&self) -> Samples {
        let blank = self.scenario().state(0.0, [0.0; 3], [0.0; 3]);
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
        self.0.solution.fill(states)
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
    ready: std::ops::Range<usize>,
}

impl Samples {
    #[inline]
    fn try_next(&mut self) -> Option<Result<State>> {
        if self.ready.is_empty()
            && self.next < self.count
            && let Err(error) = self.refill()
        {
            self.next += 1;
            return Some(Err(error));
        }
        self.ready.next().map(|index| Ok(self.batch[index]))
    }

    /// The sample that was last refused, with no values.
    #[cold]
    fn refused(&self) -> State {
        let (state, unknown) = (self.batch[0], [f64::NAN; 3]);
        State { position: unknown, velocity: unknown, spin: state.spin.map(|_| unknown), ..state }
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
        Some(self.try_next()?.unwrap_or_else(|_| self.refused()))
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
