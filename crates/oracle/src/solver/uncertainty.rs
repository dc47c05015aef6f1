//! An estimate of the rounding error, carried through flights and events.
//!
//! Interval bounds would grow exponentially even on a plain floor. So errors are carried to first
//! order, with their correlations, through each step's Jacobian. Their covariance is kept as a
//! square root G, in G Gᵀ, which cannot turn negative and keeps a zero exact. Errors may all have
//! one sign, so after n steps the deviation is multiplied by √n (Cauchy-Schwarz).

use std::array::from_fn;

use truearc_math::expression::Gradient;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::quad::{Portable, Quad, Simd, with_simd};

use crate::law::{Jacobian, TIME};
use crate::tape::Square;

/// Room for G's own columns, and for fresh errors between one compression and the next: so many
/// for each variable.
const COLUMNS_EACH: f64 = 2.4;
/// Errors are counted in a larger unit once they pass 2 to this power of the motion's size.
const RESCALE_BITS: i32 = 128;
/// What rounds a quantity counts towards its size at this share, so that one which should be zero
/// does not seem to have lost every bit.
const SIZE_SHARE: f64 = 1e-9;

#[derive(Clone)]
pub(super) struct Uncertainty {
    /// `width` fours for each variable, in last places times 2^`growth`.
    rows: Vec<Quad>,
    spare: Vec<Quad>,
    width: usize,
    columns: usize,
    /// Roundings across a constraint: they stay with their variable, and are never amplified.
    floors: Vec<f64>,
    pub(super) growth: i32,
    pub(super) steps: f64,
    /// The largest position, speed and spin so far.
    pub(super) sizes: [f64; 3],
    /// The most bits that have been wrong at once.
    pub(super) lost: u32,
}

#[inline(always)]
fn add_scaled(simd: impl Simd, row: &mut [Quad], scale: f64, other: &[Quad]) {
    for (own, &other) in row.iter_mut().zip(other) {
        *own = simd.mul_add(Quad::splat(scale), other, *own);
    }
}

#[inline(always)]
fn total(Quad([a, b, c, d]): Quad) -> f64 {
    (a + c) + (b + d)
}

#[inline(always)]
fn dot(simd: impl Simd, a: &[Quad], b: &[Quad]) -> f64 {
    let mut sum = Quad::ZERO;
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add(a, b, sum);
    }
    total(sum)
}

impl Uncertainty {
    pub(super) fn new(variables: usize) -> Self {
        let width = (COLUMNS_EACH * variables as f64 / 4.0).ceil() as usize;
        Self {
            rows: vec![Quad::ZERO; variables * width],
            spare: vec![Quad::ZERO; (variables + 1) * width],
            width,
            columns: 0,
            floors: vec![0.0; variables],
            growth: 0,
            steps: 1.0,
            sizes: [0.0; 3],
            lost: 0,
        }
    }

    #[inline(always)]
    fn error(&self, simd: impl Simd, index: usize, scale: f64) -> f64 {
        let mut sum = Quad::ZERO;
        for &part in &self.rows[index * self.width..][..self.columns.div_ceil(4)] {
            sum = simd.add(sum, simd.abs(part));
        }
        self.floors[index] + scale * total(sum)
    }

    pub(super) fn error_of(&self, index: usize) -> f64 {
        self.error(Portable, index, self.steps.sqrt())
    }

    /// The error of each variable.
    pub(super) fn errors(&self) -> Gradient {
        let (mut errors, scale): (Gradient, f64) = (from_fn(|_| 0.0), self.steps.sqrt());
        with_simd!(|simd| {
            for (index, error) in errors.iter_mut().enumerate() {
                *error = self.error(simd, index, scale);
            }
        });
        errors
    }

    /// Replaces the rows of `count` variables at once. `index` names each, and `weights` gives the
    /// variables that it is made of.
    #[inline(always)]
    fn combine<Weights: Iterator<Item = (usize, f64)>>(
        &mut self,
        count: usize,
        index: impl Fn(usize) -> usize,
        weights: impl Fn(usize) -> Weights,
    ) {
        let (width, used) = (self.width, self.columns.div_ceil(4));
        with_simd!(|simd| {
            self.spare[..count * used].fill(Quad::ZERO);
            for place in 0..count {
                let sum = &mut self.spare[place * used..][..used];
                for (source, weight) in weights(place) {
                    if weight != 0.0 {
                        add_scaled(simd, sum, weight, &self.rows[source * width..]);
                    }
                }
            }
            for place in 0..count {
                let row = &mut self.rows[index(place) * width..][..used];
                for (own, new) in row.iter_mut().zip(&self.spare[place * used..]) {
                    *own = *new;
                }
            }
        })
    }

    pub(super) fn map(&mut self, jacobian: &Jacobian) {
        if self.columns > 0 {
            let (count, entry) = (self.floors.len(), |row, column| jacobian[(row, column)]);
            self.combine(count, |row| row, |row| (0..count).map(move |it| (it, entry(row, it))));
        }
    }

    /// Maps only these variables, each by its gradient.
    pub(super) fn map_rows(&mut self, rows: &[(usize, &Gradient)]) {
        self.combine(rows.len(), |at| rows[at].0, |at| rows[at].1.iter().copied().enumerate());
        for (index, gradient) in rows {
            self.floors[*index] *= f64::from(gradient.iter().any(|&slope| slope != 0.0));
        }
    }

