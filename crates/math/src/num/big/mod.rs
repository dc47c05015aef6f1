//! Floats of any precision, in pure Rust. This is the only module that computes with dashu.
//!
//! Roots, long quotients and decimals are dashu's. Sums and products are made here from `words`, and
//! truncated: at a few hundred bits, dashu spends most of its time on allocating and shifting.

mod dot;
mod elementary;
mod words;

use std::cmp::Ordering;

use dashu_float::round::Rounded;
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::ops::DivRem;
use dashu_int::{IBig, Sign, UBig};
use smallvec::SmallVec;

use self::words::WORD;
use super::dd::{Dd, power_of_two};
use super::precision::{self, Decimal, Multiprecision, count_product};
use super::real::Arithmetic;

/// Anything below 2 to this power is zero, which keeps exponents, and the cost of printing, in range.
const LEAST_EXPONENT: isize = -1_000_000_000;

/// ± Σ `words[i]` × 2^(64 (`place` + i)). Neither the first word nor the last is zero.
#[derive(Debug)]
pub struct Big {
    /// The precision of an everyday tie needs no allocation.
    words: SmallVec<[u64; 8]>,
    place: isize,
    is_negative: bool,
    history: History,
}

impl Clone for Big {
    /// A `SmallVec` would clone its words one by one.
    #[inline]
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), ..*self }
    }
}

/// The worst that has happened to a number, or to any that it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum History {
    Exact,
    Rounded,
    Undefined,
}

impl Big {
    #[inline]
    fn zero(history: History) -> Self {
        Self { words: SmallVec::new(), place: 0, is_negative: false, history }
    }

    #[inline]
    fn has_no_words(&self) -> bool {
        self.words.is_empty()
    }

    /// The number with all of these words.
    #[inline]
    fn whole(words: &[u64], place: isize, is_negative: bool, history: History) -> Self {
        let words = words::trimmed(words);
        let Some(first) = words.iter().position(|&word| word != 0) else {
            return Self::zero(history);
        };
        let (words, place) = (SmallVec::from_slice(&words[first..]), place + first as isize);
        Self { words, place, is_negative, history }
    }

    /// Cuts a number to the precision, and a bit more for the cut's being twice a rounding.
    fn cut(words: &mut [u64], place: isize, is_negative: bool, history: History) -> Self {
        let length = words::bit_length(words::trimmed(words));
        if length > 0 && place * WORD + length < LEAST_EXPONENT {
            return Self::zero(history.max(History::Rounded));
        }
        let excess = (length - precision::bits() as isize - 1).max(0);
        let (dropped, kept) = words.split_at_mut((excess / WORD) as usize);
        let mut lost = dropped.iter().fold(0, |lost, word| lost | word);
        if let Some(first) = kept.first_mut() {
            let low = *first & !(u64::MAX << (excess % WORD));
            (*first, lost) = (*first - low, lost | low);
        }
        let own = if lost == 0 { History::Exact } else { History::Rounded };
        Self::whole(kept, place + excess / WORD, is_negative, history.max(own))
    }

    /// The power of two just above the size.
    #[inline]
    fn top(&self) -> isize {
        self.place * WORD + words::bit_length(&self.words)
    }

    /// The place just above the last word.
    #[inline]
    fn end(&self) -> isize {
        self.place + self.words.len() as isize
    }

    /// The bits from the first one that is set to the last.
    #[inline]
    fn significant_bits(&self) -> isize {
        let zeros = self.words.first().map_or(0, |word| word.trailing_zeros());
        words::bit_length(&self.words) - zeros as isize
    }

    /// Compares the sizes of two numbers that are not zero.
    #[inline]
    fn compare_size(&self, other: &Self) -> Ordering {
        let by_words = || self.words.iter().rev().cmp(other.words.iter().rev());
        self.end().cmp(&other.end()).then_with(by_words)
    }

    fn repr(&self) -> Repr<2> {
        let sign = if self.is_negative { Sign::Negative } else { Sign::Positive };
        Repr::new(IBig::from_parts(sign, words::to_integer(&self.words)), self.place * WORD)
    }

    fn from_float(result: FpResult<FBig<HalfEven, 2>>, history: History) -> Self {
        let (value, own) = match result {
            Ok(Rounded::Exact(value)) if value.repr().is_finite() => (value, History::Exact),
            Ok(Rounded::Inexact(value, _)) if value.repr().is_finite() => (value, History::Rounded),
            _ => return Self::zero(History::Undefined),
        };
        let (mantissa, exponent) = value.into_repr().into_parts();
        let (sign, size) = mantissa.into_parts();
        let mut words = words::of_integer(&(size << exponent.rem_euclid(WORD) as usize));
        Self::cut(&mut words, exponent.div_euclid(WORD), sign == Sign::Negative, history.max(own))
    }

