//! Each bounce of a run against the exact one, and the three ways that collisions go wrong.

use nalgebra::Vector3;
use serde_json::{Value, json};
use truearc::{Event, EventKind, Scenario, State, Trajectory};

use crate::failure::Outcome;
use crate::render::json::number;
use crate::render::plot::padded;
use crate::render::table::Table;
use crate::render::text::{optional, significant};

/// A gain of less than this share of the motion's energy is not flagged.
const ENERGY_MARGIN: f64 = 0.005;
const MOST_TABLE_ROWS: usize = 12;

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

/// The n-th exact bounce on a wall, and the run's n-th on it.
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
    /// The distance that rounding and printing may have moved a position.
    noise: f64,
    size: f64,
}

impl Auditor {
    /// For runs up to the time `end`. `None` without walls.
    pub fn new(scenario: &Scenario, end: f64) -> Outcome<Option<Self>> {
        if scenario.walls().is_empty() {
            return Ok(None);
        }
        let scenario = scenario.to_builder().duration(end).hz(1.0 / end.max(1.0)).build()?;
        Ok(Some(Self {
            exact: scenario.trajectory()?,
            events: scenario.events()?,
            gravity: padded(scenario.gravity()),
        }))
    }

    /// `precision` is the distance that printing may have moved a position.
    pub fn audit(&self, samples: &[Sample], precision: f64) -> Outcome<Audit> {
        let run = self.complete(samples, precision)?;
        let mut audit = Audit {
            bounces: Vec::new(),
            deepest: 0.0,
            tunnelling: None,
            gained_energy: None,
            jitter: None,
        };
        let gaps: Vec<Vec<f64>> = (0..self.exact.scenario().walls().len())
            .map(|wall| run.positions.iter().map(|&at| self.gap(wall, at)).collect())
            .collect();
        let mut turns: Vec<Vec<usize>> =
            gaps.iter().map(|gaps| turning_points(gaps, run.noise)).collect();
        let mut all_turns = turns.concat();
        all_turns.sort_unstable();

        let earliest = |known: Option<f64>, found: Option<f64>| {
            known.into_iter().chain(found).reduce(f64::min)
        };
        for (wall, gaps) in gaps.iter().enumerate() {
            audit.deepest = gaps.iter().fold(audit.deepest, |deepest, gap| deepest.max(-gap));
            audit.tunnelling = earliest(audit.tunnelling, self.tunnelling(&run, gaps));
            audit.jitter = earliest(audit.jitter, self.jitter(&run, wall, gaps));
        }
        audit.gained_energy = self.gained_energy(&run, &all_turns);

        turns.iter_mut().for_each(|turns| turns.reverse());
        for (index, event) in self.events.iter().enumerate() {
            let (Some(wall), EventKind::Impact | EventKind::Rest) = (event.wall(), event.kind())
            else {
                continue;
            };
            let (state, next) = (event.state(), self.events.get(index + 1));
            let apex = next
                .filter(|next| next.kind() == EventKind::Apex)
                .map(|apex| self.height(apex.state().position_as()));
            let exact = Measures {
                time: Some(state.time()),
                apex,
                energy: Some(self.energy(state.position_as(), state.velocity_as())),
            };
            let observed = turns[wall].pop().map_or_else(Measures::default, |turn| {
                self.observe(&run, &gaps[wall], turn, &all_turns)
            });
            audit.bounces.push(Bounce {
                wall,
                exact,
                observed: Measures { apex: apex.and(observed.apex), ..observed },
            });
        }
        Ok(audit)
    }

    fn complete(&self, samples: &[Sample], precision: f64) -> Outcome<Run> {
        let exact = samples
            .iter()
            .map(|sample| self.exact.state_at(sample.time))
            .collect::<Result<Vec<State>, _>>()?;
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
        let offsets = exact.iter().map(|state| {
            (state.position_as::<_, Vector3<f64>>() - padded(exact[0].position())).norm()
        });
        let size = offsets.fold(0.0, f64::max);
        Ok(Run {
            velocities: velocities.collect(),
            times,
            positions,
            exact,
            noise: 2.0 * precision + 1e-6 * size,
            size,
        })
    }

    fn gap(&self, wall: usize, position: Vector3<f64>) -> f64 {
        let scenario = self.exact.scenario();
        let wall = &scenario.walls()[wall];
        padded(wall.normal()).normalize().dot(&(position - padded(wall.point())))
            - scenario.radius()
    }

    fn height(&self, position: Vector3<f64>) -> f64 {
        self.gravity.try_normalize(0.0).map_or(0.0, |down| -down.dot(&position))
    }

    fn energy(&self, position: Vector3<f64>, velocity: Vector3<f64>) -> f64 {
        velocity.norm_squared() / 2.0 - self.gravity.dot(&position)
    }

