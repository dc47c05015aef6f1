//! Four numbers side by side, and their arithmetic in AVX2 or in plain Rust. Lanes never mix, so
//! the instruction set does not change a bit.
//!
//! The instructions are named, since the compiler's own choice of lanes is often three times slower.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use pulp::cast;

use super::dd::Dd;
use super::fma::{IS_FUSED, mul_add, product_error};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Quad(pub [f64; 4]);

/// Four compensated numbers. `hi` is what plain `f64` arithmetic gives and `lo` is what that missed,
/// so a step on `hi` never waits for `lo`. The error is a few 2⁻¹⁰⁶ of the sizes of all that went in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compensated {
    pub hi: Quad,
    pub lo: Quad,
}

impl Quad {
    pub const ZERO: Self = Self([0.0; 4]);
    /// 1 in one lane, and 0 in the others.
    pub const UNITS: [Self; 4] = [
        Self([1.0, 0.0, 0.0, 0.0]),
        Self([0.0, 1.0, 0.0, 0.0]),
        Self([0.0, 0.0, 1.0, 0.0]),
        Self([0.0, 0.0, 0.0, 1.0]),
    ];

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; 4])
    }

    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

impl Compensated {
    pub const ZERO: Self = Self::exact(Quad::ZERO);

    #[inline(always)]
    pub const fn exact(hi: Quad) -> Self {
        Self { hi, lo: Quad::ZERO }
    }

    #[inline(always)]
    pub fn splat(value: Dd) -> Self {
        Self { hi: Quad::splat(value.hi), lo: Quad::splat(value.lo) }
    }

