//! Floats of any precision, in pure Rust. This is the only module that computes with dashu.
//!
//! Roots and every conversion are those of its floats. Sums, products and
//! quotients are truncated from its integers, since rounding them correctly takes five times as long.

mod elementary;

use std::cmp::Ordering;

use dashu_float::round::Rounded;
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};

use super::dd::Dd;
use super::precision::{self, Decimal, Multiprecision, count_product};
use super::real::Arithmetic;

/// Anything below 2 to this power is zero, which keeps exponents, and the cost of printing, in range.
const LEAST_EXPONENT: isize = -1_000_000_000;

/// `mantissa × 2^exponent`.
#[derive(Clone, Debug)]
pub struct Big {
    mantissa: IBig,
    exponent: isize,
    history: History,
}

/// The worst that has happened to a number, or to any that it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum History {
    Exact,
    Rounded,
    Undefined,
}

impl Big {
    const fn zero(history: History) -> Self {
        Self { mantissa: IBig::ZERO, exponent: 0, history }
    }

    /// Cuts a number to the precision, and a bit more for the cut's being twice a rounding.
    fn cut(mantissa: IBig, exponent: isize, history: History) -> Self {
        let Some(zeros) = mantissa.trailing_zeros() else { return Self::zero(history) };
        let excess = mantissa.bit_len().saturating_sub(precision::bits() as usize + 1);
        let dropped = excess.max(zeros);
        match exponent + dropped as isize {
            ..LEAST_EXPONENT => Self::zero(history.max(History::Rounded)),
            exponent => {
                let history =
                    history.max(if excess > zeros { History::Rounded } else { History::Exact });
                Self { mantissa: mantissa >> dropped, exponent, history }
            }
        }
    }

    /// The power of two just above the size.
    fn top(&self) -> isize {
        self.exponent + self.mantissa.bit_len() as isize
    }

    fn words(&self) -> usize {
        self.mantissa.bit_len() / 64 + 1
    }

    fn repr(&self) -> Repr<2> {
        Repr::new(self.mantissa.clone(), self.exponent)
    }

    fn from_float(result: FpResult<FBig<HalfEven, 2>>, history: History) -> Self {
        let (value, own) = match result {
            Ok(Rounded::Exact(value)) if value.repr().is_finite() => (value, History::Exact),
            Ok(Rounded::Inexact(value, _)) if value.repr().is_finite() => (value, History::Rounded),
            _ => return Self::zero(History::Undefined),
        };
        let (mantissa, exponent) = value.into_repr().into_parts();
        Self::cut(mantissa, exponent, history.max(own))
    }

    /// The leading 64 bits or so as a double, and its power of two.
    fn leading(&self) -> (f64, f64) {
        let (sign, words) = self.mantissa.as_sign_words();
        let word_bits = 8 * size_of_val(&words[0]);
        let dropped = words.len().saturating_sub(128 / word_bits);
        let radix = libm::scalbn(1.0, word_bits as i32);
        let size =
            words[dropped..].iter().rev().fold(0.0, |high, &word| high * radix + word as f64);
        (sign * size, self.exponent as f64 + (dropped * word_bits) as f64)
    }

    /// A decimal number, such as `-1.5e-7`.
    pub fn parse(text: &str) -> Option<Self> {
        let decimal: FBig<HalfEven, 10> = text.strip_prefix('+').unwrap_or(text).parse().ok()?;
        Some(Self::from_float(
            Ok(decimal.with_base_and_precision(precision::bits() as usize)),
            History::Exact,
        ))
    }

