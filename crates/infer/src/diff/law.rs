//! One law for a whole flight, where pieces on each axis would only trace a curve: a spring, lift,
//! or quadratic drag.
//!
//! The law is `v' = a + j t - (d + c |v|) v - k (p - p0) + e^(-f t) w × v`. Integrated twice along the
//! logged path, it is linear in all but `f`, and takes no differences of rounded positions.

use std::array::from_fn;
use std::ops::Range;

use nalgebra::Vector3;
use truearc_log::{Log, Row};

use crate::correlation::{correlation, widening};
use crate::least_squares;

/// Where each constant is among a fit's values. A vector takes three places.
const ORIGIN: usize = 0;
pub const VELOCITY: usize = 3;
pub const PULL: usize = 6;
pub const DAMPING: usize = 9;
pub const QUADRATIC: usize = 10;
pub const STIFFNESS: usize = 11;
const DRIFT: usize = 12;
pub const TURN: usize = 15;
pub const FADE: usize = 18;
const CONSTANTS: usize = 19;

/// What each law has beyond linear drag.
const EXTRAS: [Range<usize>; 3] = [QUADRATIC..STIFFNESS, STIFFNESS..DRIFT, TURN..FADE];
const MOVING_SPRING: Range<usize> = STIFFNESS..TURN;
/// Lift is costly to fit, and never bends a flight this far from one under linear drag.
const MOST_BEND: f64 = 0.04;
/// A law with more constants must miss by this many times less.
const WORTH_MORE: f64 = 4.0;

pub struct Law {
    values: [f64; CONSTANTS],
    deviations: [f64; CONSTANTS],
    /// The root mean square of the misses, as a share of the flight's size.
    miss: f64,
    /// Whether it has only gravity and linear drag.
    pub is_linear: bool,
}

impl Law {
    pub fn number(&self, at: usize) -> f64 {
        self.values[at]
    }

    pub fn vector(&self, at: usize) -> Vector3<f64> {
        Vector3::from_column_slice(&self.values[at..at + 3])
    }

    /// A number, or a vector's length, and four standard deviations of it.
    pub fn size(&self, at: usize) -> [f64; 2] {
        let is_vector = [VELOCITY, PULL, TURN].contains(&at);
        let spreads = self.deviations[at..].iter().take(if is_vector { 3 } else { 1 });
        let spread = spreads.filter(|it| it.is_finite()).fold(0.0, |most, it| it.max(most));
        [if is_vector { self.vector(at).norm() } else { self.values[at] }, 4.0 * spread]
    }
}

/// The law's position at each row, less the logged one.
fn misses(rows: &[Row], values: [f64; CONSTANTS]) -> Vec<Vector3<f64>> {
    let vector = |at: usize| Vector3::from_column_slice(&values[at..at + 3]);
    let place = |row: &Row| Vector3::from(row.position) - Vector3::from(rows[0].position);
    let (mut position, mut velocity) = (vector(ORIGIN), vector(VELOCITY));
    let step = |pair: &[Row]| {
        let (from, to, h) = (place(&pair[0]), place(&pair[1]), pair[1].time - pair[0].time);
        let (moved, time) = (to - from, pair[0].time - rows[0].time + h / 2.0);
        let gain = (vector(PULL) + vector(DRIFT) * time - values[STIFFNESS] * (from + to) / 2.0)
            * h
            - (values[DAMPING] + values[QUADRATIC] * moved.norm() / h) * moved
            + vector(TURN).cross(&moved) * (-values[FADE] * time).exp();
        position += (velocity + gain / 2.0) * h;
        velocity += gain;
        position - to
    };
    std::iter::once(vector(ORIGIN)).chain(rows.windows(2).map(step)).collect()
}

/// Fits gravity, linear drag and the `extra` constants; the others stay as in `start`.
fn fit(log: &Log, rows: &[Row], extra: Range<usize>, start: [f64; CONSTANTS]) -> Option<Law> {
    let travel = rows.iter().map(|row| log.position.distance(row.position, rows[0].position));
    let unit = 1e-6 * travel.fold(0.0, f64::max);
    let is_linear = extra.is_empty();
    let present = log.position.present;
    let is_seen = |&at: &usize| match at {
        ORIGIN..DAMPING | DRIFT..TURN => present[at % 3],
        TURN..FADE => present[(at + 1) % 3] && present[(at + 2) % 3],
        _ => true,
    };
    let free: Vec<usize> = (0..=DAMPING).chain(extra).filter(is_seen).collect();
    let spread = |values: &[f64], rest: [f64; CONSTANTS]| -> [f64; CONSTANTS] {
        from_fn(|at| free.iter().position(|&it| it == at).map_or(rest[at], |it| values[it]))
    };
    let flat = |values: &[f64]| {
        let each = |miss: Vector3<f64>| log.position.axes().map(move |axis| miss[axis] / unit);
        Some(misses(rows, spread(values, start)).into_iter().flat_map(each).collect())
    };
    let first: Vec<f64> = free.iter().map(|&at| start[at]).collect();
    let found = least_squares::solve(&first, &vec![1e-4; free.len()], 2, flat)?;
    let miss = found.misses.norm() / (found.misses.len() as f64).sqrt();
    let widening = widening(correlation(&found.misses, log.position.axes().count()));
    let deviations = spread(&found.deviations, [0.0; CONSTANTS]).map(|it| it * miss * widening);
    Some(Law { values: spread(&found.values, start), deviations, miss: 1e-6 * miss, is_linear })
}

/// The fade trades off against every other constant, so they are solved for at each of its values.
fn fit_turn(log: &Log, rows: &[Row]) -> Option<Law> {
    let at = |fade: f64| fit(log, rows, TURN..FADE, from_fn(|it| fade * f64::from(it == FADE)));
    let mut stride = 3.0 / (rows[rows.len() - 1].time - rows[0].time);
    let mut best = at(stride)?;
    for _ in 0..6 {
        let beside = [-stride, stride].map(|it| at(best.values[FADE] + it)).into_iter().flatten();
        best = beside.chain([best]).min_by(|a, b| a.miss.total_cmp(&b.miss))?;
        stride /= 2.0;
    }
    fit(log, rows, TURN..CONSTANTS, best.values)
}

/// The simplest law that both flights follow, each to within `most` of its size beyond the share
/// `blur` that printing makes.
pub fn shared(flights: [(&Log, &[Row]); 2], blur: f64, most: f64) -> Option<[Law; 2]> {
    let both = |extra: Range<usize>| {
        let [slow, fast] = flights.map(|(log, rows)| match extra.start {
            TURN => fit_turn(log, rows),
            _ => fit(log, rows, extra.clone(), [0.0; CONSTANTS]),
        });
        Some([slow?, fast?])
    };
    // A miss below the loop's own rounding shows nothing.
    let miss = |laws: &[Law; 2]| laws[0].miss + laws[1].miss + 1e-6;
    let better = |best, next| if WORTH_MORE * miss(&next) < miss(&best) { next } else { best };
    let mut laws = both(0..0)?;
    if miss(&laws) > WORTH_MORE * 1e-6 + blur {
        let extras = EXTRAS.into_iter().filter(|it| it.start != TURN || miss(&laws) < MOST_BEND);
        let extra = extras.filter_map(both).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        laws = extra.into_iter().chain(both(MOVING_SPRING)).fold(laws, better);
    }
    laws.iter().all(|law| law.miss < blur + most).then_some(laws)
}