    #[inline(always)]
    pub fn of([a, b, c, d]: [Dd; 4]) -> Self {
        Self { hi: Quad([a.hi, b.hi, c.hi, d.hi]), lo: Quad([a.lo, b.lo, c.lo, d.lo]) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Dd {
        Dd::new(self.hi.0[lane], self.lo.0[lane])
    }
}

/// An instruction set. [`with_simd`] supplies the best.
pub trait Simd: Copy {
    /// The same numbers, put together in a register. A store of four that is read back as one stalls.
    fn packed(self, a: Quad) -> Quad;
    fn add(self, a: Quad, b: Quad) -> Quad;
    fn sub(self, a: Quad, b: Quad) -> Quad;
    fn mul(self, a: Quad, b: Quad) -> Quad;
    fn div(self, a: Quad, b: Quad) -> Quad;
    /// `b` if either is NaN.
    fn max(self, a: Quad, b: Quad) -> Quad;
    fn abs(self, a: Quad) -> Quad;
    /// As [`mul_add`].
    fn mul_add(self, a: Quad, b: Quad, c: Quad) -> Quad;
    /// `a b - c`, rounded as in [`mul_add`].
    fn mul_sub(self, a: Quad, b: Quad, c: Quad) -> Quad;
    /// As `product_error`.
    fn product_error(self, a: Quad, b: Quad) -> Quad;

    #[inline(always)]
    fn largest(self, quad: Quad) -> f64 {
        let [a, b, c, d] = quad.0;
        let [first, second, ..] = self.max(quad, Quad([c, d, a, b])).0;
        if first > second { first } else { second }
    }

    #[inline(always)]
    fn exact_sum(self, a: Quad, b: Quad) -> Compensated {
        let hi = self.add(a, b);
        let b_part = self.sub(hi, a);
        Compensated { hi, lo: self.add(self.sub(a, self.sub(hi, b_part)), self.sub(b, b_part)) }
    }

    /// The same numbers as double-doubles, whose high words are the nearest `f64`.
    #[inline(always)]
    fn normalized(self, a: Compensated) -> Compensated {
        self.exact_sum(a.hi, a.lo)
    }

    #[inline(always)]
    fn sum(self, a: Compensated, b: Compensated) -> Compensated {
        let Compensated { hi, lo } = self.exact_sum(a.hi, b.hi);
        Compensated { hi, lo: self.add(a.lo, self.add(b.lo, lo)) }
    }

    #[inline(always)]
    fn product(self, a: Compensated, b: Compensated) -> Compensated {
        let lo = self.mul_add(a.hi, b.lo, self.product_error(a.hi, b.hi));
        Compensated { hi: self.mul(a.hi, b.hi), lo: self.mul_add(a.lo, b.hi, lo) }
    }

    /// `a b + c`, for high words alone. The second part is what the first has missed.
    // Two-sum of c and the rounded product p leaves p - `b_part`, and p itself missed a b - p. A fused
    // operation gives their total at once, with the one rounding that adding them would have.
    #[inline(always)]
    fn product_plus(self, a: Quad, b: Quad, c: Quad) -> Compensated {
        let product = self.mul(a, b);
        let hi = self.add(c, product);
        let b_part = self.sub(hi, c);
        let missed = if IS_FUSED {
            self.mul_sub(a, b, b_part)
        } else {
            self.add(self.sub(product, b_part), self.product_error(a, b))
        };
        Compensated { hi, lo: self.add(self.sub(c, self.sub(hi, b_part)), missed) }
    }

    /// `sum + a b`
    #[inline(always)]
    fn add_product(self, sum: Compensated, a: Compensated, b: Compensated) -> Compensated {
        let Compensated { hi, lo } = self.product_plus(a.hi, b.hi, sum.hi);
        let crossed = self.mul_add(a.lo, b.hi, self.mul_add(a.hi, b.lo, lo));
        Compensated { hi, lo: self.add(sum.lo, crossed) }
    }

    /// One step of Horner's rule: `a x + term`.
    #[inline(always)]
    fn horner_step(self, a: Compensated, x: Compensated, term: Compensated) -> Compensated {
        let Compensated { hi, lo } = self.product_plus(a.hi, x.hi, term.hi);
        let missed = self.add(self.mul_add(a.hi, x.lo, term.lo), lo);
        Compensated { hi, lo: self.mul_add(a.lo, x.hi, missed) }
    }
}

/// Implements each of [`Simd`]'s own methods by a formula.
macro_rules! methods {
    ($self:ident; $($name:ident($($operand:ident),*) => $formula:expr;)*) => {$(
        #[inline(always)]
        fn $name($self, $($operand: Quad),*) -> Quad {
            $formula
        }
    )*};
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    methods! {
        self;
        packed(a) => a;
        add(a, b) => Quad::from_fn(|i| a.0[i] + b.0[i]);
        sub(a, b) => Quad::from_fn(|i| a.0[i] - b.0[i]);
        mul(a, b) => Quad::from_fn(|i| a.0[i] * b.0[i]);
        div(a, b) => Quad::from_fn(|i| a.0[i] / b.0[i]);
        max(a, b) => Quad::from_fn(|i| if a.0[i] > b.0[i] { a.0[i] } else { b.0[i] });
        abs(a) => Quad::from_fn(|i| a.0[i].abs());
        mul_add(a, b, c) => Quad::from_fn(|i| mul_add(a.0[i], b.0[i], c.0[i]));
        mul_sub(a, b, c) => Quad::from_fn(|i| mul_add(a.0[i], b.0[i], -c.0[i]));
        product_error(a, b) => Quad::from_fn(|i| product_error(a.0[i], b.0[i]));
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Simd for pulp::x86::V3 {
    methods! {
        self;
        packed(a) => Quad(cast(self.avx._mm256_setr_pd(a.0[0], a.0[1], a.0[2], a.0[3])));
        add(a, b) => Quad(cast(self.add_f64x4(cast(a.0), cast(b.0))));
        sub(a, b) => Quad(cast(self.sub_f64x4(cast(a.0), cast(b.0))));
        mul(a, b) => Quad(cast(self.mul_f64x4(cast(a.0), cast(b.0))));
        div(a, b) => Quad(cast(self.div_f64x4(cast(a.0), cast(b.0))));
        max(a, b) => Quad(cast(self.max_f64x4(cast(a.0), cast(b.0))));
        abs(a) => Quad(cast(self.abs_f64x4(cast(a.0))));
        mul_add(a, b, c) => Quad(cast(self.mul_add_f64x4(cast(a.0), cast(b.0), cast(c.0))));
        mul_sub(a, b, c) => Quad(cast(self.mul_sub_f64x4(cast(a.0), cast(b.0), cast(c.0))));
        product_error(a, b) => self.mul_sub(a, b, self.mul(a, b));
    }
}

/// Runs a kernel with the best [`Simd`] that this processor has. As in
/// [`fastest`](super::cpu::fastest), all that it calls must be `#[inline(always)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_simd {
    (|$simd:ident| $kernel:expr) => {
        'done: {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = $crate::num::cpu::avx2().filter(|_| $crate::num::fma::IS_FUSED) {
                break 'done $crate::num::cpu::with_avx2(
                    $simd,
                    #[inline(always)]
                    || $kernel,
                );
            }
            let $simd = $crate::num::quad::Portable;
            break 'done $crate::num::cpu::baseline(|| $kernel);
        }
    };
}
pub use with_simd;
