//! What columns without a name could hold, each way with its cost in bits. Nearly everyone prints the
//! time, then the position, then the velocity, so that costs least.

use super::options::LogOptions;
use super::pace;
use super::reading::Context;
use super::series::{changes, counts, is_rate, is_whole, usual_step};
use super::source::Source;
use crate::names::Role;

/// A log with no clock needs a rate from elsewhere.
const NO_CLOCK: f64 = 9.0;
/// A time of day is the logger's, and people who log a motion mostly add the game's own.
const STAMPS_ONLY: f64 = 5.0;
/// A time that runs at another pace than the times of day beside it.
const AGAINST_STAMPS: f64 = 4.0;
/// Two paces within this share are one.
const SAME_PACE: f64 = 0.1;
/// A dt that matches the time beside it is no accident.
const MATCHING_STEPS: f64 = -3.0;
const CLOCK_AFTER_MOTION: f64 = 2.0;
/// `[t, x, y]` is a common way to print a row, but `(x, y, z)` is how engines print a vector.
const CLOCK_IN_ARRAY: f64 = 3.0;
const CLOCK_IN_VECTOR: f64 = 8.0;
/// In `[a, b, 0]` the last is more likely the unused z of a 2D game than a y that never moves.
const STILL_LAST_AXIS: f64 = 3.0;
/// One axis, and on top of that a second clock or a velocity: either is more often a second axis.
const ONE_AXIS: f64 = 2.0;
const BESIDE_ONE_AXIS: f64 = 4.0;
/// A coordinate that runs as a clock does, and one that counts from 0 or 1 as frames do.
const COUNTING_AXIS: f64 = 2.0;
const COUNTING_FROM_START: f64 = 5.0;
/// People seldom print what they do not need. A constant may be an id or a length.
const UNUSED: f64 = 6.0;
const UNUSED_CONSTANT: f64 = 3.0;
/// Only so many columns are looked at, and so many namings kept: the rest are far costlier.
const MOST_COLUMNS: usize = 16;
const MOST_NAMINGS: usize = 32;

const POSITION: [&str; 3] = ["x", "y", "z"];
const VELOCITY: [&str; 3] = ["vx", "vy", "vz"];

/// Names for some of the sources.
#[derive(Clone, Default)]
pub struct Naming {
    pub bits: f64,
    pub names: Vec<(usize, &'static str)>,
}

impl Naming {
    fn source_of(&self, name: &str) -> Option<usize> {
        self.names.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn has(&self, source: usize) -> bool {
        self.names.iter().any(|it| it.0 == source)
    }

    fn with(&self, bits: f64, sources: &[usize], names: &[&'static str]) -> Self {
        let more = sources.iter().copied().zip(names.iter().copied());
        Self { bits: self.bits + bits, names: self.names.iter().copied().chain(more).collect() }
    }
}

struct Namer<'a> {
    sources: &'a [Source],
    free: Vec<usize>,
    /// The sources of a position that has a label.
    labelled: Vec<usize>,
    context: &'a Context<'a>,
}

/// The ways to name the free sources, the cheapest first. `needs_position` says that no label gives it.
pub fn namings(sources: &[Source], needs_position: bool, context: &Context) -> Vec<Naming> {
    let all = || 0..sources.len();
    let free = all().filter(|&at| sources[at].is_free).take(MOST_COLUMNS).collect();
    let is_position = |&at: &usize| sources[at].role() == Some(Role::Position) && !needs_position;
    let most = all().filter(is_position).map(|at| sources[at].count).max().unwrap_or(0);
    let labelled = all().filter(is_position).filter(|&at| 2 * sources[at].count > most).collect();
    let namer = Namer { sources, free, labelled, context };
    let mut found = namer.clocks();
    if needs_position {
        found = found.iter().flat_map(|naming| namer.positions(naming)).collect();
    }
    found = found.iter().flat_map(|naming| namer.velocities(naming)).collect();
    found.retain(|naming| !namer.passes_over_clock(naming));
    found.iter_mut().for_each(|naming| naming.bits += namer.arrangement(naming));
    found.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    found.truncate(MOST_NAMINGS);
    found
}

impl Namer<'_> {
    fn values(&self, at: usize) -> &[f64] {
        &self.sources[at].values
    }

    fn left(&self, naming: &Naming) -> Vec<usize> {
        self.free.iter().copied().filter(|&at| !naming.has(at)).collect()
    }

    /// The source that a label gives a role, on lines that are not rare.
    fn stated(&self, role: Role, is_stamp: bool) -> Option<&Source> {
        let rows = self.free.iter().map(|&at| self.sources[at].count).max().unwrap_or(0);
        let is_it = |it: &&Source| it.role() == Some(role) && it.is_stamp == is_stamp;
        self.sources.iter().filter(is_it).find(|it| 2 * it.count > rows)
    }

