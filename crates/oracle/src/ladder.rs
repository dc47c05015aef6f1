//! The one loop that raises the precision.

use truearc_math::num::precision::with_precision;
use truearc_message::error::{Error, Result};

use crate::judge::Halt;
use crate::margins::{KEPT_BITS, MOST_BITS};
use crate::problem::Problem;

/// The precision of a double-double.
const FIRST_BITS: u32 = 106;
/// Errors go on growing after a tie is met, so the next precision leaves them this much room.
const SPARE_BITS: u32 = 48;

/// The precision to try after `bits` came to this halt.
pub(super) fn next_bits(problem: &Problem, bits: u32, halt: Halt) -> Result<u32> {
    let cause = match halt {
        Halt::Tie { .. } => "a rounding or an event is still in doubt at",
        _ => "rounding errors have grown past",
    };
    let (time, wanted) = match halt {
        Halt::Refused(error) => return Err(error),
        Halt::Faint => (0.0, 2 * bits),
        // Most ties are true ones, so go straight to what they need unless that is far off.
        Halt::Tie { time, lost } => match problem.tie_bits + lost + SPARE_BITS {
            needed if needed > bits => (time, needed.min(5 * bits).max(bits + bits / 4)),
            _ => (time, 2 * bits),
        },
        // Chaos loses bits at a steady rate, but the motion may also come to rest.
        Halt::Inaccurate { time } => {
            let lost =
                f64::from(bits - KEPT_BITS as u32) * (1.25 * problem.end / time).clamp(2.0, 12.0);
            (time, (lost as u32 + 2 * KEPT_BITS as u32).max(2 * bits))
        }
    };
    let most = MOST_BITS.max(problem.tie_bits + 512);
    if bits >= most {
        return Err(Error::accuracy(format!(
            "the accuracy cannot be kept past t = {time:?}: {cause} the limit of \
             {most} bits of precision; shorten `duration` to before that time"
        )));
    }
    Ok(wanted.min(most).next_multiple_of(32))
}

/// Tries a `plain` double-double, then the `unbounded` arithmetic: with a wide exponent if only range
/// was lacking, and then at higher precisions. Returns the precision that succeeded.
pub(super) fn climb_from_plain<T>(
    problem: &Problem,
    plain: impl FnOnce() -> std::result::Result<T, Halt>,
    unbounded: impl FnMut() -> std::result::Result<T, Halt>,
) -> Result<(T, u32)> {
    match if problem.is_moderate { plain() } else { Err(Halt::Faint) } {
        Ok(solved) => Ok((solved, FIRST_BITS)),
        Err(Halt::Faint) => climb(problem, FIRST_BITS, unbounded),
        Err(halt) => climb(problem, next_bits(problem, FIRST_BITS, halt)?, unbounded),
    }
}

/// Runs `attempt` at `bits`, and then at higher precisions until it succeeds. Returns the last.
pub(super) fn climb<T>(
    problem: &Problem,
    mut bits: u32,
    mut attempt: impl FnMut() -> std::result::Result<T, Halt>,
) -> Result<(T, u32)> {
    loop {
        match with_precision(bits, &mut attempt) {
            Ok(solved) => return Ok((solved, bits)),
            Err(halt) => bits = next_bits(problem, bits, halt)?,
        }
    }
}
