//! Any number of digits, and certification, through MPFR. Needs the feature `mpfr`.
//!
//! The feature adds these operations and never changes another result. It builds GMP and MPFR,
//! which are under the LGPL and need `m4` and a C compiler.

mod certify;

use std::fmt;

use crate::error::{Error, Result};
use crate::num::mp::{Decimal, Mp, with_precision};
use crate::num::real::Real;
use crate::oracle::precise::{Ladder, Rounding, decide, rows_at_precision, rungs};
use crate::scenario::Scenario;
use crate::state::State;
pub use certify::{Certificate, Finding, certify};

const MOST_DIGITS: usize = 1000;
const MOST_ARGUMENT_LENGTH: usize = 2000;
/// Ei of anything larger leaves MPFR's range of exponents.
const LARGEST_ARGUMENT: f64 = 1e8;

struct ToDigits(usize);

impl ToDigits {
    fn new(digits: usize) -> Result<Self> {
        match (1..=MOST_DIGITS).contains(&digits) {
            true => Ok(Self(digits)),
            false => Err(Error::invalid(format!(
                "the number of digits must be from 1 to {MOST_DIGITS}, not {digits}"
            ))),
        }
    }

    fn bits(&self) -> u32 {
        (self.0 as f64 * std::f64::consts::LOG2_10).max(64.0) as u32
    }
}

impl Rounding for ToDigits {
    type Rounded = Decimal;

    fn round(&self, value: &Mp) -> Decimal {
        value.decimal(self.0)
    }

    fn is_even(rounded: &Decimal) -> bool {
        rounded.is_even()
    }
}

/// Ei of a decimal number, read exactly, to `digits` significant digits, correctly rounded.
///
/// ```
/// assert_eq!(truearc::mpfr::ei("1", 25)?, "1.895117816355936755466521");
/// # Ok::<(), truearc::Error>(())
/// ```
///
/// # Errors
///
/// If the text is not a number of at most 2,000 characters and 1e8 in size, or `digits` is not
/// from 1 to 1,000.
pub fn ei(argument: &str, digits: usize) -> std::result::Result<String, Error> {
    let (rounding, text) = (ToDigits::new(digits)?, argument.trim());
    if text.len() > MOST_ARGUMENT_LENGTH {
        return Err(Error::invalid(format!(
            "an argument is past the limit of {MOST_ARGUMENT_LENGTH} characters"
        )));
    }
    let not_a_number = || Error::invalid(format!("`{text}` is not a number"));
    let nearest: f64 = text.parse().map_err(|_| not_a_number())?;
    if !text.contains(|character: char| character.is_ascii_digit()) {
        return Ok(if nearest.is_nan() {
            "nan"
        } else if nearest > 0.0 {
            "inf"
        } else {
            "-0.0"
        }
        .to_owned());
    }
    let parse = || Mp::parse(text).map(Real).ok_or_else(not_a_number);
    let rough = with_precision(64, parse)?;
    if rough.is_zero() && rough.0.is_exact() {
        return Ok("-inf".to_owned());
    }
    if rough.is_zero() || nearest.abs() > LARGEST_ARGUMENT {
        return Err(Error::invalid(format!(
            "`{text}` is out of range: with digits, the size must be from 1e-300000000 to 1e8"
        )));
    }
    // A long argument may lie that close to the zero of Ei.
    let rungs = rungs(rounding.bits() + 4 * text.len() as u32);
    let decided = decide(&rungs, &rounding, 0.0, |_| Ok(Some(vec![Real(parse()?.0.ei())])))?;
    Ok(decided[0].0.to_string())
}

/// A scenario's motion to any number of significant digits, correctly rounded. Inputs and times are
/// still the `f64` nearest to what was typed.
///
/// ```
/// let fall = truearc::Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
/// let mut digits = truearc::mpfr::Digits::new(&fall, 20)?;
/// assert_eq!(digits.state_at(1.0)?, ["-4.9050000000000002487", "-9.8100000000000004974"]);
/// # Ok::<(), truearc::Error>(())
/// ```
pub struct Digits {
    ladder: Ladder,
    rounding: ToDigits,
}

impl Digits {
    /// For times up to the scenario's duration.
    ///
    /// # Errors
    ///
    /// Unless `digits` is from 1 to 1,000.
    pub fn new(scenario: &Scenario, digits: usize) -> std::result::Result<Self, Error> {
        let rounding = ToDigits::new(digits)?;
        Ok(Self {
            ladder: Ladder::new(scenario, scenario.duration(), rounding.bits(), false)?,
            rounding,
        })
    }

    /// The position's components, then the velocity's, as decimal text.
    ///
    /// # Errors
    ///
    /// If `time` is outside the duration, the motion cannot be solved, or a rounding is undecided
    /// at the highest precision.
    pub fn state_at(&mut self, time: f64) -> std::result::Result<Vec<String>, Error> {
        Ok(self
            .ladder
            .state_at(time, &self.rounding)?
            .iter()
            .map(|(decimal, _)| decimal.to_string())
            .collect())
    }
}

impl fmt::Debug for Digits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Digits").field("digits", &self.rounding.0).finish_non_exhaustive()
    }
}

/// One pass at `bits` of precision, with no test of the rounding: the baseline of this crate's own
/// benchmark. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub fn states_at(
    scenario: &Scenario,
    times: &[f64],
    bits: u32,
) -> std::result::Result<Vec<State>, Error> {
    if !(106..=4096).contains(&bits) {
        return Err(Error::invalid(format!(
            "the precision must be from 106 to 4096 bits, not {bits}"
        )));
    }
    let rows = rows_at_precision(scenario, times, bits)?;
    Ok(times.iter().zip(rows).map(|(&time, values)| State::from_values(time, &values)).collect())
}
