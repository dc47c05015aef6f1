//! Each function, in terms of the kernels of each path.

use super::estimate::Estimate;
use super::fast::{self, EXPONENTIAL_FROM, FIRST_PIECE, PIECES_TO, SHORT_TAYLOR_TO, TAYLOR_TO};
use super::fixed::Fixed;
use super::tables::{EIN_SERIES, PHI_SERIES};
use super::{double_double, last_resort};
use crate::num::dd::{Dd, power_of_two};

/// Ei is a normal number from here...
const EI_NORMAL_FROM: f64 = -701.0;
/// ...and Ei, Ein(-x), φ₁ and φ₂ are finite up to here.
const FINITE_TO: f64 = 716.0;
/// They have all overflowed by here.
const INFINITE_FROM: f64 = 724.0;
/// Ei rounds to -0 from about -738.53.
const EI_ZERO_BELOW: f64 = -739.0;
/// Below this, eˣ and Ei(x) are under 2⁻¹⁴⁴. Beside a term near 1, any such value serves as well.
const FADED: f64 = -100.0;
/// From this size, 1/x ± 1/x² + … rounds as 1/x does, since no reciprocal is within 2⁻¹⁰⁷ of a tie.
const RECIPROCAL_FROM: f64 = power_of_two(120);
/// Below this size, Ein(x) = x - x²/4 + … rounds to x.
const EIN_LINEAR_TO: f64 = power_of_two(-60);

/// How one function is computed on each path.
pub(in crate::special) trait Method {
    /// Does the `work` with the fast formula whose domain holds `guide`, if there is one. On its
    /// domain, a formula's result is a normal number.
    fn fast<W: Work>(guide: f64, work: W) -> Option<W::Output>;
    /// The value at a pole, past overflow or underflow, or where one term decides it. The paths
    /// below need not take such an argument.
    fn extreme(x: f64) -> Option<f64>;
    fn double_double(x: f64) -> Estimate;
    fn last_resort(x: f64) -> Fixed;
}

/// A use for a fast formula. The formula has no branch, and outside its domain is merely wrong.
pub(in crate::special) trait Work {
    type Output;
    fn with(self, domain: impl Fn(f64) -> bool, formula: impl Fn(f64) -> Estimate) -> Self::Output;
}

