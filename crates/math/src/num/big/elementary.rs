//! The exponential and the logarithm, within a last place or two. Rounding them correctly, as dashu
//! does, takes ten times as long.

use super::{Big, History, LEAST_EXPONENT};
use crate::num::precision::{self, with_precision};
use crate::num::real::Real;

/// Enough for the roundings of some thousand operations.
const GUARD_BITS: u32 = 24;

/// e^x - 1, for |x| up to 1. The series is summed for x / 2ⁿ, and then e²ˣ - 1 = y (y + 2) is applied
/// n times, which cancels nothing.
fn exp_m1(x: &Real<Big>) -> Real<Big> {
    let halvings = (f64::from(precision::bits()).sqrt() + x.bits()).max(0.0) as i32;
    let small = x.shifted(-halvings);
    let (mut term, mut sum, mut n) = (small.clone(), small.clone(), 1.0);
    while !term.vanishes_beside(&sum, 0) {
        n += 1.0;
        term = term * &small / n;
        sum = sum + &term;
    }
    (0..halvings).fold(sum, |y, _| (&y + 2.0) * y)
}

/// ln(1 + x) by its series, for an x far below 1.
fn small_ln_1p(x: &Real<Big>) -> Real<Big> {
    let (mut power, mut sum, mut n) = (x.clone(), x.clone(), 1.0);
    while !power.vanishes_beside(&sum, 0) {
        n += 1.0;
        power = -(power * x);
        sum = sum + &power / n;
    }
    sum
}

impl Big {
    /// A function of this number, worked out with `extra` bits beside the guard bits.
    fn guarded(&self, extra: u32, function: impl FnOnce(Real<Self>) -> Real<Self>) -> Self {
        if self.history == History::Undefined {
            return self.clone();
        }
        let bits = precision::bits() + GUARD_BITS + extra;
        let Real(mut result) = with_precision(bits, || function(Real(self.clone())));
        let own = if self.has_no_words() { History::Exact } else { History::Rounded };
        Self::cut(&mut result.words, result.place, result.is_negative, self.history.max(own))
    }

    pub(crate) fn exp(&self) -> Self {
        let (x, most) = (Real(self.clone()), -LEAST_EXPONENT as f64 * std::f64::consts::LN_2);
        if x.size() > most {
            return Self::zero(if x < 0.0 { History::Rounded } else { History::Undefined });
        }
        // Each squaring doubles the relative error.
        let squarings = (x.bits() + 2.0).max(0.0) as u32;
        self.guarded(squarings, |x| {
            let root = exp_m1(&x.shifted(-(squarings as i32))) + 1.0;
            (0..squarings).fold(root, |power, _| &power * &power)
        })
    }

    // For any guess y, ln x = y + ln(1 + d), where d = x e^-y - 1 is as small as the guess is good.
    pub(crate) fn ln(&self) -> Self {
        match Real(self.clone()) {
            x if x.partial_cmp(&0.0).is_none_or(|sign| sign.is_le()) => {
                Self::zero(History::Undefined)
            }
            x if x > 0.5 && x < 1.5 => (x - 1.0).0.ln_1p(),
            _ => self.guarded(0, |x| {
                let (leading, exponent) = x.0.leading();
                let guess =
                    Real::<Self>::of(libm::log(leading) + exponent as f64 * std::f64::consts::LN_2);
                small_ln_1p(&(x * Real((-&guess).0.exp()) - 1.0)) + guess
            }),
        }
    }

    // The same, with d = x + m + x m and m = e^-y - 1, so that a small x keeps its accuracy.
    pub(crate) fn ln_1p(&self) -> Self {
        let result = self.guarded(0, |x| {
            if x.abs() >= 0.5 {
                return Real((x + 1.0).0.ln());
            }
            let guess = Real::<Self>::of(libm::log1p(x.approximate()));
            let m = exp_m1(&-&guess);
            small_ln_1p(&(&x + &m + &x * &m)) + guess
        });
        if Real(self.clone()) <= -1.0 { Self::zero(History::Undefined) } else { result }
    }
}

#[cfg(test)]
mod tests {
    use dashu_float::Context;
    use dashu_float::round::mode::HalfEven;

    use super::*;
    use crate::num::precision::Multiprecision;

    /// dashu's own functions, at twice the precision, are the independent method.
    #[test]
    fn each_function_is_within_two_last_places() {
        let mut random = fastrand::Rng::with_seed(1);
        for bits in [64, 200, 700].repeat(40) {
            let exponent = [random.i32(-2..2), random.i32(-60..20), random.i32(-1200..0)];
            let x = with_precision(bits, || Real::<Big>::of(random.f64() - 0.5) / 0.7);
            let x = x.shifted(exponent[random.usize(..3)]);
            let (above, near_one) = with_precision(bits, || (x.abs().0, (x.abs() * 0.7 + 0.5).0));
            let share = if x > -1.0 { x.0.clone() } else { above.clone() };
            let exact = Context::<HalfEven>::new(2 * bits as usize);
            let ours =
                with_precision(bits, || [x.0.exp(), above.ln(), near_one.ln(), share.ln_1p()]);
            let truths = [
                exact.exp(&x.0.repr(), None),
                exact.ln(&above.repr(), None),
                exact.ln(&near_one.repr(), None),
                exact.ln_1p(&share.repr(), None),
            ];
            with_precision(2 * bits, || {
                for (ours, truth) in ours.into_iter().zip(truths) {
                    let truth = Real(Big::from_float(truth, History::Exact));
                    let error = Real(ours) - &truth;
                    assert!(error.bits() <= truth.bits() + 1.0 - f64::from(bits), "{x:?}");
                }
            });
        }
    }

    #[test]
    fn only_the_trivial_values_are_exact() {
        let of = |value: f64| Real::<Big>::of(value).0;
        for (result, value) in [(of(0.0).exp(), 1.0), (of(1.0).ln(), 0.0), (of(0.0).ln_1p(), 0.0)] {
            assert!(result.is_exact() && Real(result) == value);
        }
        assert!(!of(1e-200).exp().is_exact() && !of(1e-200).ln_1p().is_exact());
        for undefined in [of(0.0).ln(), of(-2.0).ln(), of(-1.0).ln_1p(), of(f64::NAN).exp()] {
            assert!(!Real(undefined).is_finite());
        }
    }
}
