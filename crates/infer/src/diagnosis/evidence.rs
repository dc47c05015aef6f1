//! The rows that a loop must reproduce, and how closely.

use std::cell::Cell;

use truearc_log::{Motion, Row};
use truearc_model::vector::{add_scaled, difference, dot, length};

use super::case::Case;
use super::game::{Game, Impact};
use super::knob::Knob;
use super::replay::{Player, edges};
use crate::steps::{Pace, drift};

/// The most frames of one replay.
const MOST_FRAMES: f64 = 4e6;

/// How much of a log's error a loop may leave unexplained.
#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    /// None: positions and velocities to the digits printed.
    Exact,
    /// The same, of positions alone: the velocity may be in other units, or from another moment.
    Positions,
    /// A fiftieth, and a tenth of the tolerance: room for a soft floor, or for substeps.
    Near,
}

pub struct Evidence<'a> {
    pub case: &'a Case<'a>,
    pub standard: Standard,
    /// The loop's supposed rate.
    pub hz: f64,
    pub is_even: bool,
    pub rows: &'a [Row],
    /// When each frame starts, if they are uneven.
    starts: Vec<f64>,
    /// For each row, the frames before it.
    frames: Vec<usize>,
    /// For each row, how far its position and its velocity may be from the right loop's.
    pub noise: Vec<[f64; 2]>,
    pub edges: Vec<f64>,
    /// How many frames have been played.
    pub spent: Cell<usize>,
}

/// What a loop predicts for a row.
pub struct Prediction {
    pub motion: Motion,
    /// The velocity once that moment's buttons are read; a log may show either.
    pressed: [f64; 3],
    pub impact: Option<Impact>,
}

impl<'a> Evidence<'a> {
    /// `single` allows for a loop in f32.
    pub fn new(case: &'a Case, hz: f64, standard: Standard, single: bool) -> Option<Self> {
        let (log, own) = (case.log, Pace::of(case.log));
        // A rate that is given beside uneven rows is their mean, unless it is far from it.
        let is_even = own.even || (hz / own.hz - 1.0).abs() > 0.25;
        let hz = if is_even { hz } else { own.hz };
        let rows = &log.rows[..case.exact.len()];
        let rows = &rows[..rows.partition_point(|row| row.time * hz <= MOST_FRAMES)];
        (rows.len() >= 4).then_some(())?;
        // Frames before the first row are taken as even.
        let lead =
            (rows[0].time * hz).round().max(f64::from(!is_even && rows[0].time > 0.0)) as usize;
        let early = (0..lead).map(|frame| rows[0].time * frame as f64 / lead as f64);
        let starts = if is_even {
            Vec::new()
        } else {
            early.chain(rows.iter().map(|row| row.time)).collect()
        };
        let frames = (rows.iter().enumerate()).map(|(index, row)| match is_even {
            true if hz == own.hz => lead + own.since_first[index] as usize,
            true => lead + ((row.time - rows[0].time) * hz).round() as usize,
            false => lead + index,
        });
        let (edges, spent) = (edges(case.scenario), Cell::new(0));
        let mut evidence = Self {
            case,
            standard,
            hz,
            is_even,
            rows,
            starts,
            frames: frames.collect(),
            noise: Vec::new(),
            edges,
            spent,
        };
        evidence.noise = evidence.measure_noise(single);
        Some(evidence)
    }

    /// What printing and the game's own roundings can account for.
    fn measure_noise(&self, single: bool) -> Vec<[f64; 2]> {
        let log = self.case.log;
        let timing = if self.is_even { 0.0 } else { 2.0 * log.time_error };
        let (mut size, mut speed, mut pull, mut error, mut travel) = (0f64, 0f64, 0f64, 0f64, 0f64);
        let of_row = |(index, row): (usize, &Row)| {
            let next = self.rows.get(index + 1).unwrap_or(&self.rows[index.saturating_sub(1)]);
            let span = (next.time - row.time).abs();
            size = size.max(length(row.position));
            speed = speed
                .max(length(row.velocity))
                .max(length(difference(next.position, row.position)) / span);
            pull = pull.max(length(difference(next.velocity, row.velocity)) / span);
            error = error.max(log.position.distance(row.position, self.case.exact[index][0]));
            travel = travel.max(length(difference(row.position, self.rows[0].position)));
            // In f32 the damping factor is rounded too, the same way at every step and substep.
            let steps = self.frames[index] as f64;
            let growth = drift(single, steps)
                + f64::from(single) * (steps + 3.0 * steps.min(500.0)) * f64::from(f32::EPSILON)
                    / 2.0;
            let near = f64::from(self.standard == Standard::Near)
                * (0.1 * self.case.tolerance + 0.02 * error.min(travel));
            [
                1.5 * log.position.print_error(row.position)
                    + (size + speed / self.hz) * growth
                    + timing * speed
                    + near,
                1.5 * log.velocity.print_error(row.velocity) + speed * growth + timing * pull,
            ]
            .map(|noise| noise.max(1e-100))
        };
        self.rows.iter().enumerate().map(of_row).collect()
    }

    /// The length of the frame that starts at `time`, or next after it.
    pub fn frame_at(&self, time: f64) -> f64 {
        self.span(self.starts.partition_point(|&start| start < time - 1e-6 / self.hz)).1
    }

    fn span(&self, frame: usize) -> (f64, f64) {
        match self.starts.get(frame..frame + 2) {
            Some(&[start, end]) => (start, end - start),
            _ => (self.starts.last().copied().unwrap_or(frame as f64 / self.hz), 1.0 / self.hz),
        }
    }

