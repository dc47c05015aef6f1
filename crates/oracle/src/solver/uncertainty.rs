//! An estimate of the rounding error, carried through flights and events.
//!
//! Interval bounds would grow exponentially even on a plain floor. So errors are carried to first
//! order, with their correlations, through each step's Jacobian. Their covariance is kept as a
//! square root G, in G Gᵀ, which cannot turn negative and keeps a zero exact. Errors may all have
//! one sign, so after n steps the deviation is multiplied by √n (Cauchy-Schwarz).

use std::array::from_fn;

use truearc_math::expression::{Gradient, VARIABLES};
use truearc_math::margins::LEAST_ERROR;

use crate::law::{Jacobian, TIME};

/// Room for G's own columns, and for fresh errors between one compression and the next.
const COLUMNS: usize = 24;
/// Errors are counted in a larger unit once they pass 2 to this power of the motion's size.
const RESCALE_BITS: i32 = 128;
/// What rounds a quantity counts towards its size at this share, so that one which should be zero
/// does not seem to have lost every bit.
const SIZE_SHARE: f64 = 1e-9;

type Loadings = [f64; COLUMNS];

#[derive(Clone)]
pub(super) struct Uncertainty {
    /// One for each variable, in last places times 2^`growth`.
    rows: [Loadings; VARIABLES],
    columns: usize,
    /// Roundings across a constraint: they stay with their variable, and are never amplified.
    floors: Gradient,
    pub(super) growth: i32,
    pub(super) steps: f64,
    /// The largest position, speed and spin so far.
    pub(super) sizes: [f64; 3],
    /// The most bits that have been wrong at once.
    pub(super) lost: u32,
}

fn add_scaled(row: &mut Loadings, scale: f64, other: &Loadings) {
    row.iter_mut().zip(other).for_each(|(own, other)| *own += scale * other);
}

impl Uncertainty {
    pub(super) fn new() -> Self {
        Self {
            rows: [[0.0; COLUMNS]; VARIABLES],
            columns: 0,
            floors: [0.0; VARIABLES],
            growth: 0,
            steps: 1.0,
            sizes: [0.0; 3],
            lost: 0,
        }
    }

    /// The error of each variable.
    pub(super) fn errors(&self) -> Gradient {
        let (scale, used) = (self.steps.sqrt(), self.columns.div_ceil(4));
        // Four sums side by side, so that no addition waits on the last.
        let add = |sums: [f64; 4], parts: &[f64; 4]| from_fn(|lane| sums[lane] + parts[lane].abs());
        from_fn(|index| {
            let [a, b, c, d] = self.rows[index].as_chunks().0[..used].iter().fold([0.0; 4], add);
            self.floors[index] + scale * ((a + c) + (b + d))
        })
    }

    fn combined(&self, weights: impl Iterator<Item = f64>) -> Loadings {
        let mut sum = [0.0; COLUMNS];
        for (weight, row) in weights.zip(&self.rows).filter(|(weight, _)| *weight != 0.0) {
            add_scaled(&mut sum, weight, row);
        }
        sum
    }

    pub(super) fn map(&mut self, jacobian: &Jacobian) {
        if self.columns > 0 {
            self.rows = from_fn(|row| self.combined(jacobian.row(row).iter().copied()));
        }
    }

    /// Maps only these variables, each by its gradient.
    pub(super) fn map_rows(&mut self, rows: &[(usize, &Gradient)]) {
        let mapped: Vec<Loadings> =
            rows.iter().map(|(_, gradient)| self.combined(gradient.iter().copied())).collect();
        for ((index, gradient), row) in rows.iter().zip(mapped) {
            self.rows[*index] = row;
            self.floors[*index] *= f64::from(**gradient != [0.0; VARIABLES]);
        }
    }

    /// Makes sure that each variable which was rounded has at least that error by itself, without
    /// adding it to the others.
    pub(super) fn keep_inexact(&mut self, roundings: &Gradient) {
        self.floors =
            from_fn(|index| self.floors[index].max(libm::scalbn(roundings[index], -self.growth)));
    }

