//! Floats of any precision, in pure Rust. This is the only module that computes with dashu.

use std::cmp::Ordering;

use dashu_float::round::Rounded;
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};

use super::precision::{self, Decimal, Multiprecision, count_product};
use super::real::Arithmetic;

type Float = FBig<HalfEven, 2>;

/// Anything smaller is zero, which keeps exponents, and the cost of printing, in range.
const LEAST_BITS: f64 = -1e9;

/// A float that knows whether any rounding went into it.
#[derive(Clone, Debug)]
pub(crate) struct Big {
    value: Repr<2>,
    exact: bool,
}

fn context() -> Context<HalfEven> {
    Context::new(precision::bits() as usize)
}

impl Big {
    /// An operation with no finite result gives an infinity, as every later one on it does.
    fn round(result: FpResult<Float>, exact_operands: bool) -> Self {
        match result {
            Ok(Rounded::Exact(value)) => Self { value: value.into_repr(), exact: exact_operands },
            Ok(Rounded::Inexact(value, _)) => Self { value: value.into_repr(), exact: false },
            Err(_) => Self { value: Repr::infinity(), exact: false },
        }
    }

    fn is_zero(&self) -> bool {
        self.value.is_finite() && self.value.significand().is_zero()
    }

    fn words(&self) -> usize {
        self.value.digits_ub().div_ceil(64)
    }

    /// The value as a double between 1 and 2^128 in size, to 52 bits, and its power of two.
    fn leading(&self) -> (f64, f64) {
        let (sign, words) = self.value.significand().as_sign_words();
        let word_bits = 8 * size_of_val(&words[0]);
        let dropped = words.len().saturating_sub(128 / word_bits);
        let radix = libm::scalbn(1.0, word_bits as i32);
        let size =
            words[dropped..].iter().rev().fold(0.0, |high, &word| high * radix + word as f64);
        (sign * size, self.value.exponent() as f64 + (dropped * word_bits) as f64)
    }

    /// A decimal number, such as `-1.5e-7`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let decimal: FBig<HalfEven, 10> = text.strip_prefix('+').unwrap_or(text).parse().ok()?;
        let rounded = decimal.with_base_and_precision::<2>(precision::bits() as usize);
        Some(Self::round(Ok(rounded), true))
    }

    pub(crate) fn exp(&self) -> Self {
        if self.approximate() < LEAST_BITS * std::f64::consts::LN_2 {
            return Self { value: Repr::zero(), exact: false };
        }
        count_product([self.words().max(8) * 8; 2]);
        Self::round(context().exp(&self.value, None), self.exact)
    }

    pub(crate) fn ln(&self) -> Self {
        Self::round(context().ln(&self.value, None), self.exact)
    }

    pub(crate) fn ln_1p(&self) -> Self {
        Self::round(context().ln_1p(&self.value, None), self.exact)
    }
}

impl Multiprecision for Big {
    fn is_exact(&self) -> bool {
        self.exact
    }

    fn decimal(&self, digits: usize) -> Decimal {
        if self.is_zero() {
            return Decimal::new(false, "0".repeat(digits), 1);
        }
        let value = Float::from_repr(self.value.clone(), Context::new(0));
        let rounded = value.with_base_and_precision::<10>(digits).value().into_repr();
        let text = rounded.significand().to_string();
        let shown = text.trim_start_matches('-');
        let point = rounded.exponent() as i32 + shown.len() as i32;
        Decimal::new(text.starts_with('-'), format!("{shown:0<digits$}"), point)
    }
}

impl PartialEq for Big {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Big {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let is_finite = self.value.is_finite() && other.value.is_finite();
        is_finite.then(|| match self.is_zero() && other.is_zero() {
            true => Ordering::Equal,
            false => self.value.cmp(&other.value),
        })
    }
}

impl Arithmetic for Big {
    fn precision() -> i32 {
        precision::bits() as i32
    }

    fn of(value: f64) -> Self {
        match Repr::try_from(value + 0.0) {
            Ok(value) => Self { value, exact: true },
            Err(_) => Self { value: Repr::infinity(), exact: false },
        }
    }

    fn sum(&self, other: &Self) -> Self {
        Self::round(context().add(&self.value, &other.value), self.exact && other.exact)
    }

    fn product(&self, other: &Self) -> Self {
        if let Some(zero) = [self, other].into_iter().find(|it| it.exact && it.is_zero()) {
            return zero.clone();
        }
        count_product([self.words(), other.words()]);
        let product =
            Self::round(context().mul(&self.value, &other.value), self.exact && other.exact);
        if (product.value.exponent() as f64) < LEAST_BITS {
            return Self { value: Repr::zero(), exact: false };
        }
        product
    }

    fn quotient(&self, other: &Self) -> Self {
        count_product([2 * precision::bits() as usize / 64, other.words()]);
        let exact = self.exact && (other.exact || self.is_zero());
        Self::round(context().div(&self.value, &other.value), exact)
    }

    fn negated(&self) -> Self {
        if self.is_zero() {
            return self.clone();
        }
        Self { value: -self.value.clone(), exact: self.exact }
    }

    fn root(&self) -> Self {
        count_product([2 * precision::bits() as usize / 64; 2]);
        Self::round(context().sqrt(&self.value), self.exact)
    }

    fn shifted(&self, exponent: i32) -> Self {
        if self.value.significand().is_zero() {
            return self.clone();
        }
        let exponent = self.value.exponent() + exponent as isize;
        Self { value: Repr::new(self.value.significand().clone(), exponent), exact: self.exact }
    }

    fn rounded(&self) -> f64 {
        match self.value.is_finite() {
            true => self.value.to_f64().value(),
            false => f64::NAN,
        }
    }

    fn approximate(&self) -> f64 {
        if self.value.significand().is_zero() {
            return self.rounded();
        }
        let (leading, exponent) = self.leading();
        libm::scalbn(leading, exponent.clamp(-2000.0, 2000.0) as i32)
    }

    fn bits(&self) -> f64 {
        if self.value.significand().is_zero() {
            return if self.is_zero() { f64::NEG_INFINITY } else { f64::NAN };
        }
        let (leading, exponent) = self.leading();
        leading.bits() + exponent
    }

    fn is_f64(&self) -> bool {
        self.value.digits_ub() <= 64 && self.value.digits() <= 53
    }
}