    /// Calls `visit` with each row's prediction, until it returns false. Returns the rows that it
    /// accepted, and the loop as it then stands.
    pub fn play<'g>(
        &self,
        game: &'g Game,
        mut visit: impl FnMut(usize, &Prediction) -> bool,
    ) -> (usize, Option<Player<'g>>) {
        let scenario = self.case.scenario;
        // Setting a loop up costs about as much as this many frames.
        self.spent.set(self.spent.get() + 20);
        let Some(mut player) = Player::new(scenario, game, &self.edges, 1.0 / self.hz) else {
            return (0, None);
        };
        player.stepper.room.mistakes =
            Some(Default::default()).filter(|_| !scenario.obstacles().is_empty());
        let shift = game
            .faults
            .iter()
            .find_map(|it| if let Knob::Shift(by) = it.knob { Some(by) } else { None });
        let may_clamp = game.fault(|knob| knob == Knob::EngineClamp).is_some();
        let (mut frame, mut velocity, mut impact) = (0, player.stepper.body.velocity, None);
        player.press(0.0);
        let mut reach = self.rows.len();
        for (row, &wanted) in self.frames.iter().enumerate() {
            let wanted = wanted.saturating_add_signed(shift.unwrap_or(0));
            while frame < wanted {
                let (time, h) = self.span(frame);
                player.advance(scenario, time, h);
                (frame, velocity, impact) =
                    (frame + 1, player.stepper.body.velocity, player.impact.or(impact));
                player.press(self.span(frame).0);
            }
            let body = player.stepper.body;
            let mut seen = Prediction {
                motion: [body.position, velocity],
                pressed: body.velocity,
                impact: impact.take(),
            };
            for fault in &game.faults {
                if let (Knob::Coordinates(change), [unit, origin @ ..]) = (fault.knob, fault.values)
                {
                    seen.motion = seen.motion.map(|vector| change.turn(vector, unit));
                    seen.motion[0] = add_scaled(seen.motion[0], 1.0, origin);
                    seen.pressed = change.turn(seen.pressed, unit);
                    seen.impact.iter_mut().for_each(|it| it.normal = change.turn(it.normal, 1.0));
                }
            }
            if body.was_clamped && !may_clamp || !visit(row, &seen) {
                reach = row;
                break;
            }
        }
        self.spent.set(self.spent.get() + frame);
        (reach, Some(player))
    }

    /// A row's misses in position and velocity, in units of its noise. Loops differ on the velocity
    /// that they show across a surface that is being touched, so that part is left out.
    pub fn misses(&self, index: usize, seen: &Prediction) -> Motion {
        let (row, log) = (&self.rows[index], self.case.log);
        let scaled = |miss: [f64; 3], present: [bool; 3], noise: f64| {
            [0, 1, 2].map(|axis| if present[axis] { miss[axis] / noise } else { 0.0 })
        };
        let position = scaled(
            difference(seen.motion[0], row.position),
            log.position.present,
            self.noise[index][0],
        );
        if self.standard != Standard::Exact || log.velocity.is_empty() {
            return [position, [0.0; 3]];
        }
        let [before, after] = [seen.motion[1], seen.pressed].map(|it| difference(it, row.velocity));
        let miss =
            [0, 1, 2].map(|i| if after[i].abs() < before[i].abs() { after[i] } else { before[i] });
        let miss =
            seen.impact.map_or(miss, |it| add_scaled(miss, -dot(miss, it.normal), it.normal));
        [position, scaled(miss, log.velocity.present, self.noise[index][1])]
    }

    pub fn agrees(&self, index: usize, seen: &Prediction) -> bool {
        self.misses(index, seen).iter().all(|&miss| dot(miss, miss) <= 1.0)
    }

    /// How many rows a loop reproduces, up to `limit`.
    pub fn reach(&self, game: &Game, limit: usize) -> usize {
        self.play(game, |row, seen| row < limit && self.agrees(row, seen)).0
    }

    /// The loop's prediction for each of the first `rows` rows, while it has one.
    pub fn path(&self, game: &Game, rows: usize) -> Vec<Motion> {
        let mut path = Vec::with_capacity(rows.min(self.rows.len()));
        self.play(game, |row, seen| row < rows && (path.push(seen.motion), true).1);
        path
    }

    /// The contacts of the first `rows` rows, other than resting.
    pub fn impacts(&self, game: &Game, rows: usize) -> Vec<Impact> {
        let resting = 1.5 * length(self.case.scenario.table.gravity.values) / self.hz;
        let mut impacts = Vec::new();
        self.play(game, |row, seen| {
            impacts.extend(seen.impact.filter(|it| row < rows && it.speeds[0] > resting));
            row < rows
        });
        impacts
    }

    /// The largest distance between two paths; infinite if the second is the shorter.
    pub fn apart(&self, path: &[Motion], other: impl IntoIterator<Item = Motion>) -> f64 {
        let mut others = other.into_iter();
        let distance = |one: &Motion| {
            let distance =
                others.next().map(|other| self.case.log.position.distance(one[0], other[0]));
            distance.filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY)
        };
        path.iter().map(distance).fold(0.0, f64::max)
    }

    /// How far a loop is from the first `rows` rows.
    pub fn residual(&self, game: &Game, rows: usize) -> f64 {
        let path = self.path(game, rows);
        if path.len() < rows {
            f64::INFINITY
        } else {
            self.apart(&path, self.rows.iter().map(Row::motion))
        }
    }
}
