//! A second opinion, through MPFR. Needs the feature `mpfr`.
//!
//! The feature adds these operations and never changes another result. It builds GMP and MPFR,
//! which are under the LGPL and need `m4` and a C compiler.

mod certify;

use truearc_math::num::mp::Mp;
use truearc_math::num::real::Real;
use truearc_message::error::Error;
use truearc_model::state::State;

use crate::digits::{DigitsIn, ei_in};
use crate::precise::rows_at_precision;
use crate::scenario::Scenario;

pub use certify::{Certificate, Finding, certify};

/// [`ei_digits`](crate::ei_digits), by MPFR's own Ei.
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
pub fn ei(argument: &str, digits: usize) -> Result<String, Error> {
    ei_in(argument, digits, Mp::parse, |x| Real(x.0.ei()))
}

/// [`Digits`](crate::Digits), computed with MPFR.
///
/// ```
/// let fall = truearc::Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
/// let mut digits = truearc::mpfr::Digits::new(&fall, 20)?;
/// assert_eq!(digits.state_at(1.0)?, ["-4.9050000000000002487", "-9.8100000000000004974"]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Debug)]
pub struct Digits(DigitsIn<Mp>);

impl Digits {
    /// For times up to the scenario's duration.
    ///
    /// # Errors
    ///
    /// Unless `digits` is from 1 to 1,000.
    pub fn new(scenario: &Scenario, digits: usize) -> Result<Self, Error> {
        DigitsIn::new(scenario, digits).map(Self)
    }

    /// The values of [`Scenario::columns`] that follow the time, as decimal text.
    ///
    /// # Errors
    ///
    /// If `time` is outside the duration, the motion cannot be solved, or a rounding is undecided
    /// at the highest precision.
    pub fn state_at(&mut self, time: f64) -> Result<Vec<String>, Error> {
        self.0.state_at(time)
    }
}

/// One pass at `bits` of precision, with no test of the rounding: the baseline of this crate's own
/// benchmark. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub fn states_at(scenario: &Scenario, times: &[f64], bits: u32) -> Result<Vec<State>, Error> {
    if !(106..=4096).contains(&bits) {
        return Err(Error::invalid(format!(
            "the precision must be from 106 to 4096 bits, not {bits}"
        )));
    }
    let rows = rows_at_precision::<Mp>(scenario, times, bits)?;
    Ok(times
        .iter()
        .zip(rows)
        .map(|(&time, values)| scenario.start().with_values(time, &values))
        .collect())
}
