//! The public special functions.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};
use truearc_message::error::Error;
use truearc_message::names::find_by_name;

use super::rounded::{Ei, EiScaled, Ein, Phi, evaluate, evaluate_slice};

/// The exponential integral Ei(x): the principal value of ∫ eᵗ/t dt from -∞ to `x`.
///
/// The result is the `f64` nearest to the exact value, even next to the zero at 0.3725….
///
/// | `x`                  | `ei(x)` |
/// |----------------------|---------|
/// | ±0                   | -∞      |
/// | above 716.36, or +∞  | +∞      |
/// | below -738.53, or -∞ | -0      |
/// | NaN                  | NaN     |
///
/// ```
/// use truearc::ei;
///
/// assert_eq!(ei(1.0), 1.8951178163559368);
/// assert_eq!(ei(0.3725074107813666), -5.1196989365556847e-17); // next to the zero
/// assert_eq!(ei(0.0), f64::NEG_INFINITY);
/// ```
#[must_use]
pub fn ei(x: f64) -> f64 {
    evaluate::<Ei>(x)
}

/// The exponential integral E₁(x) = ∫ e⁻ᵗ/t dt from `x` to ∞, which is -Ei(-x).
///
/// For x < 0 this is the principal value: the real part of the complex E₁(x), and not NaN.
///
/// | `x`                  | `e1(x)` |
/// |----------------------|---------|
/// | ±0                   | +∞      |
/// | above 738.53, or +∞  | +0      |
/// | below -716.36, or -∞ | -∞      |
///
/// ```
/// assert_eq!(truearc::special::e1(1.0), 0.21938393439552029);
/// ```
#[must_use]
pub fn e1(x: f64) -> f64 {
    -ei(-x)
}

/// e⁻ˣ Ei(x), which is near 1/x where Ei overflows or underflows.
///
/// | `x` | `ei_scaled(x)` |
/// |-----|----------------|
/// | ±0  | -∞             |
/// | +∞  | +0             |
/// | -∞  | -0             |
///
/// ```
/// assert_eq!(truearc::special::ei_scaled(1000.0), 0.0010010020060241206);
/// ```
#[must_use]
pub fn ei_scaled(x: f64) -> f64 {
    evaluate::<EiScaled>(x)
}

/// eˣ E₁(x), which is near 1/x where E₁ underflows or overflows.
///
/// For x < 0 this is the principal value, as in [`e1`].
///
/// | `x` | `e1_scaled(x)` |
/// |-----|----------------|
/// | ±0  | +∞             |
/// | +∞  | +0             |
/// | -∞  | -0             |
///
/// ```
/// assert_eq!(truearc::special::e1_scaled(1.0), 0.5963473623231941);
/// ```
#[must_use]
pub fn e1_scaled(x: f64) -> f64 {
    -ei_scaled(-x)
}

/// Ein(x) = ∫ (1 - e⁻ᵗ)/t dt from 0 to `x`: E₁(x) + γ + ln|x|, which is smooth through 0.
///
/// | `x`                  | `ein(x)` |
/// |----------------------|----------|
/// | ±0                   | ±0       |
/// | +∞                   | +∞       |
/// | below -716.36, or -∞ | -∞       |
///
/// ```
/// assert_eq!(truearc::special::ein(1.0), 0.7965995992970532);
/// ```
#[must_use]
pub fn ein(x: f64) -> f64 {
    evaluate::<Ein>(x)
}

/// φ₁(x) = (eˣ - 1)/x, with no loss of digits near 0.
///
/// | `x`                 | `phi1(x)` |
/// |---------------------|-----------|
/// | ±0                  | 1         |
/// | above 716.36, or +∞ | +∞        |
/// | -∞                  | +0        |
///
/// ```
/// assert_eq!(truearc::special::phi1(1e-10), 1.00000000005);
/// ```
#[must_use]
pub fn phi1(x: f64) -> f64 {
    evaluate::<Phi<1>>(x)
}

/// φ₂(x) = (eˣ - 1 - x)/x², with no loss of digits near 0.
///
/// | `x`                 | `phi2(x)` |
/// |---------------------|-----------|
/// | ±0                  | 1/2       |
/// | above 722.95, or +∞ | +∞        |
/// | -∞                  | +0        |
///
/// ```
/// assert_eq!(truearc::special::phi2(6e-10), 0.5000000001);
/// ```
#[must_use]
pub fn phi2(x: f64) -> f64 {
    evaluate::<Phi<2>>(x)
}

/// One of this module's functions, to choose by name or to apply to a slice.
///
/// ```
/// use truearc::special::{Function, e1_scaled};
///
/// let function: Function = "e1-scaled".parse()?;
/// assert_eq!(function.eval(2.0), e1_scaled(2.0));
/// assert_eq!(function.to_string(), "e1-scaled");
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Function {
    /// [`ei()`], named `ei`.
    Ei,
    /// [`e1`], named `e1`.
    E1,
    /// [`ei_scaled`], named `ei-scaled`.
    EiScaled,
    /// [`e1_scaled`], named `e1-scaled`.
    E1Scaled,
    /// [`ein`], named `ein`.
    Ein,
    /// [`phi1`], named `phi1`.
    Phi1,
    /// [`phi2`], named `phi2`.
    Phi2,
}

impl Function {
    /// The function's value at `x`.
    #[must_use]
    pub fn eval(self, x: f64) -> f64 {
        match self {
            Self::Ei => ei(x),
            Self::E1 => e1(x),
            Self::EiScaled => ei_scaled(x),
            Self::E1Scaled => e1_scaled(x),
            Self::Ein => ein(x),
            Self::Phi1 => phi1(x),
            Self::Phi2 => phi2(x),
        }
    }

    /// Replaces each number by the function's value there.
    ///
    /// The bits are those of [`eval`](Self::eval). It is faster where most neighbours are of like
    /// size, since several are then computed at once.
    pub fn eval_slice(self, values: &mut [f64]) {
        match self {
            Self::Ei => evaluate_slice::<Ei>(values),
            Self::E1 => mirrored(evaluate_slice::<Ei>, values),
            Self::EiScaled => evaluate_slice::<EiScaled>(values),
            Self::E1Scaled => mirrored(evaluate_slice::<EiScaled>, values),
            Self::Ein => evaluate_slice::<Ein>(values),
            Self::Phi1 => evaluate_slice::<Phi<1>>(values),
            Self::Phi2 => evaluate_slice::<Phi<2>>(values),
        }
    }
}

/// -f(-x), in parts that stay in the processor's cache.
fn mirrored(function: fn(&mut [f64]), values: &mut [f64]) {
    let negate = |part: &mut [f64]| part.iter_mut().for_each(|value| *value = -*value);
    for part in values.chunks_mut(1024) {
        negate(part);
        function(part);
        negate(part);
    }
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_by_name("function", name, Self::VARIANTS.iter().copied(), Self::into)
    }
}
