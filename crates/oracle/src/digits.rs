//! Any number of decimal digits.

use std::fmt;

use truearc_math::ei_digits::big_ei;
use truearc_math::kernels::Kernels;
use truearc_math::num::big::Big;
use truearc_math::num::precision::{Decimal, Multiprecision, with_precision};
use truearc_math::num::real::Real;
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::{Error, Result};

use crate::decay::Remnant;
use crate::margins::TIE_BITS;
use crate::precise::{Ladder, Rounding, decide, rungs, undecided};
use crate::scenario::Scenario;

const MOST_DIGITS: usize = 1000;
const MOST_ARGUMENT_LENGTH: usize = 2000;
/// Ei of anything larger has an exponent of more than nine digits.
const LARGEST_ARGUMENT: f64 = 1e8;

pub(crate) struct ToDigits(usize);

impl ToDigits {
    pub(crate) fn new(digits: usize) -> Result<Self> {
        match (1..=MOST_DIGITS).contains(&digits) {
            true => Ok(Self(digits)),
            false => Err(Error::invalid(format!(
                "the number of digits must be from 1 to {MOST_DIGITS}, not {digits}"
            ))),
        }
    }

    pub(crate) fn bits(&self) -> u32 {
        (self.0 as f64 * std::f64::consts::LOG2_10).max(64.0) as u32
    }
}

impl Rounding for ToDigits {
    type Rounded = Decimal;

    fn round(&self, value: &impl Multiprecision) -> Decimal {
        value.decimal(self.0)
    }

    fn is_even(rounded: &Decimal) -> bool {
        rounded.is_even()
    }
}

/// Ei of a decimal number, read exactly, to `digits` significant digits, correctly rounded.
///
/// ```
/// assert_eq!(truearc::ei_digits("1", 25)?, "1.895117816355936755466521");
/// # Ok::<(), truearc::Error>(())
/// ```
///
/// # Errors
///
/// If the text is not a number of at most 2,000 characters and 1e8 in size, or `digits` is not
/// from 1 to 1,000.
pub fn ei_digits(argument: &str, digits: usize) -> std::result::Result<String, Error> {
    ei_in(argument, digits, Big::parse, big_ei)
}

/// [`ei_digits`], by an arithmetic's own reader and Ei.
pub(crate) fn ei_in<A: Multiprecision>(
    argument: &str,
    digits: usize,
    parse: fn(&str) -> Option<A>,
    ei: fn(&Real<A>) -> Real<A>,
) -> Result<String> {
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
    let parse = || parse(text).map(Real).ok_or_else(not_a_number);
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
    let rungs = rungs(rounding.bits() + 4 * text.len() as u32, TIE_BITS);
    let decided = decide(&rungs, &rounding, 0.0, |_| {
        // Ei has no exact ties, so nothing is taken for one.
        Ok(Some(vec![(ei(&parse()?), Remnant::Unknown)]))
    })?;
    Ok(decided.ok_or_else(|| undecided(&rungs))?[0].0.to_string())
}

/// A motion in one arithmetic, read as decimal text.
pub(crate) struct DigitsIn<A> {
    /// One for the whole, or one for each body if they have nothing to do with each other.
    ladders: Vec<Ladder<A>>,
    rounding: ToDigits,
}

impl<A: Kernels + Multiprecision> DigitsIn<A> {
    pub(crate) fn new(scenario: &Scenario, digits: usize) -> Result<Self> {
        let rounding = ToDigits::new(digits)?;
        let parts = if scenario.system_key.is_some() {
            std::slice::from_ref(scenario)
        } else {
            scenario.bodies()
        };
        let ladder = |part| Ladder::new(part, scenario.duration(), rounding.bits(), false);
        Ok(Self { ladders: parts.iter().map(ladder).collect::<Result<_>>()?, rounding })
    }

    pub(crate) fn state_at(&mut self, time: f64) -> Result<Vec<String>> {
        let mut row = Vec::new();
        for ladder in &mut self.ladders {
            row.extend(ladder.state_at(time, &self.rounding)?.iter().map(|(it, _)| it.to_string()));
        }
        Ok(row)
    }
}

impl<A> fmt::Debug for DigitsIn<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounding.0.fmt(formatter)
    }
}

/// A scenario's motion to any number of significant digits, correctly rounded. Inputs and times are
/// still the `f64` nearest to what was typed.
///
/// ```
/// let fall = truearc::Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
/// let mut digits = truearc::Digits::new(&fall, 20)?;
/// assert_eq!(digits.state_at(1.0)?, ["-4.9050000000000002487", "-9.8100000000000004974"]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Debug)]
pub struct Digits(DigitsIn<Unbounded>);

impl Digits {
    /// For times up to the scenario's duration.
    ///
    /// # Errors
    ///
    /// Unless `digits` is from 1 to 1,000.
    pub fn new(scenario: &Scenario, digits: usize) -> std::result::Result<Self, Error> {
        DigitsIn::new(scenario, digits).map(Self)
    }

    /// The values of [`Scenario::columns`] that follow the time, as decimal text.
    ///
    /// # Errors
    ///
    /// If `time` is outside the duration, the motion cannot be solved, or a rounding is undecided
    /// at the highest precision.
    pub fn state_at(&mut self, time: f64) -> std::result::Result<Vec<String>, Error> {
        self.0.state_at(time)
    }
}