    /// Each choice of a count of frames, a time and a dt, where no label gives one.
    fn clocks(&self) -> Vec<Naming> {
        let mut found = vec![Naming::default()];
        type Cost<'a> = &'a dyn Fn(&Naming, usize) -> Option<f64>;
        let kinds: [(&str, Role, Cost); 3] = [
            ("frame", Role::Frame, &|_, at| self.as_frames(at)),
            ("t", Role::Time, &|naming, at| self.as_time(naming, at)),
            ("dt", Role::StepLength, &|naming, at| self.as_steps(naming, at)),
        ];
        for (name, _, cost) in kinds.into_iter().filter(|it| self.stated(it.1, false).is_none()) {
            for naming in found.clone() {
                let named = |at| Some(naming.with(cost(&naming, at)?, &[at], &[name]));
                found.extend(self.left(&naming).into_iter().filter_map(named));
            }
            found.sort_by(|a, b| a.bits.total_cmp(&b.bits));
            found.truncate(MOST_NAMINGS);
        }
        // A count that skips is a clock of its own only as `t`, whose unit may be frames.
        let skips = |at: usize| !counts(self.values(at));
        found.retain(|it| it.source_of("t").is_some() || !it.source_of("frame").is_some_and(skips));
        found
    }

    fn as_frames(&self, at: usize) -> Option<f64> {
        let values = self.values(at);
        let skips = || is_whole(values) && pace::is_steady(values) && at == self.free[0];
        counts(values).then_some(0.0).or_else(|| skips().then_some(pace::FAIR_PACE))
    }

    fn as_time(&self, naming: &Naming, at: usize) -> Option<f64> {
        if self.context.options.time_unit.is_some() && at == self.free[0] {
            return Some(0.0);
        }
        let frames = naming.source_of("frame").map(|at| &self.sources[at]);
        let frames = frames.or(self.stated(Role::Frame, false)).map(|it| usual_step(&it.values));
        let bits = pace::as_time(self.values(at), frames.unwrap_or(1.0), self.context)?;
        let is_apart = |stamps: &Source| !self.keeps_pace(usual_step(self.values(at)), stamps);
        Some(
            bits + if self.stated(Role::Time, true).is_some_and(is_apart) {
                AGAINST_STAMPS
            } else {
                0.0
            },
        )
    }

    fn as_steps(&self, naming: &Naming, at: usize) -> Option<f64> {
        let bits = pace::as_steps(self.values(at), self.context)?;
        let time = naming.source_of("t").map(|at| &self.sources[at]);
        let Some(time) = time.or(self.stated(Role::Time, false)) else { return Some(bits) };
        let is_count = counts(&time.values);
        is_count
            .then_some(bits)
            .or(self.keeps_pace(self.values(at)[1], time).then_some(MATCHING_STEPS))
    }

    /// Whether `step` is a clock's, in the same unit or with one of the two in milliseconds.
    fn keeps_pace(&self, step: f64, clock: &Source) -> bool {
        let ratio = step / usual_step(&clock.values);
        [1e-3, 1.0, 1e3].iter().any(|unit| (ratio / unit - 1.0).abs() < SAME_PACE)
    }

    /// The sources among `left` that were printed in one list with `at`.
    fn list(&self, at: usize, left: &[usize]) -> Vec<usize> {
        let first = at - self.sources[at].part;
        (first..first + self.sources[at].width).filter(|part| left.contains(part)).collect()
    }

    /// The first vector that moves, or else a run of single numbers with only constants before it.
    fn positions(&self, naming: &Naming) -> Vec<Naming> {
        let left = self.left(naming);
        let moves = |at: &usize| changes(self.values(*at));
        let mut in_vectors = left.iter().copied().filter(|&at| self.sources[at].is_in_vector());
        let first = in_vectors.clone().find(moves);
        if let Some(at) = first.or_else(|| in_vectors.next().filter(|_| !left.iter().any(moves))) {
            return vec![naming.with(0.0, &self.list(at, &left), &POSITION)];
        }
        let constants = left.iter().position(moves).unwrap_or(0);
        let runs = (0..=constants).flat_map(|start| (1..=3).map(move |axes| start..start + axes));
        let runs = runs.filter_map(|run| left.get(run));
        let is_run = |run: &&[usize]| {
            (run[0]..=run[run.len() - 1])
                .all(|at| !naming.has(at) && !self.sources[at].is_in_vector())
                && (run.iter().any(moves) || !left.iter().any(moves))
        };
        runs.filter(is_run).map(|run| naming.with(0.0, run, &POSITION)).collect()
    }