    /// The nearest double to the leading bits of a number that is not zero, and its power of two.
    #[inline]
    fn leading(&self) -> (f64, isize) {
        let (below, high) = match self.words[..] {
            [ref below @ .., low, high] => (below, u128::from(high) << WORD | u128::from(low)),
            _ => (&[][..], u128::from(self.words[0]) << WORD),
        };
        let high = high << high.leading_zeros();
        // The last of 63 bits stands for all that follow, which breaks a tie.
        let size = (high >> (WORD + 1)) as i64 | i64::from(high << 63 != 0 || !below.is_empty());
        ((if self.is_negative { -size } else { size }) as f64, self.top() - 63)
    }

    /// A decimal number, such as `-1.5e-7`.
    pub fn parse(text: &str) -> Option<Self> {
        let decimal: FBig<HalfEven, 10> = text.strip_prefix('+').unwrap_or(text).parse().ok()?;
        Some(Self::from_float(
            Ok(decimal.with_base_and_precision(precision::bits() as usize)),
            History::Exact,
        ))
    }

    #[inline]
    fn history_of_product(&self, other: &Self) -> History {
        let is_zero = |it: &Self| it.history == History::Exact && it.has_no_words();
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
        if self.has_no_words() {
            return Decimal::new(false, "0".repeat(digits), 1);
        }
        let (mantissa, exponent) = self.repr().into_parts();
        let rounded = if exponent.unsigned_abs() <= EXACT_DECIMALS_WITHIN {
            // m 2⁻ⁿ is m 5ⁿ 10⁻ⁿ, so there is only one rounding.
            let places = exponent.min(0).unsigned_abs();
            let whole = (mantissa << exponent.max(0) as usize) * IBig::from(5).pow(places);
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
        let sign = |it: &Self| if it.is_negative { -1 } else { i8::from(!it.has_no_words()) };
        Some(match [sign(self), sign(other)] {
            [1, 1] => self.compare_size(other),
            [-1, -1] => other.compare_size(self),
            [own, others] => own.cmp(&others),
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
        let (fraction, exponent) = libm::frexp(value.abs());
        let (size, exponent) = ((fraction * power_of_two(53)) as i64, exponent as isize - 53);
        let size = (size as u128) << exponent.rem_euclid(WORD);
        let words = [size as u64, (size >> WORD) as u64];
        Self::whole(&words, exponent.div_euclid(WORD), value < 0.0, History::Exact)
    }

    fn sum(&self, other: &Self) -> Self {
        let history = self.history.max(other.history);
        if self.has_no_words() || other.has_no_words() {
            return Self { history, ..if self.has_no_words() { other } else { self }.clone() };
        }
        let (large, small) =
            if self.compare_size(other).is_ge() { (self, other) } else { (other, self) };
        if large.top() - small.top() > precision::bits() as isize + 4 {
            return Self { history: history.max(History::Rounded), ..large.clone() };
        }
        let place = large.place.min(small.place);
        let mut sum = words::zeros((large.end() + 1 - place) as usize);
        sum[(large.place - place) as usize..][..large.words.len()].copy_from_slice(&large.words);
        let changed = &mut sum[(small.place - place) as usize..];
        if large.is_negative == small.is_negative {
            words::add(changed, &small.words);
        } else {
            words::subtract(changed, &small.words);
        }
        Self::cut(&mut sum, place, large.is_negative, history)
    }

    fn product(&self, other: &Self) -> Self {
        count_product([self.words.len(), other.words.len()]);
        let [short, long] =
            if self.words.len() < other.words.len() { [self, other] } else { [other, self] };
        let mut product = words::zeros(short.words.len() + long.words.len());
        words::multiply(&mut product, &short.words, &long.words, 0);
        let (place, is_negative) =
            (self.place + other.place, self.is_negative != other.is_negative);
        Self::cut(&mut product, place, is_negative, self.history_of_product(other))
    }

    fn quotient(&self, other: &Self) -> Self {
        if other.has_no_words() {
            return Self::zero(History::Undefined);
        }
        let bits = precision::bits() as usize;
        count_product([bits / 32, other.words.len()]);
        let extra = (bits / 64 + 3 + other.words.len()).saturating_sub(self.words.len());
        let mut quotient = words::zeros(extra + self.words.len());
        quotient[extra..].copy_from_slice(&self.words);
        let is_exact = if let [divisor] = other.words[..] {
            words::divide(&mut quotient, divisor) == 0
        } else {
            let (whole, rest) =
                words::to_integer(&quotient).div_rem(words::to_integer(&other.words));
            quotient = words::of_integer(&whole);
            rest == UBig::ZERO
        };
        let own = if is_exact { History::Exact } else { History::Rounded };
        Self::cut(
            &mut quotient,
            self.place - extra as isize - other.place,
            self.is_negative != other.is_negative,
            self.history_of_product(other).max(own),
        )
    }

    fn negated(&self) -> Self {
        Self { is_negative: !self.is_negative && !self.has_no_words(), ..self.clone() }
    }

    fn root(&self) -> Self {
        let bits = precision::bits() as usize;
        (0..8).for_each(|_| count_product([bits / 64; 2]));
        Self::from_float(Context::<HalfEven>::new(bits).sqrt(&self.repr()), self.history)
    }

    fn shifted(&self, exponent: i32) -> Self {
        let (exponent, mut shifted) = (exponent as isize, words::zeros(self.words.len() + 1));
        words::multiply(&mut shifted, &[1 << exponent.rem_euclid(WORD)], &self.words, 0);
        Self::whole(
            &shifted,
            self.place + exponent.div_euclid(WORD),
            self.is_negative,
            self.history,
        )
    }

    fn rounded(&self) -> f64 {
        // Only a subnormal is rounded at another bit than the 53rd.
        if self.top() >= f64::MIN_EXP as isize || self.history == History::Undefined {
            return self.approximate();
        }
        let nearest = self.repr().to_f64().value();
        // dashu takes to zero some numbers that are nearer to the least subnormal.
        if nearest == 0.0 {
            let least = f64::from_bits(1).copysign(self.leading().0);
            let half = Self::of(least).shifted(-1);
            if self.partial_cmp(&half) == least.partial_cmp(&0.0) {
                return least;
            }
        }
        nearest
    }

    fn approximate(&self) -> f64 {
        if self.has_no_words() || self.history == History::Undefined {
            return if self.history == History::Undefined { f64::NAN } else { 0.0 };
        }
        let (leading, exponent) = self.leading();
        libm::scalbn(leading, exponent.clamp(-2000, 2000) as i32)
    }

    fn bits(&self) -> f64 {
        if self.has_no_words() {
            return f64::NEG_INFINITY;
        }
        let (leading, exponent) = self.leading();
        Dd::from(leading).bits() + exponent as f64
    }

    fn is_zero(&self) -> bool {
        self.has_no_words() && self.history != History::Undefined
    }

    fn is_f64(&self) -> bool {
        self.significant_bits() <= 53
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

    /// Whole numbers are the independent method.
    #[test]
    fn a_sum_of_products_is_within_a_last_place_of_the_largest() {
        let mut random = fastrand::Rng::with_seed(1);
        for bits in [64, 128, 160, 232, 300, 384, 448, 1000].repeat(50) {
            let mut number = |_| {
                let bits = [20, bits, 2 * bits][random.usize(..3)];
                let (dividend, divisor) = (Big::of(random.f64() - 0.5), Big::of(random.f64()));
                with_precision(bits, || dividend.quotient(&divisor)).shifted(random.i32(-99..99))
            };
            let pairs: [[Big; 2]; 9] = std::array::from_fn(|_| std::array::from_fn(&mut number));
            let whole = |it: &Big, unit: isize| {
                let (mantissa, exponent) = it.repr().into_parts();
                mantissa << (exponent - unit) as usize
            };
            let truth: IBig = pairs.iter().map(|[a, b]| whole(a, -3000) * whole(b, -3000)).sum();
            let ours = with_precision(bits, || Big::dot(pairs.iter().map(|[a, b]| (a, b))));
            let top = pairs.iter().map(|[a, b]| a.top() + b.top()).fold(ours.top(), isize::max);
            let (_, error) = (whole(&ours, -6000) - truth).into_parts();
            assert!(error <= UBig::ONE << (top + 6000 - bits as isize) as usize, "{bits}");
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
                let near_tie = Big::of(a.rounded()).sum(&Big::of(1.0).shifted(a.top() as i32 - 54));
                for number in [&a, &near_tie, &near_tie.sum(&b.shifted(-120))] {
                    assert_eq!(number.rounded(), number.repr().to_f64().value());
                }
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
                    assert!(!ours.is_exact() || error.has_no_words());
                }
            }
        });
    }
}