    /// Crosses a panel on which these variables are mapped by `transition`, and gain `errors`.
    /// Those are then replaced by the whole error of each.
    pub(super) fn cross(&mut self, indices: &[usize], transition: &Square, errors: &mut [Quad]) {
        let shape = [self.width, self.columns.div_ceil(4)];
        transition.apply(&mut self.rows, indices, shape, &mut self.spare);
        self.count_step();
        for (place, &index) in indices.iter().enumerate() {
            self.add(index, errors[place / 4].0[place % 4]);
        }
        let scale = self.steps.sqrt();
        with_simd!(|simd| {
            for (place, &index) in indices.iter().enumerate() {
                errors[place / 4].0[place % 4] = self.error(simd, index, scale);
            }
        })
    }

    /// An error in last places, in the unit of the rows.
    #[inline(always)]
    fn in_units(&self, error: f64) -> f64 {
        if self.growth == 0 { error } else { libm::scalbn(error, -self.growth) }
    }

    /// Makes sure that each variable which was rounded has at least that error by itself, without
    /// adding it to the others.
    pub(super) fn keep_inexact(&mut self, roundings: &[f64]) {
        for (index, &rounding) in roundings.iter().enumerate() {
            self.floors[index] = self.floors[index].max(self.in_units(rounding));
        }
    }

    #[inline(always)]
    fn add(&mut self, index: usize, error: f64) {
        if error != 0.0 {
            let (column, added) = (self.new_column(), self.in_units(error).max(LEAST_ERROR));
            self.rows[index * self.width + column / 4].0[column % 4] = added;
            if index < TIME {
                self.reach(index, error * SIZE_SHARE);
            }
        }
    }

    /// Adds an independent error to each variable.
    pub(super) fn add_each(&mut self, errors: &[f64]) {
        errors.iter().enumerate().for_each(|(index, &error)| self.add(index, error));
    }

    /// Counts a flight, whose errors may have the same signs as the last one's.
    pub(super) fn count_step(&mut self) {
        self.steps += 1.0;
    }

    /// A flight ends where a guard with this `gradient`, computed within `error`, is zero. An error
    /// in the guard moves that instant, and all else moves with the `flow`. The map is the saltation
    /// matrix of an event that changes nothing: I - flow gradientᵀ / (gradient · flow).
    pub(super) fn stop_at(&mut self, gradient: &[f64], error: f64, flow: &[f64]) {
        let rate: f64 = gradient.iter().zip(flow).map(|(slope, flow)| slope * flow).sum();
        if rate == 0.0 {
            return;
        }
        let (column, error) = ((error > 0.0).then(|| self.new_column()), self.in_units(error));
        let (missed, width) = (&mut self.spare[..self.columns.div_ceil(4)], self.width);
        with_simd!(|simd| {
            missed.fill(Quad::ZERO);
            for (row, &slope) in self.rows.chunks_exact(width).zip(gradient) {
                if slope != 0.0 {
                    add_scaled(simd, missed, slope, row);
                }
            }
            if let Some(column) = column {
                missed[column / 4].0[column % 4] = error;
            }
            for (row, &flow) in self.rows.chunks_exact_mut(width).zip(flow) {
                if flow != 0.0 {
                    add_scaled(simd, row, -flow / rate, missed);
                }
            }
        })
    }

    /// A variable is known exactly.
    pub(super) fn forget(&mut self, index: usize) {
        self.rows[index * self.width..][..self.width].fill(Quad::ZERO);
        self.floors[index] = 0.0;
    }

    #[inline(always)]
    pub(super) fn reach(&mut self, index: usize, size: f64) {
        if size > self.sizes[index / 3] {
            self.sizes[index / 3] = size;
        }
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
            for part in self.rows.iter_mut().flat_map(|four| &mut four.0) {
                *part = libm::scalbn(*part, -RESCALE_BITS / 2);
            }
        }
    }

    #[inline(always)]
    fn new_column(&mut self) -> usize {
        if self.columns == 4 * self.width {
            self.compress();
        }
        self.columns += 1;
        self.columns - 1
    }

    /// Gram-Schmidt on the rows gives G = L Q, and L Lᵀ is the same covariance in fewer columns.
    #[inline(never)]
    fn compress(&mut self) {
        let (width, mut rank) = (self.width, 0);
        let (unit, lower) = self.spare.split_at_mut(width);
        with_simd!(|simd| {
            lower.fill(Quad::ZERO);
            let mut occupied = Vec::with_capacity(self.floors.len());
            for (index, row) in self.rows.chunks_exact(width).enumerate() {
                if largest(simd, row) != 0.0 {
                    occupied.push(index * width);
                }
            }
            for (place, &pivot) in occupied.iter().enumerate() {
                let row = &self.rows[pivot..][..width];
                let largest = largest(simd, row);
                if largest < f64::MIN_POSITIVE {
                    lower[pivot].0[0] += largest;
                    continue;
                }
                for (scaled, &part) in unit.iter_mut().zip(row) {
                    *scaled = simd.mul(part, Quad::splat(1.0 / largest));
                }
                let inverse = 1.0 / dot(simd, unit, unit).sqrt();
                for &first in &occupied[place..] {
                    let row = &mut self.rows[first..][..width];
                    let along = dot(simd, row, unit) * inverse;
                    lower[first + rank / 4].0[rank % 4] = along;
                    add_scaled(simd, row, -along * inverse, unit);
                }
                rank += 1;
            }
        });
        self.rows.copy_from_slice(lower);
        self.columns = rank.max(1);
    }
}

/// NaN if any part is.
#[inline(always)]
fn largest(simd: impl Simd, row: &[Quad]) -> f64 {
    let (mut most, mut sum) = (Quad::ZERO, Quad::ZERO);
    for &part in row {
        (most, sum) = (simd.max(most, simd.abs(part)), simd.add(sum, part));
    }
    if total(sum).is_nan() { f64::NAN } else { simd.largest(most) }
}
