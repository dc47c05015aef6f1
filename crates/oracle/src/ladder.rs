//! The one loop that raises the precision.

use truearc_math::num::precision::with_precision;
use truearc_message::error::{Error, ErrorKind, Result};

use crate::judge::Halt;
use crate::margins::{KEPT_BITS, MOST_BITS};
use crate::problem::Problem;

/// The precision of a double-double.
const FIRST_BITS: u32 = 106;
/// Errors go on growing after a tie is met, so the next precision leaves them this much room.
const SPARE_BITS: u32 = 48;

/// Once a double-double has lost so many bits, a doubt is more likely chance than a tie. The cheapest
/// of the higher precisions, whose digits fill two words, settles nearly all of those.
const CHANCE_BITS: u32 = 34;
const CHEAPEST_BITS: u32 = 128;

pub(super) type Attempt<T = ()> = std::result::Result<T, Halt>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rung {
    /// A double-double, with panels that keep only what nearly every rounding needs.
    Quick,
    /// A double-double.
    Plain,
    /// So many bits, and an exponent that does not run out.
    Unbounded(u32),
}

/// What a climb is for.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// The time to reach, in seconds.
    pub(super) end: f64,
    /// Quantities that agree to this many bits are equal.
    pub(super) tie_bits: u32,
}

impl Goal {
    pub(super) fn of(problem: &Problem) -> Self {
        Self { end: problem.end, tie_bits: problem.tie_bits }
    }
}

impl Rung {
    /// This rung, or the lowest that has the range for a problem.
    pub(super) fn for_range_of(self, problem: &Problem) -> Self {
        if problem.is_moderate { self } else { Self::Unbounded(FIRST_BITS) }
    }

    pub(super) fn bits(self) -> u32 {
        if let Self::Unbounded(bits) = self { bits } else { FIRST_BITS }
    }

    /// The rung to try after this one came to a halt.
    pub(super) fn after(self, halt: Halt, goal: Goal) -> Result<Self> {
        let bits = self.bits();
        let cause = match halt {
            Halt::Tie { .. } | Halt::Blurred { .. } => {
                "a rounding or an event is still in doubt at"
            }
            _ => "rounding errors have grown past",
        };
        let (time, wanted) = match (self, halt) {
            (Self::Quick, Halt::Refused(error)) if error.kind() == ErrorKind::Accuracy => {
                return Ok(Self::Plain);
            }
            (_, Halt::Refused(error)) => return Err(error),
            (Self::Quick | Self::Plain, Halt::Faint) => return Ok(Self::Unbounded(bits)),
            (Self::Quick, _) => return Ok(Self::Plain),
            (_, Halt::Faint) => (0.0, 2 * bits),
            (Self::Plain, Halt::Blurred { .. }) => return Ok(Self::Unbounded(CHEAPEST_BITS)),
            (_, Halt::Blurred { time }) => (time, bits + bits / 2),
            (Self::Plain, Halt::Tie { lost, .. }) if lost >= CHANCE_BITS => {
                return Ok(Self::Unbounded(CHEAPEST_BITS));
            }
            // Most ties are true ones, so go straight to what they need unless that is far off.
            (_, Halt::Tie { time, lost }) => match goal.tie_bits + lost + SPARE_BITS {
                needed if needed > bits => (time, needed.min(5 * bits).max(bits + bits / 4)),
                _ => (time, 2 * bits),
            },
            // Chaos loses bits at a steady rate, but the motion may also come to rest.
            (_, Halt::Inaccurate { time }) => {
                let lost =
                    f64::from(bits - KEPT_BITS as u32) * (1.25 * goal.end / time).clamp(2.0, 12.0);
                (time, (lost as u32 + 2 * KEPT_BITS as u32).max(2 * bits))
            }
        };
        let most = MOST_BITS.max(goal.tie_bits + 512);
        if bits >= most {
            return Err(Error::accuracy(format!(
                "the accuracy cannot be kept past t = {time:?}: {cause} the limit of \
                 {most} bits of precision; shorten `duration` to before that time"
            )));
        }
        Ok(Self::Unbounded(wanted.min(most).next_multiple_of(32)))
    }
}

/// How many steps a higher precision takes past a doubt, in each of its turns with a double-double.
/// They grow, so that endless doubts cost few turns.
pub(super) fn longer_turns() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |more| Some(more + 1 + more / 4))
}

/// Runs `attempt` at the precision of `rung`, and then of higher ones until it succeeds. Returns the
/// last. An attempt that has stood on another rung than it was given says so by changing it.
pub(super) fn climb<T>(
    goal: Goal,
    mut rung: Rung,
    mut attempt: impl FnMut(&mut Rung) -> Attempt<T>,
) -> Result<(T, Rung)> {
    loop {
        match with_precision(rung.bits(), || attempt(&mut rung)) {
            Ok(solved) => return Ok((solved, rung)),
            Err(halt) => rung = rung.after(halt, goal)?,
        }
    }
}
