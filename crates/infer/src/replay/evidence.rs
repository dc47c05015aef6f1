//! The rows that a loop must reproduce, and how closely.

use std::cell::Cell;

use truearc_log::Row;
use truearc_model::vector::{difference, length};

use super::case::Case;
use super::clock::{Clock, Frames, MOST_FRAMES};
use super::style::Baseline;
use crate::noise::{Extent, Noise};

/// A fit to some rows is a little off at the next, so a miss may be this many times the noise.
pub const LEEWAY: f64 = 1.5;
/// What [`Standard::Near`] allows: these shares of the tolerance, and of the error so far.
const NEAR_TOLERANCE: f64 = 0.1;
const NEAR_ERROR: f64 = 0.02;
/// An error that is this many times the noise of f32 is not blurred by allowing for that.
const CLEAR: f64 = 100.0;

/// How much of a log's error a loop may leave unexplained.
#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    /// None: positions and velocities to the digits printed.
    Exact,
    /// The same, of positions alone: the velocity may be in other units, or from another moment.
    Positions,
    /// A little: room for a soft floor, or for substeps.
    Near,
}

/// How far a row may be from the right loop's.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub position: f64,
    pub velocity: f64,
}

pub struct Evidence<'a> {
    pub case: &'a Case<'a>,
    pub baseline: &'a Baseline,
    pub frames: &'a Frames,
    pub rows: &'a [Row],
    pub bounds: Vec<Bounds>,
    pub standard: Standard,
    /// The work done so far, in frames of free flight.
    pub spent: Cell<usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(case: &'a Case, baseline: &'a Baseline, frames: &'a Frames) -> Option<Self> {
        let rows = &case.log.rows[..case.exact.len()];
        let rows = &rows[..rows.partition_point(|row| row.time * frames.hz <= MOST_FRAMES)];
        (rows.len() >= 4).then_some(())?;
        let (bounds, standard, spent) = (Vec::new(), Standard::Exact, Cell::new(0));
        let mut evidence = Self { case, baseline, frames, rows, bounds, standard, spent };
        // Numbers that are not f32 may still have come from f32 arithmetic, by way of a change of
        // unit. That is allowed for unless it would blur the failure.
        evidence.bound(true);
        let is_clear =
            case.errors().zip(evidence.failing_bounds()).any(|(it, bound)| it > CLEAR * bound);
        if !is_clear && !case.log.position.precision.single {
            evidence.bound(false);
        }
        Some(evidence)
    }

    /// Each row's bound on the quantity that failed.
    pub fn failing_bounds(&self) -> impl Iterator<Item = f64> {
        let is_velocity = self.case.velocity_tolerance.is_some();
        self.bounds.iter().map(move |it| if is_velocity { it.velocity } else { it.position })
    }

    fn bound(&mut self, single: bool) {
        let (log, hz) = (self.case.log, self.frames.hz);
        let mut noise = Noise::of(log, self.frames.are_even());
        noise.single = single;
        let (mut size, mut speed, mut pull) = (0f64, 0f64, 0f64);
        let of_row = |(index, row): (usize, &Row)| {
            let next = self.rows.get(index + 1).unwrap_or(&self.rows[index.saturating_sub(1)]);
            let rate = |from, to| length(difference(to, from)) / (next.time - row.time).abs();
            size = size.max(length(row.position));
            speed = speed.max(length(row.velocity)).max(rate(row.position, next.position));
            pull = pull.max(rate(row.velocity, next.velocity));
            let frames = row.time * hz;
            let moved = Extent { frames, size: size + speed / hz, rate: speed };
            let sped = Extent { frames, size: speed, rate: pull };
            let position = row.position.map(|value| noise.position(value, moved));
            let velocity = row.velocity.map(|value| noise.velocity(value, sped));
            Bounds {
                position: LEEWAY * log.position.distance(position, [0.0; 3])
                    + noise.rounded_factor(moved),
                velocity: LEEWAY * log.velocity.distance(velocity, [0.0; 3])
                    + noise.rounded_factor(sped),
            }
        };
        self.bounds = self.rows.iter().enumerate().map(of_row).collect();
    }

    /// Goes on to a laxer standard.
    pub fn relax(&mut self, standard: Standard) {
        self.standard = standard;
        if standard != Standard::Near {
            return;
        }
        let (mut error, mut travel, case) = (0f64, 0f64, self.case);
        for ((row, exact), bounds) in self.rows.iter().zip(case.exact).zip(&mut self.bounds) {
            error = error.max(case.log.position.distance(row.position, exact[0]));
            travel = travel.max(length(difference(row.position, self.rows[0].position)));
            bounds.position += NEAR_TOLERANCE * case.tolerance + NEAR_ERROR * error.min(travel);
        }
    }

    pub fn row(&self, index: usize) -> &Row {
        &self.rows[index.min(self.rows.len() - 1)]
    }

    /// The log's mean velocity between two rows, or as near to them as it has.
    pub fn mean_velocity(&self, from: usize, to: usize) -> [f64; 3] {
        let to = to.clamp(1, self.rows.len() - 1);
        let (from, to) = (&self.rows[from.min(to - 1)], &self.rows[to]);
        difference(to.position, from.position).map(|part| part / (to.time - from.time))
    }

    /// Whether the first rows repeat where this clock takes no step, and mostly move where it does.
    pub fn repeats_as(&self, clock: Clock) -> bool {
        const ROWS_READ: usize = 200;
        let steps = |row: usize| self.frames.steps_before(clock, self.rows, row);
        let rows = 1..self.rows.len().min(ROWS_READ);
        let is_sure = |&row: &usize| steps(row).1.is_some() && steps(row - 1).1.is_some();
        let repeats = |row: usize| self.rows[row].position == self.rows[row - 1].position;
        let (idle, stepped): (Vec<usize>, Vec<usize>) =
            rows.filter(is_sure).partition(|&row| steps(row).0 == steps(row - 1).0);
        let moves = stepped.iter().filter(|&&row| !repeats(row)).count();
        !idle.is_empty() && idle.into_iter().all(repeats) && 2 * moves > stepped.len()
    }

    /// The scenario's axes.
    pub fn axes(&self) -> [bool; 3] {
        [0, 1, 2].map(|axis| axis < self.case.scenario.dimensions())
    }

    pub fn gravity(&self) -> [f64; 3] {
        self.case.scenario.table.gravity.values
    }
}