/// The body of [`Method::fast`], from rows of `domain => formula`.
macro_rules! formulas {
    ($guide:ident, $work:ident, |$x:ident| { $($domain:expr => $formula:expr,)+ }) => {{
        let $x = $guide;
        $(if $domain {
            return Some($work.with(#[inline(always)] |$x| $domain, #[inline(always)] |$x| $formula));
        })+
        None
    }};
}

/// `low <= x < high`, with no branch.
#[inline(always)]
fn within(x: f64, low: f64, high: f64) -> bool {
    (low <= x) & (x < high)
}

/// Whether `x` is between `low` and `high`, but not among the small numbers.
#[inline(always)]
fn beyond(small: f64, x: f64, low: f64, high: f64) -> bool {
    (x.abs() >= small) & within(x, low, high)
}

pub(in crate::special) struct Ei;

impl Method for Ei {
    #[inline(always)]
    fn fast<W: Work>(guide: f64, work: W) -> Option<W::Output> {
        formulas!(guide, work, |x| {
            beyond(EXPONENTIAL_FROM, x, EI_NORMAL_FROM, FINITE_TO) => fast::ei_far(x),
            within(-x, FIRST_PIECE, EXPONENTIAL_FROM) => fast::piece(x),
            within(x, FIRST_PIECE, EXPONENTIAL_FROM) => fast::ei_round_its_zero(x),
            within(x.abs(), f64::MIN_POSITIVE, FIRST_PIECE) => fast::ei_near_its_pole(x),
        })
    }

    fn extreme(x: f64) -> Option<f64> {
        match x {
            0.0 => Some(f64::NEG_INFINITY),
            INFINITE_FROM.. => Some(f64::INFINITY),
            ..EI_ZERO_BELOW => Some(-0.0),
            _ => None,
        }
    }

    fn double_double(x: f64) -> Estimate {
        if double_double::POWER_SERIES.contains(&x) {
            double_double::gamma_plus_ln(x).plus(double_double::power_series(x))
        } else {
            double_double::exp(x).times(double_double::scaled_ei(x))
        }
    }

    fn last_resort(x: f64) -> Fixed {
        last_resort::ei(&x.into())
    }
}

/// e⁻ˣ Ei(x).
pub(in crate::special) struct EiScaled;

impl Method for EiScaled {
    #[inline(always)]
    fn fast<W: Work>(guide: f64, work: W) -> Option<W::Output> {
        formulas!(guide, work, |x| {
            within(x.abs(), EXPONENTIAL_FROM, PIECES_TO) => fast::piece(x),
            within(x.abs(), PIECES_TO, RECIPROCAL_FROM) => fast::asymptotic_series(x),
            within(-x, FIRST_PIECE, EXPONENTIAL_FROM) => fast::exp(-x).times(fast::piece(x)),
            within(x, FIRST_PIECE, EXPONENTIAL_FROM) =>
                fast::exp(-x).times(fast::ei_round_its_zero(x)),
            within(x.abs(), f64::MIN_POSITIVE, FIRST_PIECE) =>
                fast::exp(-x).times(fast::ei_near_its_pole(x)),
        })
    }

    fn extreme(x: f64) -> Option<f64> {
        match x.abs() {
            0.0 => Some(f64::NEG_INFINITY),
            RECIPROCAL_FROM.. => Some(1.0 / x),
            _ => None,
        }
    }

    fn double_double(x: f64) -> Estimate {
        if double_double::POWER_SERIES.contains(&x) {
            double_double::exp(-x).times(Ei::double_double(x))
        } else {
            double_double::scaled_ei(x)
        }
    }

    fn last_resort(x: f64) -> Fixed {
        last_resort::scaled_ei(&x.into())
    }
}

/// Ein(x) = γ + ln|x| - Ei(-x), which near 0 cancels down to its power series.
pub(in crate::special) struct Ein;

impl Method for Ein {
    #[inline(always)]
    fn fast<W: Work>(guide: f64, work: W) -> Option<W::Output> {
        formulas!(guide, work, |x| {
            within(x.abs(), EIN_LINEAR_TO, SHORT_TAYLOR_TO) =>
                fast::short_taylor(&EIN_SERIES, x).times(Estimate::exact(x.into())),
            within(x.abs(), SHORT_TAYLOR_TO, TAYLOR_TO) =>
                fast::taylor(&EIN_SERIES, x).times(Estimate::exact(x.into())),
            beyond(TAYLOR_TO, x, -FINITE_TO, -FADED) => fast::gamma_plus_ln(x).plus(-fast::ei_far(-x)),
            within(x, -FADED, f64::INFINITY) => fast::gamma_plus_ln(x),
        })
    }

    fn extreme(x: f64) -> Option<f64> {
        if x.abs() < EIN_LINEAR_TO || x == f64::INFINITY {
            return Some(x);
        }
        (-x >= INFINITE_FROM).then_some(f64::NEG_INFINITY)
    }

    fn double_double(x: f64) -> Estimate {
        if double_double::POWER_SERIES.contains(&-x) {
            -double_double::power_series(-x)
        } else {
            double_double::gamma_plus_ln(x).plus(-Ei::double_double(FADED.max(-x)))
        }
    }

    fn last_resort(x: f64) -> Fixed {
        last_resort::ein(&x.into())
    }
}

/// φₖ(x) = Σ xⁿ/(n + k)!, for k = 1 or 2.
pub(in crate::special) struct Phi<const K: usize>;

impl<const K: usize> Phi<K> {
    #[inline(always)]
    fn from_exp(exp: Estimate, x: f64) -> Estimate {
        if K == 1 {
            exp.plus(Estimate::exact(Dd::from(-1.0))).over(x)
        } else {
            exp.plus(Estimate::exact(Dd::sum(-1.0, -x))).over(x).over(x)
        }
    }
}

impl<const K: usize> Method for Phi<K> {
    #[inline(always)]
    fn fast<W: Work>(guide: f64, work: W) -> Option<W::Output> {
        formulas!(guide, work, |x| {
            x.abs() < SHORT_TAYLOR_TO => fast::short_taylor(&PHI_SERIES[K - 1], x),
            x.abs() < TAYLOR_TO => fast::taylor(&PHI_SERIES[K - 1], x),
            beyond(TAYLOR_TO, x, -RECIPROCAL_FROM, FINITE_TO) =>
                Self::from_exp(fast::exp(FADED.max(x)), x),
        })
    }

    fn extreme(x: f64) -> Option<f64> {
        if -x >= RECIPROCAL_FROM {
            return Some(-1.0 / x);
        }
        (x >= INFINITE_FROM).then_some(f64::INFINITY)
    }

    fn double_double(x: f64) -> Estimate {
        if x.abs() < TAYLOR_TO {
            double_double::phi_series(K, x)
        } else {
            Self::from_exp(double_double::exp(FADED.max(x)), x)
        }
    }

    fn last_resort(x: f64) -> Fixed {
        last_resort::phi(K, &x.into())
    }
}
