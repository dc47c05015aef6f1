//! The ways in which one order of a series is computed.

use truearc_math::num::quad::{Compensated, Simd};

/// Only [`Fine`] reads or writes low words.
pub(super) trait Grade: Copy {
    const IS_FINE: bool = false;
    fn sum(self, a: Compensated, b: Compensated) -> Compensated;
    fn product(self, a: Compensated, b: Compensated) -> Compensated;

    #[inline(always)]
    fn add_product(self, sum: Compensated, a: Compensated, b: Compensated) -> Compensated {
        self.sum(sum, self.product(a, b))
    }

    #[inline(always)]
    fn doubled(self, a: Compensated) -> Compensated {
        self.sum(a, a)
    }

    /// Adds a product to a long sum.
    #[inline(always)]
    fn accumulate(self, parts: &mut [Compensated; 2], a: Compensated, b: Compensated) {
        if Self::IS_FINE {
            parts[0] = self.add_product(parts[0], a, b);
        } else {
            *parts = [self.add_product(parts[1], a, b), parts[0]];
        }
    }

    /// A plain step would wait for the one before, so a long plain sum has two parts that take turns.
    #[inline(always)]
    fn total(self, [first, second]: [Compensated; 2]) -> Compensated {
        if Self::IS_FINE { first } else { self.sum(first, second) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Fine<S>(pub(super) S);
#[derive(Clone, Copy)]
pub(super) struct Plain<S>(pub(super) S);
/// The sum of the sizes of all that [`Plain`] adds up, to which its rounding errors are relative.
#[derive(Clone, Copy)]
pub(super) struct Sizes<S>(pub(super) S);

impl<S: Simd> Grade for Fine<S> {
    const IS_FINE: bool = true;

    #[inline(always)]
    fn sum(self, a: Compensated, b: Compensated) -> Compensated {
        self.0.sum(a, b)
    }

    #[inline(always)]
    fn product(self, a: Compensated, b: Compensated) -> Compensated {
        self.0.product(a, b)
    }

    #[inline(always)]
    fn add_product(self, sum: Compensated, a: Compensated, b: Compensated) -> Compensated {
        self.0.add_product(sum, a, b)
    }

    #[inline(always)]
    fn doubled(self, a: Compensated) -> Compensated {
        Compensated { hi: self.0.add(a.hi, a.hi), lo: self.0.add(a.lo, a.lo) }
    }
}

impl<S: Simd> Grade for Plain<S> {
    #[inline(always)]
    fn sum(self, a: Compensated, b: Compensated) -> Compensated {
        Compensated::exact(self.0.add(a.hi, b.hi))
    }

    #[inline(always)]
    fn product(self, a: Compensated, b: Compensated) -> Compensated {
        Compensated::exact(self.0.mul(a.hi, b.hi))
    }

    #[inline(always)]
    fn add_product(self, sum: Compensated, a: Compensated, b: Compensated) -> Compensated {
        Compensated::exact(self.0.mul_add(a.hi, b.hi, sum.hi))
    }
}

impl<S: Simd> Grade for Sizes<S> {
    #[inline(always)]
    fn sum(self, a: Compensated, b: Compensated) -> Compensated {
        Plain(self.0).sum(a, b)
    }

    #[inline(always)]
    fn product(self, a: Compensated, b: Compensated) -> Compensated {
        Compensated::exact(self.0.abs(self.0.mul(a.hi, b.hi)))
    }
}