    /// The sum of the pairs' products, added in fixed point and cut once.
    pub(crate) fn dot<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)> + Clone) -> Self {
        let history =
            pairs.clone().map(|(a, b)| a.history_of_product(b)).max().unwrap_or(History::Exact);
        let terms = pairs.filter(|(a, b)| !a.mantissa.is_zero() && !b.mantissa.is_zero());
        let Some(top) = terms.clone().map(|(a, b)| a.top() + b.top()).max() else {
            return Self::zero(history);
        };
        let unit = top - precision::bits() as isize - 16;
        let mut sum = IBig::ZERO;
        for (a, b) in terms.filter(|(a, b)| a.top() + b.top() > unit) {
            count_product([a.words(), b.words()]);
            let product = &a.mantissa * &b.mantissa;
            sum += match a.exponent + b.exponent - unit {
                shift @ 0.. => product << shift as usize,
                shift => product >> -shift as usize,
            };
        }
        Self::cut(sum, unit, history.max(History::Rounded))
    }

    fn history_of_product(&self, other: &Self) -> History {
        let is_zero = |it: &Self| it.history == History::Exact && it.mantissa.is_zero();
        if is_zero(self) || is_zero(other) {
            History::Exact
        } else {
            self.history.max(other.history)
        }
    }
}

/// dashu changes base through logarithms, and so may misround what is very near a tie. Up to this
/// exponent, which is past that of any input to any precision, it is done in whole numbers.
const EXACT_DECIMALS_WITHIN: usize = 1 << 15;

impl Multiprecision for Big {
    fn is_exact(&self) -> bool {
        self.history == History::Exact
    }

    fn decimal(&self, digits: usize) -> Decimal {
        if self.mantissa.is_zero() {
            return Decimal::new(false, "0".repeat(digits), 1);
        }
        let rounded = if self.exponent.unsigned_abs() <= EXACT_DECIMALS_WITHIN {
            // m 2⁻ⁿ is m 5ⁿ 10⁻ⁿ, so there is only one rounding.
            let places = self.exponent.min(0).unsigned_abs();
            let whole =
                (&self.mantissa << self.exponent.max(0) as usize) * IBig::from(5).pow(places);
            let exact = FBig::<HalfEven, 10>::from_parts(whole, -(places as isize));
            exact.with_precision(digits).value().into_repr()
        } else {
            let value = FBig::<HalfEven, 2>::from_repr(self.repr(), Context::new(0));
            value.with_base_and_precision::<10>(digits).value().into_repr()
        };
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
        (self.history.max(other.history) != History::Undefined).then_some(())?;
        let [own, others] = [self, other].map(|it| it.mantissa.cmp(&IBig::ZERO));
        Some(match self.top() - other.top() {
            _ if own != others || own.is_eq() => own.cmp(&others),
            1.. => own,
            ..0 => own.reverse(),
            0 => match self.exponent - other.exponent {
                shift @ 0.. => (&self.mantissa << shift as usize).cmp(&other.mantissa),
                shift => self.mantissa.cmp(&(&other.mantissa << -shift as usize)),
            },
        })
    }
}

impl Arithmetic for Big {
    fn precision() -> i32 {
        precision::bits() as i32
    }

    fn of(value: f64) -> Self {
        if value == 0.0 || !value.is_finite() {
            return Self::zero(if value == 0.0 { History::Exact } else { History::Undefined });
        }
        let (fraction, exponent) = libm::frexp(value);
        let whole = libm::scalbn(fraction, 53) as i64;
        let zeros = whole.trailing_zeros();
        Self {
            mantissa: (whole >> zeros).into(),
            exponent: (exponent - 53 + zeros as i32) as isize,
            history: History::Exact,
        }
    }

    fn sum(&self, other: &Self) -> Self {
        let history = self.history.max(other.history);
        if self.mantissa.is_zero() || other.mantissa.is_zero() {
            return Self { history, ..if self.mantissa.is_zero() { other } else { self }.clone() };
        }
        if self.top().abs_diff(other.top()) > precision::bits() as usize + 4 {
            let large = if self.top() > other.top() { self } else { other };
            return Self { history: history.max(History::Rounded), ..large.clone() };
        }
        let (high, low) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        Self::cut(
            (&high.mantissa << (high.exponent - low.exponent) as usize) + &low.mantissa,
            low.exponent,
            history,
        )
    }

    fn product(&self, other: &Self) -> Self {
        count_product([self.words(), other.words()]);
        Self::cut(
            &self.mantissa * &other.mantissa,
            self.exponent + other.exponent,
            self.history_of_product(other),
        )
    }