    /// Adds an independent error to each variable.
    pub(super) fn add_each(&mut self, errors: &Gradient) {
        for (index, &error) in errors.iter().enumerate().filter(|(_, error)| **error != 0.0) {
            let column = self.new_column();
            self.rows[index][column] = libm::scalbn(error, -self.growth).max(LEAST_ERROR);
            if index < TIME {
                self.reach(index, error * SIZE_SHARE);
            }
        }
    }

    /// Counts a flight, whose errors may have the same signs as the last one's.
    pub(super) fn count_step(&mut self) {
        self.steps += 1.0;
    }

    /// A flight ends where a guard with this `gradient`, computed within `error`, is zero. An error
    /// in the guard moves that instant, and all else moves with the `flow`. The map is the saltation
    /// matrix of an event that changes nothing: I - flow gradientᵀ / (gradient · flow).
    pub(super) fn stop_at(&mut self, gradient: &Gradient, error: f64, flow: &Gradient) {
        let rate: f64 = gradient.iter().zip(flow).map(|(slope, flow)| slope * flow).sum();
        if rate == 0.0 {
            return;
        }
        let column = (error > 0.0).then(|| self.new_column());
        let mut missed = self.combined(gradient.iter().copied());
        if let Some(column) = column {
            missed[column] = libm::scalbn(error, -self.growth);
        }
        for (row, flow) in self.rows.iter_mut().zip(flow).filter(|(_, flow)| **flow != 0.0) {
            add_scaled(row, -flow / rate, &missed);
        }
    }

    /// A variable is known exactly.
    pub(super) fn forget(&mut self, index: usize) {
        (self.rows[index], self.floors[index]) = ([0.0; COLUMNS], 0.0);
    }

    pub(super) fn reach(&mut self, index: usize, size: f64) {
        self.sizes[index / 3] = self.sizes[index / 3].max(size);
    }

    /// Counts the bits that are lost, and changes the unit if errors near the end of their range.
    pub(super) fn take_stock(&mut self) {
        let errors = self.errors();
        let shares = errors[..TIME].iter().enumerate().filter(|(_, error)| **error != 0.0);
        let worst = shares.map(|(index, error)| error / self.sizes[index / 3]).fold(1.0, f64::max);
        let bits = if errors.iter().all(|error| error.is_finite()) {
            libm::ilogb(worst).min(1 << 20)
        } else {
            1 << 20
        };
        self.lost = self.lost.max((bits + self.growth) as u32);
        if (RESCALE_BITS..1 << 20).contains(&bits) {
            self.growth += RESCALE_BITS / 2;
            self.rows = self.rows.map(|row| row.map(|part| libm::scalbn(part, -RESCALE_BITS / 2)));
        }
    }

    fn new_column(&mut self) -> usize {
        if self.columns == COLUMNS {
            self.compress();
        }
        self.columns += 1;
        self.columns - 1
    }

    /// Gram-Schmidt on the rows gives G = L Q, and L Lᵀ is the same covariance in fewer columns.
    fn compress(&mut self) {
        let (mut lower, mut rank) = ([[0.0; COLUMNS]; VARIABLES], 0);
        let dot = |a: &Loadings, b: &Loadings| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let occupied = self.rows.each_ref().map(|row| row.iter().any(|&part| part != 0.0));
        for pivot in (0..VARIABLES).filter(|&index| occupied[index]) {
            let largest = self.rows[pivot].iter().fold(0.0, |most: f64, part| most.max(part.abs()));
            if largest < f64::MIN_POSITIVE {
                lower[pivot][0] += largest;
                continue;
            }
            let scaled = self.rows[pivot].map(|part| part * (1.0 / largest));
            let inverse = 1.0 / dot(&scaled, &scaled).sqrt();
            let unit = scaled.map(|part| part * inverse);
            for index in (pivot..VARIABLES).filter(|&index| occupied[index]) {
                lower[index][rank] = dot(&self.rows[index], &unit);
                add_scaled(&mut self.rows[index], -lower[index][rank], &unit);
            }
            rank += 1;
        }
        (self.rows, self.columns) = (lower, rank.max(1));
    }
}
