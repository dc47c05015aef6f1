//! How a panel maps the errors that it starts with: the exponential of the rates' Jacobian.

use truearc_math::num::dd::power_of_two;
use truearc_math::num::quad::{Quad, Simd, with_simd};

/// The exponential is summed to the fourth order, over steps in which nothing grows or turns by more
/// than this. That is then off by 10⁻⁵, which a million panels do not make large.
const LARGEST_STEP: f64 = 0.25;
/// A Jacobian that needs more than this is not finite.
const MOST_SQUARINGS: i32 = 300;

/// A square matrix, padded with zeros to a whole number of fours.
#[derive(Clone)]
pub(crate) struct Square {
    /// The fours in a row.
    width: usize,
    entries: Vec<Quad>,
}

/// Runs a kernel with a `width` that is known when compiling, if it is a common one.
macro_rules! with_width {
    ($actual:expr, |$simd:ident, $width:ident| $kernel:expr) => {
        match $actual {
            1 => with_simd!(|$simd| {
                let $width = 1;
                $kernel
            }),
            2 => with_simd!(|$simd| {
                let $width = 2;
                $kernel
            }),
            $width => with_simd!(|$simd| $kernel),
        }
    };
}

/// Σ `weights`[k] × `column`[k × `step`].
#[inline(always)]
fn combination(simd: impl Simd, weights: &[Quad], column: &[Quad], step: usize) -> Quad {
    let mut sum = Quad::ZERO;
    for (four, weights) in weights.iter().enumerate() {
        for (lane, &weight) in weights.0.iter().enumerate() {
            sum = simd.mul_add(Quad::splat(weight), column[(4 * four + lane) * step], sum);
        }
    }
    sum
}

/// `result` = `diagonal` × I + `scale` × `a` × `b`.
#[inline(always)]
fn set_product(
    simd: impl Simd,
    width: usize,
    result: &mut Square,
    [diagonal, scale]: [f64; 2],
    [a, b]: [&Square; 2],
) {
    let count = 4 * width * width;
    let (result, a, b) = (&mut result.entries[..count], &a.entries[..count], &b.entries[..count]);
    for row in 0..4 * width {
        for four in 0..width {
            let sum = combination(simd, &a[row * width..][..width], &b[four..], width);
            let own = Quad::splat(if four == row / 4 { diagonal } else { 0.0 });
            let own = simd.mul(own, Quad::UNITS[row % 4]);
            result[row * width + four] = simd.mul_add(sum, Quad::splat(scale), own);
        }
    }
}

impl Square {
    pub(super) fn zero(size: usize) -> Self {
        let width = size.div_ceil(4);
        Self { width, entries: vec![Quad::ZERO; 4 * width * width] }
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        self.entries[row * self.width + column / 4].0[column % 4]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, row: usize, column: usize, entry: f64) {
        self.entries[row * self.width + column / 4].0[column % 4] += entry;
    }

    pub(super) fn clear(&mut self) {
        self.entries.fill(Quad::ZERO);
    }

    /// Multiplies some rows of a table by this matrix. Row i starts at `indices`[i] × `step`, and only
    /// its first `used` fours count. `spare` has room for one column.
    pub(crate) fn apply(
        &self,
        table: &mut [Quad],
        indices: &[usize],
        [step, used]: [usize; 2],
        spare: &mut [Quad],
    ) {
        with_width!(self.width, |simd, width| {
            let (column, entries) = (&mut spare[..4 * width], &self.entries[..4 * width * width]);
            column.fill(Quad::ZERO);
            for four in 0..used {
                for (old, index) in column.iter_mut().zip(indices) {
                    *old = table[index * step + four];
                }
                for (weights, index) in entries.chunks_exact(width).zip(indices) {
                    table[index * step + four] = combination(simd, weights, column, 1);
                }
            }
        })
    }

    /// About the square of the fastest rate, whatever the units of the variables.
    #[inline(always)]
    fn fastest_squared(&self, simd: impl Simd, width: usize) -> f64 {
        let (entries, mut fastest) = (&self.entries[..4 * width * width], Quad::ZERO);
        for four in 0..width {
            let mut round_trips = Quad::ZERO;
            for row in 0..4 * width {
                let back = |lane: usize| entries[(4 * four + lane) * width + row / 4].0[row % 4];
                let trip = simd.mul(entries[row * width + four], simd.packed(Quad::from_fn(back)));
                round_trips = simd.add(round_trips, simd.abs(trip));
            }
            fastest = simd.max(round_trips, fastest);
        }
        simd.largest(fastest)
    }
}

/// Buffers that serve every panel.
#[derive(Clone)]
pub(super) struct Transition {
    field: Square,
    pub(super) matrix: Square,
    spare: Square,
}

impl Transition {
    pub(super) fn new(size: usize) -> Self {
        Self { field: Square::zero(size), matrix: Square::zero(size), spare: Square::zero(size) }
    }

    /// Over `time`, at the mean of two Jacobians. Scaling and squaring of the plain series keeps the
    /// zeros exact, which a solve would not.
    #[inline(never)]
    pub(super) fn find(&mut self, [first, second]: [&Square; 2], time: f64) {
        let Self { field, matrix, spare } = self;
        with_width!(field.width, |simd, width| {
            let ends = first.entries.iter().zip(&second.entries);
            for (mean, (&first, &second)) in field.entries.iter_mut().zip(ends) {
                *mean = simd.mul(simd.add(first, second), Quad::splat(0.5 * time));
            }
            let (mut squarings, mut squared) = (0, field.fastest_squared(simd, width));
            while squared > LARGEST_STEP * LARGEST_STEP && squarings < MOST_SQUARINGS {
                (squarings, squared) = (squarings + 1, squared / 4.0);
            }
            let step = power_of_two(-squarings);
            for (entry, &rate) in matrix.entries.iter_mut().zip(&field.entries) {
                *entry = simd.mul(rate, Quad::splat(step / 4.0));
            }
            for row in 0..4 * width {
                let entry = &mut matrix.entries[row * width + row / 4];
                *entry = simd.add(*entry, Quad::UNITS[row % 4]);
            }
            for inverse in [1.0 / 3.0, 1.0 / 2.0, 1.0] {
                set_product(simd, width, spare, [1.0, step * inverse], [field, matrix]);
                std::mem::swap(spare, matrix);
            }
            for _ in 0..squarings {
                set_product(simd, width, spare, [0.0, 1.0], [matrix, matrix]);
                std::mem::swap(spare, matrix);
            }
        })
    }
}
