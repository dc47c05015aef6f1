//! Each bounce of a run against the exact one, and the three ways that collisions go wrong.

mod faults;
mod summary;

use crate::{Event, EventKind, Scenario, State, Trajectory};
use nalgebra::Vector3;

use crate::error::Result;
use crate::vector::padded;

/// One row of a run. An axis that is NaN is unknown.
#[derive(Clone, Copy)]
pub struct Sample {
    pub time: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
}

impl From<&State> for Sample {
    fn from(state: &State) -> Self {
        Self { time: state.time(), position: state.position_as(), velocity: state.velocity_as() }
    }
}

/// A bounce's time, the greatest height before the next one, and the energy per unit mass after it.
/// Heights are against gravity, from the origin.
#[derive(Clone, Copy, Default)]
pub struct Measures {
    pub time: Option<f64>,
    pub apex: Option<f64>,
    pub energy: Option<f64>,
}

/// An exact bounce, and the run's own, if it shows one.
pub struct Bounce {
    pub wall: usize,
    pub exact: Measures,
    pub observed: Measures,
}

pub struct Audit {
    pub bounces: Vec<Bounce>,
    /// How far the body went behind a wall.
    pub deepest: f64,
    /// Each is the time at which the fault first shows.
    pub tunnelling: Option<f64>,
    pub gained_energy: Option<f64>,
    pub jitter: Option<f64>,
}

/// The exact motion of a scenario with walls.
pub struct Auditor {
    exact: Trajectory,
    events: Vec<Event>,
    gravity: Vector3<f64>,
}

/// A run, with unknown axes filled from the exact motion and unknown velocities from differences.
struct Run {
    times: Vec<f64>,
    positions: Vec<Vector3<f64>>,
    velocities: Vec<Vector3<f64>>,
    exact: Vec<State>,
}

/// A run, as seen from one wall.
struct Approach {
    wall: usize,
    gaps: Vec<f64>,
    exact_gaps: Vec<f64>,
    /// The samples at which the body bounces.
    turns: Vec<usize>,
    /// The greatest exact gap.
    size: f64,
    /// How far rounding and printing may have moved a gap.
    noise: f64,
}

impl Auditor {
    /// For runs up to the time `end`. `None` without walls.
    pub fn new(scenario: &Scenario, end: f64) -> Result<Option<Self>> {
        if scenario.walls().is_empty() {
            return Ok(None);
        }
        let scenario = scenario.ending_at(end)?;
        Ok(Some(Self {
            exact: scenario.trajectory()?,
            events: scenario.events()?,
            gravity: padded(scenario.gravity()),
        }))
    }

    /// `precision` is the distance that printing may have moved a position.
    pub fn audit(&self, samples: &[Sample], precision: f64) -> Result<Audit> {
        let run = self.complete(samples)?;
        let walls = 0..self.exact.scenario().walls().len();
        let approaches: Vec<Approach> =
            walls.map(|wall| self.approach(&run, wall, precision)).collect();
        let mut all_turns: Vec<usize> =
            approaches.iter().flat_map(|approach| approach.turns.clone()).collect();
        all_turns.sort_unstable();
        let mut bounces: Vec<(usize, Bounce)> =
            approaches.iter().flat_map(|approach| self.pair(&run, approach, &all_turns)).collect();
        bounces.sort_by_key(|(event, _)| *event);

        let first = |fault: fn(&Self, &Run, &Approach) -> Option<usize>| {
            approaches
                .iter()
                .filter_map(|approach| fault(self, &run, approach))
                .min()
                .map(|index| run.times[index])
        };
        Ok(Audit {
            bounces: bounces.into_iter().map(|(_, bounce)| bounce).collect(),
            deepest: approaches
                .iter()
                .flat_map(|approach| &approach.gaps)
                .fold(0.0, |deepest, gap| f64::max(deepest, -gap)),
            tunnelling: first(Self::tunnelling),
            gained_energy: first(Self::gained_energy),
            jitter: first(Self::jitter),
        })
    }