    /// A naming as it is, and with what follows the position as the velocity.
    fn velocities(&self, naming: &Naming) -> Vec<Naming> {
        let named: Vec<usize> = POSITION.iter().filter_map(|it| naming.source_of(it)).collect();
        let position = if named.is_empty() { &self.labelled } else { &named };
        let mut after = self.left(naming);
        after.retain(|&at| named.last().is_none_or(|&last| at > last));
        // To pass over an axis could hide that it is the wrong one.
        let lacks_axis = named.len() < self.context.target.axes.unwrap_or(0)
            && named.last().is_some_and(|&last| self.sources[last].bracket.is_none())
            && after.iter().any(|&at| changes(self.values(at)));
        let mut found: Vec<Naming> = (!lacks_axis).then(|| naming.clone()).into_iter().collect();
        if position.is_empty() || self.stated(Role::Velocity, false).is_some() {
            return found;
        }
        let vector = after.iter().find(|&&at| self.sources[at].is_in_vector());
        let run = vector.map_or(after.clone(), |&at| self.list(at, &after));
        let Some(velocity) = run.get(..position.len()) else { return found };
        // A wrong velocity is a finding, so one that is in the usual place need not fit.
        let is_in_place = !named.is_empty()
            && run.len() == named.len()
            && (named.len() > 1 || self.context.target.axes == Some(1));
        let pairs = position.iter().zip(velocity).map(|(&x, &v)| (self.values(x), self.values(v)));
        if is_in_place || is_rate(pairs) {
            found.push(naming.with(0.0, velocity, &VELOCITY));
        }
        found
    }

    /// Whether a better clock than its own is left unused. Frames at the scenario's rate fit a game
    /// that ignores dt better than its true times do, so such a reading must not be offered.
    fn passes_over_clock(&self, naming: &Naming) -> bool {
        let has =
            |name, role| naming.source_of(name).is_some() || self.stated(role, false).is_some();
        let context = &Context { options: &LogOptions::default(), ..*self.context };
        let is_better = |at: usize| {
            let values = self.values(at);
            let is_time =
                pace::as_time(values, 1.0, context).is_some_and(|it| it <= pace::FAIR_PACE);
            let leads = at == self.free[0] && counts(values) && !has("frame", Role::Frame);
            !self.sources[at].is_in_vector() && (is_time && pace::is_steady(values) || leads)
        };
        let is_timed = has("t", Role::Time) || has("dt", Role::StepLength);
        !is_timed
            && self.stated(Role::Time, true).is_none()
            && self.left(naming).into_iter().any(is_better)
    }

    /// The cost of the order of the columns, and of those that are missing or left over.
    fn arrangement(&self, naming: &Naming) -> f64 {
        let when = |is_so: bool, bits: f64| if is_so { bits } else { 0.0 };
        let has =
            |name, role| naming.source_of(name).is_some() || self.stated(role, false).is_some();
        let (is_timed, is_counted) =
            (has("t", Role::Time) || has("dt", Role::StepLength), has("frame", Role::Frame));
        let is_stamped = self.stated(Role::Time, true).is_some();
        let mut bits = match (is_timed, is_stamped, is_counted) {
            (true, ..) => 0.0,
            (_, true, _) => STAMPS_ONLY,
            (.., true) => pace::FRAMES_ONLY,
            _ => NO_CLOCK,
        };
        for at in self.left(naming) {
            bits += if changes(self.values(at)) { UNUSED } else { UNUSED_CONSTANT };
        }
        let position: Vec<usize> = POSITION.iter().filter_map(|it| naming.source_of(it)).collect();
        let first = position.first().or(self.labelled.first());
        for at in ["frame", "t", "dt"].iter().filter_map(|name| naming.source_of(name)) {
            let source = &self.sources[at];
            let shared = position.last().filter(|last| self.list(at, &position).contains(last));
            bits += when(first.is_some_and(|&first| at > first), CLOCK_AFTER_MOTION);
            if let Some(&last) = shared.filter(|_| source.is_in_vector()) {
                bits += if source.bracket == Some('[') { CLOCK_IN_ARRAY } else { CLOCK_IN_VECTOR };
                bits += when(source.part > 0, CLOCK_IN_VECTOR);
                bits += when(self.values(last).iter().all(|&it| it == 0.0), STILL_LAST_AXIS);
            }
        }
        for values in position.iter().map(|&at| self.values(at)).filter(|it| counts(it)) {
            bits += if values[0].abs() <= 1.0 { COUNTING_FROM_START } else { COUNTING_AXIS };
        }
        let is_time = |&at: &usize| {
            pace::as_time(self.values(at), 1.0, self.context).is_some_and(|it| it < pace::FAIR_PACE)
        };
        bits += when(!is_timed && position.iter().skip(1).any(is_time), COUNTING_AXIS);
        if position.len() == 1 && self.context.target.axes != Some(1) {
            let has_more =
                is_timed && (is_counted || is_stamped) || naming.source_of("vx").is_some();
            bits += ONE_AXIS + when(has_more, BESIDE_ONE_AXIS);
        }
        bits
    }
}
