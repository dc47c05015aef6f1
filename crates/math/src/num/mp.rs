//! MPFR at a chosen precision. This is the only module that computes with rug.

use std::cmp::Ordering;

use rug::Float;
use rug::float::Round;
use rug::ops::AssignRound;

use super::precision::{self, Decimal, Multiprecision};
use super::real::Arithmetic;

/// An MPFR number that knows whether any rounding went into it. That tells an exact tie or zero
/// from a value that merely looks like one at this precision.
#[derive(Clone, Debug)]
pub struct Mp {
    value: Float,
    exact: bool,
}

impl Mp {
    fn round<T>(operation: T, exact_operands: bool) -> Self
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        let (value, error) = Float::with_val_round(precision::bits(), operation, Round::Nearest);
        Self { value, exact: exact_operands && error == Ordering::Equal }
    }

    /// A decimal number, `inf` or `nan`.
    pub fn parse(text: &str) -> Option<Self> {
        Float::parse(text).ok().map(|parsed| Self::round(parsed, true))
    }

    fn is_exact_zero(&self) -> bool {
        self.exact && self.value.is_zero()
    }

    pub(crate) fn exp(&self) -> Self {
        Self::round(self.value.exp_ref(), self.exact)
    }

    pub(crate) fn exp_m1(&self) -> Self {
        Self::round(self.value.exp_m1_ref(), self.exact)
    }

    pub(crate) fn ln(&self) -> Self {
        Self::round(self.value.ln_ref(), self.exact)
    }

    pub(crate) fn ln_1p(&self) -> Self {
        Self::round(self.value.ln_1p_ref(), self.exact)
    }

    /// MPFR's own exponential integral.
    pub fn ei(&self) -> Self {
        Self::round(self.value.eint_ref(), self.exact)
    }
}

impl Multiprecision for Mp {
    fn is_exact(&self) -> bool {
        self.exact
    }

    fn decimal(&self, digits: usize) -> Decimal {
        let (negative, digits, exponent) = self.value.to_sign_string_exp(10, Some(digits));
        Decimal::new(negative && exponent.is_some(), digits, exponent.unwrap_or(1))
    }
}

impl PartialEq for Mp {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialOrd for Mp {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.value.partial_cmp(&other.value)
    }
}

impl Arithmetic for Mp {
    fn precision() -> i32 {
        precision::bits() as i32
    }

    fn of(value: f64) -> Self {
        Self { value: Float::with_val(53, value), exact: true }
    }

    fn sum(&self, other: &Self) -> Self {
        Self::round(&self.value + &other.value, self.exact && other.exact)
    }

    fn product(&self, other: &Self) -> Self {
        let exact = (self.exact && other.exact) || self.is_exact_zero() || other.is_exact_zero();
        Self::round(&self.value * &other.value, exact)
    }

    fn quotient(&self, other: &Self) -> Self {
        Self::round(&self.value / &other.value, (self.exact && other.exact) || self.is_exact_zero())
    }

    fn negated(&self) -> Self {
        Self { value: -self.value.clone(), exact: self.exact }
    }

    fn root(&self) -> Self {
        Self::round(self.value.sqrt_ref(), self.exact)
    }

    fn shifted(&self, exponent: i32) -> Self {
        Self { value: self.value.clone() << exponent, exact: self.exact }
    }

    fn rounded(&self) -> f64 {
        self.value.to_f64()
    }

    fn is_f64(&self) -> bool {
        self.value == self.value.to_f64()
    }

    fn bits(&self) -> f64 {
        let (mantissa, exponent) = self.value.to_f64_exp();
        libm::log2(mantissa.abs()) + f64::from(exponent)
    }
}