    fn complete(&self, samples: &[Sample]) -> Result<Run> {
        let exact = samples
            .iter()
            .map(|sample| self.exact.state_at(sample.time))
            .collect::<Result<Vec<State>>>()?;
        let known_or = |own: [f64; 3], other: Vector3<f64>| {
            Vector3::from(own)
                .zip_map(&other, |own, other| if own.is_finite() { own } else { other })
        };
        let times: Vec<f64> = samples.iter().map(|sample| sample.time).collect();
        let positions: Vec<Vector3<f64>> = samples
            .iter()
            .zip(&exact)
            .map(|(sample, exact)| known_or(sample.position, exact.position_as()))
            .collect();
        let velocities = samples.iter().enumerate().map(|(index, sample)| {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(samples.len() - 1));
            known_or(
                sample.velocity,
                (positions[after] - positions[before])
                    / (times[after] - times[before]).max(f64::MIN_POSITIVE),
            )
        });
        Ok(Run { velocities: velocities.collect(), times, positions, exact })
    }

    fn approach(&self, run: &Run, wall: usize, precision: f64) -> Approach {
        let (scenario, normal) = (self.exact.scenario(), self.normal(wall));
        let gap = |position: Vector3<f64>| {
            normal.dot(&(position - padded(scenario.walls()[wall].point()))) - scenario.radius()
        };
        let gaps: Vec<f64> = run.positions.iter().copied().map(gap).collect();
        let exact_gaps: Vec<f64> = run.exact.iter().map(|state| gap(state.position_as())).collect();
        // A game in f32 rounds the coordinates that the gap is made of.
        let coordinates = run
            .exact
            .iter()
            .map(|state| normal.abs().dot(&padded(state.position()).abs()))
            .fold(0.0, f64::max);
        let (size, noise) =
            (exact_gaps.iter().copied().fold(0.0, f64::max), 2.0 * precision + 1e-6 * coordinates);
        Approach { wall, turns: turning_points(&gaps, noise), gaps, exact_gaps, size, noise }
    }

    fn normal(&self, wall: usize) -> Vector3<f64> {
        padded(self.exact.scenario().walls()[wall].normal()).normalize()
    }

    fn height(&self, position: Vector3<f64>) -> f64 {
        self.gravity.try_normalize(0.0).map_or(0.0, |down| -down.dot(&position))
    }

    fn energy(&self, position: Vector3<f64>, velocity: Vector3<f64>) -> f64 {
        velocity.norm_squared() / 2.0 - self.gravity.dot(&position)
    }

    /// The wall's bounces, each with its event's index. A run drifts from the exact times, and shows
    /// no bounce shorter than a frame, so each is sought around its time plus the last one's drift,
    /// up to halfway to its neighbours.
    fn pair(&self, run: &Run, approach: &Approach, all_turns: &[usize]) -> Vec<(usize, Bounce)> {
        let is_bounce =
            |event: &Event| event.wall() == Some(approach.wall) && event.kind() != EventKind::Leave;
        let bounces: Vec<(usize, &Event)> =
            self.events.iter().enumerate().filter(|(_, event)| is_bounce(event)).collect();
        let time_of = |place: usize| bounces.get(place).map(|(_, event)| event.state().time());
        let frame = run.times.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        let (mut turns, mut drift) = (approach.turns.iter().copied().peekable(), 0.0);
        let pairs = bounces.iter().enumerate().map(|(place, &(index, event))| {
            let (state, time) = (event.state(), event.state().time());
            let halfway = |other: Option<f64>| other.map(|other| (time + other) / 2.0 + drift);
            let (earliest, latest) =
                (halfway(place.checked_sub(1).and_then(time_of)), halfway(time_of(place + 1)));
            while turns
                .next_if(|&turn| {
                    earliest.is_some_and(|earliest| run.times[turn] < earliest - frame)
                })
                .is_some()
            {}
            let turn = turns
                .next_if(|&turn| latest.is_none_or(|latest| run.times[turn] <= latest + frame));

            let apex = self
                .events
                .get(index + 1)
                .filter(|next| next.kind() == EventKind::Apex)
                .map(Event::state);
            let exact = Measures {
                time: Some(time),
                apex: apex.map(|apex| self.height(apex.position_as())),
                energy: Some(self.energy(state.position_as(), state.velocity_as())),
            };
            let climb = apex.map(|apex| 3.0 * (apex.time() - time) + 2.0 * frame);
            let observed = turn.map_or_else(Measures::default, |turn| {
                self.observe(run, &approach.gaps, turn, all_turns, climb)
            });
            drift = if event.kind() == EventKind::Rest {
                0.0
            } else {
                observed.time.map_or(drift, |observed| observed - time)
            };
            (index, Bounce { wall: approach.wall, exact, observed })
        });
        pairs.collect()
    }

    /// The apex is sought until the next bounce, and for at most the time `climb`.
    fn observe(
        &self,
        run: &Run,
        gaps: &[f64],
        turn: usize,
        all_turns: &[usize],
        climb: Option<f64>,
    ) -> Measures {
        let last = gaps.len() - 1;
        // The lines through the two samples before and the two after cross at the bounce.
        let slope =
            |from: usize| (gaps[from + 1] - gaps[from]) / (run.times[from + 1] - run.times[from]);
        let crossing = (turn >= 2 && turn + 2 <= last).then(|| {
            let (before, after, falling, rising) =
                (turn - 1, turn + 1, slope(turn - 2), slope(turn + 1));
            let span = run.times[after] - run.times[before];
            run.times[before]
                + ((gaps[after] - gaps[before] - rising * span) / (falling - rising))
                    .max(0.0)
                    .min(span)
        });
        let until = all_turns
            .get(all_turns.partition_point(|&other| other <= turn))
            .map_or(last, |&next| next);
        let highest = (turn..=until)
            .take_while(|&index| {
                climb.is_some_and(|climb| run.times[index] <= run.times[turn] + climb)
            })
            .max_by(|&a, &b| {
                self.height(run.positions[a]).total_cmp(&self.height(run.positions[b]))
            });
        let after = (turn + 2).min(last);
        Measures {
            time: crossing.or(Some(run.times[turn])),
            apex: highest
                .filter(|&index| index < last)
                .map(|index| self.height(run.positions[index])),
            energy: Some(self.energy(run.positions[after], run.velocities[after])),
        }
    }
}

/// The samples at which an approach to a wall ends within one step of it.
fn turning_points(gaps: &[f64], noise: f64) -> Vec<usize> {
    let is_turn = |index: usize| {
        let approach =
            (gaps[index - 1] - gaps[index]).max(gaps[index.saturating_sub(2)] - gaps[index - 1]);
        gaps[index] < gaps[index - 1]
            && gaps[index + 1] >= gaps[index]
            && approach > noise
            && gaps[index] <= 1.5 * approach + noise
    };
    (1..gaps.len().saturating_sub(1)).filter(|&index| is_turn(index)).collect()
}
