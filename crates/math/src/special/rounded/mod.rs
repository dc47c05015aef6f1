//! Correct rounding of the exponential integrals and the φ functions.
//!
//! Three paths are tried in turn. The first two return an [`Estimate`] with a bound on its error,
//! and are believed only if every number within that bound rounds to the same `f64`. Each path has a
//! few kernels, from which [`methods`] puts the functions together.
//!
//! | Module            | Arithmetic          | Error                          |
//! |-------------------|---------------------|--------------------------------|
//! | [`fast`]          | `f64` and tables    | About 2⁻⁶² of the value        |
//! | [`double_double`] | two `f64`           | 2⁻⁹⁴ of the terms that it sums |
//! | [`last_resort`]   | 3,072-bit fractions | 2⁻³²⁶ of the last place        |

mod double_double;
mod estimate;
mod fast;
mod fixed;
#[cfg(test)]
mod generate;
mod last_resort;
mod methods;
#[rustfmt::skip]
mod tables;
#[cfg(test)]
mod tests;

use crate::num::cpu::fastest;
use crate::num::dd::Dd;
use estimate::Estimate;
use methods::{Method, Work};

pub(super) use methods::{Ei, EiScaled, Ein, Phi};

/// The arguments that share a formula: one for each bit of a mask.
const BLOCK: usize = u64::BITS as usize;

#[inline(always)]
pub(super) fn evaluate<M: Method>(x: f64) -> f64 {
    fastest(
        #[inline(always)]
        move || match M::fast(x, One(x)) {
            Some((value, true)) => value,
            _ => without_fast_path::<M>(x),
        },
    )
}

/// Rounds at one argument, and says whether that is decided.
struct One(f64);

impl Work for One {
    type Output = (f64, bool);

    #[inline(always)]
    fn with(self, _: impl Fn(f64) -> bool, formula: impl Fn(f64) -> Estimate) -> (f64, bool) {
        formula(self.0).round_normal()
    }
}

#[cold]
#[inline(never)]
fn without_fast_path<M: Method>(x: f64) -> f64 {
    if x.is_nan() {
        return x;
    }
    M::extreme(x)
        .or_else(|| M::double_double(x).round())
        .unwrap_or_else(|| M::last_resort(x).to_f64())
}

/// Each block goes through the one formula that is likely to suit most of it, in a loop that the
/// compiler turns into SIMD instructions. What that leaves is taken one at a time.
pub(super) fn evaluate_slice<M: Method>(values: &mut [f64]) {
    for block in values.chunks_mut(BLOCK) {
        let [a, b, c] = [0, block.len() / 2, block.len() - 1].map(|index| block[index]);
        let median = a.min(b).max(a.max(b).min(c));
        let decided = fastest(
            #[inline(always)]
            || M::fast(median, Block(block)),
        );
        let mut left = !decided.unwrap_or(0) & (u64::MAX >> (BLOCK - block.len()));
        while left != 0 {
            let value = &mut block[left.trailing_zeros() as usize];
            *value = evaluate::<M>(*value);
            left &= left - 1;
        }
    }
}

/// Replaces the arguments whose results it can decide, and returns a bit for each of those.
struct Block<'a>(&'a mut [f64]);

impl Work for Block<'_> {
    type Output = u64;

    #[inline(always)]
    fn with(self, domain: impl Fn(f64) -> bool, formula: impl Fn(f64) -> Estimate) -> u64 {
        // Stores to the block might alias the tables, which would keep the first loop scalar.
        let (mut hi, mut lo, mut error) = ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
        let mut exponent = [0; BLOCK];
        for (&x, lane) in self.0.iter().zip(0..BLOCK) {
            let estimate = formula(x);
            Dd { hi: hi[lane], lo: lo[lane] } = estimate.value;
            (error[lane], exponent[lane]) = (estimate.error, estimate.exponent);
        }
        let mut decided = 0;
        for (x, lane) in self.0.iter_mut().zip(0..BLOCK) {
            let value = Dd::new(hi[lane], lo[lane]);
            let estimate = Estimate { value, error: error[lane], exponent: exponent[lane] };
            let (rounded, is_clear) = estimate.round_normal();
            let is_decided = is_clear & domain(*x);
            *x = if is_decided { rounded } else { *x };
            decided |= u64::from(is_decided) << lane;
        }
        decided
    }
}
