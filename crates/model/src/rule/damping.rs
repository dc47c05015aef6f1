//! What a damping number means: the factor it puts on the velocity, and the drag it tends to.

use crate::vector::Scalar;

/// A decay rate k, kept in the form it was given so that it can be evaluated to any precision.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    /// k = times × value
    Direct { value: f64, times: f64 },
    /// k = -times × ln(share)
    Kept { share: f64, times: f64 },
    /// k = -times × ln(1 - share)
    Lost { share: f64, times: f64 },
}

impl Rate {
    pub(crate) const ZERO: Self = Self::Direct { value: 0.0, times: 1.0 };

    /// k, to about an ulp.
    pub fn approximate(self) -> f64 {
        match self {
            Self::Direct { value, times } => times * value,
            Self::Kept { share, times } => 0.0 - times * libm::log(share),
            Self::Lost { share, times } => -times * libm::log1p(-share),
        }
    }
}

/// The factor on the velocity, for a damping number c and a step h.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Factor {
    Implicit,
    Explicit,
    LostPerSixtieth,
    LostPerSecond,
    KeptPerSecond,
    LostPerStep,
    KeptPerStep,
    Exponential,
    /// The series of e^(-ch), cut after this power.
    Taylor(u32),
}

impl Factor {
    pub(crate) fn formula(self) -> &'static str {
        match self {
            Self::Implicit => "1/(1+ch)",
            Self::Explicit => "max(0, 1-ch)",
            Self::LostPerSixtieth => "1-60ch",
            Self::LostPerSecond => "(1-c)^h",
            Self::KeptPerSecond => "c^h",
            Self::LostPerStep => "1-c",
            Self::KeptPerStep => "c",
            Self::Exponential | Self::Taylor(_) => "e^(-ch)",
        }
    }

    /// The factor, with the engine's own roundings.
    pub fn evaluate<F: Scalar>(self, c: F, h: F) -> F {
        let (zero, one) = (F::nearest(0.0), F::nearest(1.0));
        let power = |base: F| F::nearest(libm::pow(base.into(), h.into()));
        match self {
            Self::Implicit => one / (one + c * h),
            Self::Explicit if c * h > one => zero,
            Self::Explicit => one - c * h,
            Self::LostPerSixtieth => one - F::nearest(60.0) * c * h,
            Self::LostPerSecond => power(one - c),
            Self::KeptPerSecond => power(c),
            Self::LostPerStep => one - c,
            Self::KeptPerStep => c,
            Self::Exponential => F::nearest(libm::exp(-(c * h).into())),
            Self::Taylor(order) => F::nearest(1.0 - taylor_loss(order, (c * h).into())),
        }
    }

    /// -ln(factor), accurate for faint damping too. It is infinite if the factor is zero, and NaN
    /// if the factor is negative.
    pub(crate) fn decay(self, c: f64, h: f64) -> f64 {
        let losing = |share: f64| -libm::log1p(-share);
        0.0 + match self {
            Self::Implicit => libm::log1p(c * h),
            Self::Explicit => losing((c * h).min(1.0)),
            Self::LostPerSixtieth => losing(60.0 * c * h),
            Self::LostPerSecond => h * losing(c),
            Self::KeptPerSecond => -h * libm::log(c),
            Self::LostPerStep => losing(c),
            Self::KeptPerStep => -libm::log(c),
            Self::Exponential => c * h,
            Self::Taylor(order) => losing(taylor_loss(order, c * h)),
        }
    }

    /// The least damping number whose [`Factor::decay`] is `decay`, if any.
    pub fn number_for(self, decay: f64, h: f64) -> Option<f64> {
        let loss = |decay: f64| -libm::expm1(-decay);
        let number = match self {
            Self::Implicit => libm::expm1(decay) / h,
            Self::Explicit | Self::Taylor(1) => loss(decay) / h,
            Self::LostPerSixtieth => loss(decay) / (60.0 * h),
            Self::LostPerSecond => loss(decay / h),
            Self::KeptPerSecond => libm::exp(-decay / h),
            Self::LostPerStep => loss(decay),
            Self::KeptPerStep => libm::exp(-decay),
            Self::Exponential => decay / h,
            Self::Taylor(order) => taylor_argument(order, loss(decay))? / h,
        };
        // A share so near 0 or 1 that f64 cannot hold it would be a different drag.
        let achieved = self.decay(number, h);
        let faithful = achieved == decay || (achieved - decay).abs() <= 1e-6 * decay + 1e-15;
        (number.is_finite() && faithful).then_some(number)
    }

    pub fn is_per_step(self) -> bool {
        matches!(self, Self::LostPerStep | Self::KeptPerStep)
    }

    pub(super) fn is_share(self) -> bool {
        self.is_per_step() || matches!(self, Self::LostPerSecond | Self::KeptPerSecond)
    }

    /// The rate that `c` tends to as the step shrinks. A per-step number has no such limit, and
    /// stands for the rate it gives at `tuned_hz`.
    pub(crate) fn limit(self, c: f64, tuned_hz: f64) -> Rate {
        match self {
            Self::LostPerSixtieth => Rate::Direct { value: c, times: 60.0 },
            Self::LostPerSecond => Rate::Lost { share: c, times: 1.0 },
            Self::KeptPerSecond => Rate::Kept { share: c, times: 1.0 },
            Self::LostPerStep => Rate::Lost { share: c, times: tuned_hz },
            Self::KeptPerStep => Rate::Kept { share: c, times: tuned_hz },
            _ => Rate::Direct { value: c, times: 1.0 },
        }
    }

    /// The inverse of [`Factor::limit`]. A rate given in this very form gives its number back.
    pub fn number_with_limit(self, rate: Rate, tuned_hz: f64) -> f64 {
        let (Rate::Direct { value: given, .. }
        | Rate::Kept { share: given, .. }
        | Rate::Lost { share: given, .. }) = rate;
        match self.limit(given, tuned_hz) {
            same if same == rate => given,
            Rate::Direct { times, .. } => rate.approximate() / times,
            Rate::Kept { times, .. } => libm::exp(-rate.approximate() / times),
            Rate::Lost { times, .. } => -libm::expm1(-rate.approximate() / times),
        }
    }
}

/// 1 minus the series of e^(-z), cut after `order`.
fn taylor_loss(order: u32, z: f64) -> f64 {
    (1..=order).rev().fold(0.0, |tail, n| z / f64::from(n) * (1.0 - tail))
}

/// The least z with that loss. For an even order the loss is concave, so Newton's method climbs
/// to it from zero, or passes the peak if it is out of reach.
fn taylor_argument(order: u32, loss: f64) -> Option<f64> {
    let mut z = 0.0;
    for _ in 0..100 {
        let slope = 1.0 - taylor_loss(order - 1, z);
        if slope <= 0.0 {
            return None;
        }
        z += (loss - taylor_loss(order, z)) / slope;
    }
    Some(z)
}
