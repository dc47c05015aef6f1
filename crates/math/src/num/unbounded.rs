//! The arithmetic for whatever a plain double-double cannot do: a wide exponent at 106 bits, and a
//! big float above that. They are one type so that the solver is compiled once for both.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::big::Big;
use super::dd::Dd;
use super::precision::{self, Decimal, Multiprecision};
use super::real::Arithmetic;
use super::wide::Wide;

#[derive(Clone, Debug)]
pub enum Unbounded {
    Wide(Wide),
    Big(Big),
}

impl Unbounded {
    /// Whether new numbers are wide ones, at this thread's precision.
    pub(crate) fn is_wide() -> bool {
        precision::bits() as i32 == Wide::precision()
    }

    pub(crate) fn big(&self) -> Cow<'_, Big> {
        match self {
            Self::Big(big) => Cow::Borrowed(big),
            Self::Wide(wide) => {
                let (Dd { hi, lo }, exponent) = wide.parts();
                Cow::Owned(Big::of(hi).sum(&Big::of(lo)).shifted(exponent))
            }
        }
    }
}

/// Calls a method of whichever number is inside.
macro_rules! either {
    ($self:ident.$method:ident($($argument:expr)?) -> Self) => {
        match $self {
            Self::Wide(wide) => Self::Wide(wide.$method($($argument)?)),
            Self::Big(big) => Self::Big(big.$method($($argument)?)),
        }
    };
    ($self:ident.$method:ident()) => {
        match $self {
            Self::Wide(wide) => wide.$method(),
            Self::Big(big) => big.$method(),
        }
    };
    ($self:ident.$method:ident with $other:ident) => {
        match ($self, $other) {
            (Self::Wide(a), Self::Wide(b)) => Self::Wide(a.$method(b)),
            (Self::Big(a), Self::Big(b)) => Self::Big(a.$method(b)),
            (a, b) => Self::Big(a.big().$method(&b.big())),
        }
    };
}

impl PartialEq for Unbounded {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Unbounded {
    #[inline(never)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Wide(a), Self::Wide(b)) => a.partial_cmp(b),
            (Self::Big(a), Self::Big(b)) => a.partial_cmp(b),
            (a, b) => a.big().partial_cmp(&b.big()),
        }
    }
}

// Out of line, since the solver has thousands of operations and none is a hot loop of its own.
impl Arithmetic for Unbounded {
    fn precision() -> i32 {
        precision::bits() as i32
    }

    #[inline(never)]
    fn of(value: f64) -> Self {
        if Self::is_wide() { Self::Wide(Wide::of(value)) } else { Self::Big(Big::of(value)) }
    }

    #[inline(never)]
    fn sum(&self, other: &Self) -> Self {
        either!(self.sum with other)
    }

    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        either!(self.product with other)
    }

    #[inline(never)]
    fn quotient(&self, other: &Self) -> Self {
        either!(self.quotient with other)
    }

    #[inline(never)]
    fn negated(&self) -> Self {
        either!(self.negated() -> Self)
    }

    fn root(&self) -> Self {
        either!(self.root() -> Self)
    }

    #[inline(never)]
    fn shifted(&self, exponent: i32) -> Self {
        either!(self.shifted(exponent) -> Self)
    }

    fn rounded(&self) -> f64 {
        either!(self.rounded())
    }

    #[inline(never)]
    fn approximate(&self) -> f64 {
        either!(self.approximate())
    }

    #[inline(never)]
    fn bits(&self) -> f64 {
        either!(self.bits())
    }

    #[inline(never)]
    fn is_zero(&self) -> bool {
        either!(self.is_zero())
    }

    fn is_f64(&self) -> bool {
        either!(self.is_f64())
    }

    fn as_dd(&self) -> Option<Dd> {
        either!(self.as_dd())
    }
}

impl Multiprecision for Unbounded {
    fn is_exact(&self) -> bool {
        matches!(self, Self::Big(big) if big.is_exact())
    }

    fn decimal(&self, digits: usize) -> Decimal {
        self.big().decimal(digits)
    }
}