    fn quotient(&self, other: &Self) -> Self {
        if other.mantissa.is_zero() {
            return Self::zero(History::Undefined);
        }
        let bits = precision::bits() as usize;
        count_product([bits / 32, other.words()]);
        let shift = (bits + 2 + other.mantissa.bit_len()).saturating_sub(self.mantissa.bit_len());
        let (quotient, remainder) = (&self.mantissa << shift).div_rem(&other.mantissa);
        let history = self.history_of_product(other).max(if remainder.is_zero() {
            History::Exact
        } else {
            History::Rounded
        });
        Self::cut(quotient, self.exponent - shift as isize - other.exponent, history)
    }

    fn negated(&self) -> Self {
        Self { mantissa: -&self.mantissa, ..*self }
    }

    fn root(&self) -> Self {
        let bits = precision::bits() as usize;
        (0..8).for_each(|_| count_product([bits / 64; 2]));
        Self::from_float(Context::<HalfEven>::new(bits).sqrt(&self.repr()), self.history)
    }

    fn shifted(&self, exponent: i32) -> Self {
        Self { exponent: self.exponent + exponent as isize, ..self.clone() }
    }

    fn rounded(&self) -> f64 {
        if self.history == History::Undefined {
            return f64::NAN;
        }
        let nearest = self.repr().to_f64().value();
        // dashu takes to zero some numbers that are nearer to the least subnormal.
        if nearest == 0.0 && !self.mantissa.is_zero() {
            let least = f64::from_bits(1).copysign(self.leading().0);
            let half = Self::of(least).shifted(-1);
            if self.partial_cmp(&half) == least.partial_cmp(&0.0) {
                return least;
            }
        }
        nearest
    }

    fn approximate(&self) -> f64 {
        if self.mantissa.is_zero() || self.history == History::Undefined {
            return if self.history == History::Undefined { f64::NAN } else { 0.0 };
        }
        let (leading, exponent) = self.leading();
        libm::scalbn(leading, exponent.clamp(-2000.0, 2000.0) as i32)
    }

    fn bits(&self) -> f64 {
        if self.mantissa.is_zero() {
            return f64::NEG_INFINITY;
        }
        let (leading, exponent) = self.leading();
        Dd::from(leading).bits() + exponent
    }

    fn is_f64(&self) -> bool {
        self.mantissa.bit_len() <= 53
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::precision::with_precision;

    #[test]
    fn the_least_subnormal_takes_all_that_is_over_half_of_it() {
        for (share, nearest) in [(0.25, 0), (0.5, 0), (0.501, 1), (0.75, 1), (1.25, 1), (1.5, 2)] {
            for sign in [1.0, -1.0] {
                let found = Big::of(sign * share).shifted(-1074).rounded();
                assert_eq!(found, sign * f64::from_bits(nearest), "{share}");
            }
        }
    }

    /// dashu's own floats, at twice the precision, are the independent method.
    #[test]
    fn each_operation_is_within_two_last_places() {
        let (mut random, exact) = (fastrand::Rng::with_seed(1), Context::<HalfEven>::new(400));
        with_precision(200, || {
            for _ in 0..2000 {
                let mut number = || {
                    let simple = Big::of(f64::from(random.i8(..)) + 0.5)
                        .shifted(random.i32(-2..2) * random.i32(0..150));
                    if random.bool() {
                        simple
                    } else {
                        simple.quotient(&Big::of(random.f64() + 1.0))
                    }
                };
                let (a, b) = (number(), number());
                assert_eq!(a.partial_cmp(&b), Some(a.repr().cmp(&b.repr())));
                for (ours, truth) in [
                    (a.sum(&b), exact.add(&a.repr(), &b.repr())),
                    (a.product(&b), exact.mul(&a.repr(), &b.repr())),
                    (Big::dot([(&a, &b)].into_iter()), exact.mul(&a.repr(), &b.repr())),
                    (a.quotient(&b), exact.div(&a.repr(), &b.repr())),
                ] {
                    let truth = truth.unwrap().value().into_repr();
                    let error = with_precision(400, || {
                        Big::from_float(exact.sub(&ours.repr(), &truth), History::Exact)
                    });
                    assert!(error.bits() <= ours.bits() - 199.0, "{a:?} {b:?}");
                    assert!(!ours.is_exact() || error.mantissa.is_zero());
                }
            }
        });
    }
}