    fn observe(&self, run: &Run, gaps: &[f64], turn: usize, all_turns: &[usize]) -> Measures {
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
        let highest = (turn..=until).max_by(|&a, &b| {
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

    /// The centre is well past the wall, and goes on deeper for two more samples or to the end.
    fn tunnelling(&self, run: &Run, gaps: &[f64]) -> Option<f64> {
        let through = -(self.exact.scenario().radius() + 0.01 * run.size + run.noise);
        let keeps_going = |index: usize| {
            index + 1 < gaps.len() && gaps[index..].windows(2).take(2).all(|pair| pair[1] < pair[0])
        };
        (0..gaps.len())
            .find(|&index| gaps[index] < through && keeps_going(index))
            .map(|index| run.times[index])
    }

    /// The energy after a bounce is more than just before it, or than at the start. Wind and
    /// buttons add energy of their own, so a gain counts only where the exact motion has none.
    fn gained_energy(&self, run: &Run, turns: &[usize]) -> Option<f64> {
        let own = |index: usize| self.energy(run.positions[index], run.velocities[index]);
        let exact = |index: usize| {
            self.energy(run.exact[index].position_as(), run.exact[index].velocity_as())
        };
        let fastest =
            run.exact.iter().map(|state| padded(state.velocity()).norm()).fold(0.0, f64::max);
        let margin = ENERGY_MARGIN * fastest * fastest / 2.0;
        let first_true_gain = (1..run.times.len())
            .find(|&index| exact(index) > exact(index - 1) + margin * 1e-6)
            .unwrap_or(run.times.len());
        let turn = turns.iter().find(|&&turn| {
            turn >= 2 && turn + 3 < first_true_gain && {
                let blur = run.noise
                    * (self.gravity.norm() + fastest / (run.times[turn + 3] - run.times[turn + 1]));
                own(turn + 2) > own(turn - 2).min(exact(0)) + margin + blur
            }
        });
        turn.map(|&turn| run.times[turn])
    }

    /// The exact body rests on the wall to the end, while the run's still hops, as high in the last
    /// quarter of that time as in the quarter before.
    fn jitter(&self, run: &Run, wall: usize, gaps: &[f64]) -> Option<f64> {
        let is_resting =
            |state: &State| self.gap(wall, state.position_as()).abs() <= 1e-9 * run.size.max(1.0);
        let resting = run.exact.iter().rev().take_while(|state| is_resting(state)).count();
        let (earlier, later) = gaps[gaps.len() - resting / 2..].split_at(resting / 4);
        let swing = |gaps: &[f64]| {
            gaps.iter().copied().fold(f64::MIN, f64::max)
                - gaps.iter().copied().fold(f64::MAX, f64::min)
        };
        let hops = |gaps: &[f64]| {
            gaps.windows(3)
                .filter(|three| three[1] < three[0] - run.noise && three[1] < three[2] - run.noise)
                .count()
        };
        (hops(earlier) >= 1 && hops(later) >= 1 && swing(later) > swing(earlier) * 0.7)
            .then(|| run.times[gaps.len() - resting])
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

impl Audit {
    /// The faults found, by name, each with the time at which it first shows.
    pub fn faults(&self) -> Vec<(&'static str, f64)> {
        let all = [
            ("tunnelling", self.tunnelling),
            ("gained energy", self.gained_energy),
            ("endless jitter", self.jitter),
        ];
        all.into_iter().filter_map(|(name, time)| Some((name, time?))).collect()
    }

    pub fn json(&self) -> Value {
        let bounces = self.bounces.iter().map(|Bounce { wall, exact, observed }| {
            json!({
                "wall": wall,
                "exact_time": number(exact.time), "time": number(observed.time),
                "exact_apex": number(exact.apex), "apex": number(observed.apex),
                "exact_energy": number(exact.energy), "energy": number(observed.energy),
            })
        });
        // Past the last bounce that the run shows, the exact ones are too small for any frame rate.
        let shown = self
            .bounces
            .iter()
            .rposition(|bounce| bounce.observed.time.is_some())
            .map_or(1, |last| last + 2);
        json!({
            "exact_bounces": self.bounces.len(),
            "bounces": bounces.take(shown).collect::<Vec<_>>(),
            "deepest_penetration": number(self.deepest),
            "tunnelling": self.tunnelling.is_some(),
            "gained_energy": self.gained_energy.is_some(),
            "endless_jitter": self.jitter.is_some(),
        })
    }

    /// The first bounces, one a row.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(["bounce", "wall", "time", "exact", "apex", "exact", "energy", "exact"]);
        for (index, Bounce { wall, exact, observed }) in
            self.bounces.iter().take(MOST_TABLE_ROWS).enumerate()
        {
            let values = [
                observed.time,
                exact.time,
                observed.apex,
                exact.apex,
                observed.energy,
                exact.energy,
            ];
            table.push(
                [(index + 1).to_string(), (wall + 1).to_string()]
                    .into_iter()
                    .chain(values.map(|value| optional(value, 5))),
            );
        }
        table
    }

    /// One line on penetration and faults.
    pub fn verdict(&self) -> String {
        let faults: Vec<String> = self
            .faults()
            .iter()
            .map(|(name, time)| format!("{name} from t = {}", significant(*time, 4)))
            .collect();
        let faults = if faults.is_empty() {
            "no tunnelling, gained energy or endless jitter".to_owned()
        } else {
            faults.join("; ")
        };
        format!("deepest penetration {}; {faults}", significant(self.deepest, 3))
    }
}
