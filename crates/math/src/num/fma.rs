//! Multiplying and adding, with or without a fused instruction.
//!
//! WebAssembly has none, and `f64::mul_add` is a slow routine there. So callers say what they need
//! of `a b + c`, and every error bound holds for both forms. Low words differ between the forms;
//! correctly rounded results do not. `RUSTFLAGS="--cfg truearc_unfused"` selects the second form on
//! any target.

#![allow(unexpected_cfgs)]

/// Whether [`mul_add`] rounds only once.
pub const IS_FUSED: bool = !cfg!(any(target_family = "wasm", truearc_unfused));

/// `a b + c`, where the product may or may not be rounded first.
#[inline(always)]
pub fn mul_add(a: f64, b: f64, c: f64) -> f64 {
    if IS_FUSED { rounded_once(a, b, c) } else { a * b + c }
}

/// The `f64` nearest to `a b + c`. Slow where there is no instruction for it.
#[inline(always)]
#[expect(clippy::disallowed_methods)]
pub fn rounded_once(a: f64, b: f64, c: f64) -> f64 {
    a.mul_add(b, c)
}

/// The `f64` nearest to `c - a b`, where `a b` is zero or within a factor of two of `c`.
#[inline(always)]
pub(crate) fn residual(c: f64, a: f64, b: f64) -> f64 {
    if IS_FUSED { rounded_once(-a, b, c) } else { (c - a * b) - dekker(a, b) }
}

/// What rounding takes from `a * b`, exactly, unless that underflows or the product all but
/// overflows. In a loop, let `b` be the factor that stays the same.
#[inline(always)]
pub(crate) fn product_error(a: f64, b: f64) -> f64 {
    if IS_FUSED { rounded_once(a, b, -(a * b)) } else { dekker(a, b) }
}

/// Dekker's product. `a` is cut into 26 and 27 bits, and `b` is rounded into 26 and 26, so each
/// partial product and each sum fits in 53.
// The split is made on the bits, since Veltkamp's overflows from 2⁹⁹⁶. A `b` that would round up to
// infinity is cut too, which may cost 2⁻¹⁰⁵ of the product.
#[inline(always)]
fn dekker(a: f64, b: f64) -> f64 {
    const HEAD: u64 = !0 << 27;
    const HALF: u64 = 1 << 26;
    const ROUNDS_TO_INFINITY: f64 = f64::from_bits(f64::INFINITY.to_bits() - HALF);
    let half = if b.abs() < ROUNDS_TO_INFINITY { HALF } else { 0 };
    let a_head = f64::from_bits(a.to_bits() & HEAD);
    let b_head = f64::from_bits((b.to_bits() + half) & HEAD);
    let (a_tail, b_tail) = (a - a_head, b - b_head);
    (a_head * b_head - a * b) + a_tail * b_head + a_head * b_tail + a_tail * b_tail
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::power_of_two;

    #[test]
    fn dekkers_product_is_exact_over_the_whole_range() {
        let mut random = fastrand::Rng::with_seed(1);
        // Runs of ones and of zeros make the longest halves and the carries.
        let mut number = || {
            let run = (!0 >> random.u32(12..64)) & (!0 << random.u32(0..30));
            let bits = random.u64(..);
            f64::from_bits([bits, bits | run, bits & !run][random.usize(..3)])
        };
        for _ in 0..300_000 {
            let (a, b) = (number(), number());
            if (1e-290..1e308).contains(&(a * b).abs()) && b.abs() < 1.797e308 {
                assert_eq!(dekker(a, b), rounded_once(a, b, -(a * b)), "{a:e} × {b:e}");
            }
        }
    }

    #[test]
    fn the_largest_number_splits_without_overflow() {
        for (a, b) in [(f64::MAX, 0.3), (0.3, f64::MAX), (1e-300, f64::MIN), (0.0, f64::MAX)] {
            let missed = dekker(a, b) - rounded_once(a, b, -(a * b));
            assert!(missed.abs() <= (a * b).abs() * power_of_two(-105), "{a:e} × {b:e}");
        }
    }
}
