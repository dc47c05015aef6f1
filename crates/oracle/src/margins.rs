//! Every margin and limit of the exact solver, each with its reason. Errors are counted in last
//! places, as in [`truearc_math::margins`].

/// The last places, of the sizes of its terms, that a closed form or a Taylor panel may lose. The
/// kernels are tested to lose at most 8 bits.
pub(crate) const FORMULA: f64 = 256.0;

/// A panel's last term is this many bits above the last place. The terms after it shrink about
/// tenfold each, so the tail is about one last place.
pub(crate) const TAIL_BITS: i32 = 3;

/// Nothing is decided unless it holds with the estimated error times 2 to this power, since that
/// estimate is only of first order.
pub(crate) const SLACK_BITS: i32 = 4;

/// The motion is solved again once fewer bits of it than this are right. With 64, the second order
/// of the error is negligible, and only one rounding in 2⁷ or fewer is left undecided.
pub(crate) const KEPT_BITS: i32 = 64;

/// Two quantities are equal if they agree to `TIE_BITS + TIE_SPANS × span` bits, where the span is
/// that of the inputs' exponents. A product of four `f64` has 212 bits, and an offset as small as
/// the smallest input shows even when it is cubed.
pub(crate) const TIE_BITS: u32 = 256;
pub(crate) const TIE_SPANS: u32 = 3;

/// A value is on the midpoint of two roundings only if it is known to this many bits past them.
/// Cancellation may leave it fewer, and it then straddles a midpoint by chance.
pub(crate) const MIDPOINT_BITS: i32 = 64;

/// An angle, or a speed beside the greatest so far, that vanishes to this share of the precision is a
/// tie, however well it is known. Where ties are accepted, no ratio of the inputs is that small.
pub(crate) const NOISE_SHARE: f64 = 0.75;

/// A slip that has died away to within this many times its error has ended. Two estimates of that
/// error, along a panel and at its end, differ by less.
pub(crate) const SPENT_SLIP: f64 = 4.0;

/// After so many bounces in a row between two surfaces, it is asked whether they crush the body.
pub(crate) const RALLY_BOUNCES: usize = 64;

/// The precision stops rising here, or just past what a tie needs. An elastic wedge loses about one
/// bit a bounce, and round pillars about four.
pub(crate) const MOST_BITS: u32 = 4096;

/// The work that one attempt at a higher precision may take: some ten seconds.
pub(crate) const MOST_WORK: u64 = 10_000_000_000;

/// Events that change the motion, which apexes do not.
pub(crate) const MOST_EVENTS: usize = 100_000;

/// Stretches of flight. One under the general law costs, and counts, as much as `GENERAL_STEP`.
pub(crate) const MOST_STEPS: usize = 1_000_000;
pub(crate) const GENERAL_STEP: usize = 8;

/// The pace of general panels is taken over laps of this many. A motion is refused at once if, at a
/// steady pace and with no event, it would need `HOPELESS` times `MOST_STEPS`.
pub(crate) const PACE_PANELS: usize = 1024;
pub(crate) const HOPELESS: f64 = 64.0;

/// Ways of resting, gripping and slipping that are tried at one instant.
pub(crate) const MOST_MODES: usize = 50_000;

/// Rounds of impacts at one instant, among round surfaces. An elastic wedge takes π/2 over its angle.
pub(crate) const MOST_ROUNDS: usize = 500;

/// Obstructions to held velocities that are tried at one instant. Three axes need only a few, but
/// surfaces that close in on the body take turns without end.
pub(crate) const MOST_STOPS: usize = 12;

/// A held velocity that climbs a round surface this many times as fast, and ever faster, is about
/// to reach an infinite speed.
pub(crate) const STEEPEST_CLIMB: f64 = 1e3;

/// Products of several numbers of this size, and their low words, stay inside the range of `f64`.
pub(crate) const MODERATE: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// Below 2 to this power, the low words of a panel's last terms would underflow.
pub(crate) const FAINT_BITS: f64 = -700.0;

// A draft is the quick first attempt at a smooth motion. It aims at 2⁻⁸⁰ a panel, where about one
// value in a million is left undecided, and it is held to `SLACK_BITS` and `KEPT_BITS` too.

/// A draft's panel is so short that term n is about this share, to the power n, of the value.
pub(crate) const DRAFT_RATIO: f64 = 1.0 / 8.0;

/// The highest order kept. The first term left out is about 2⁻⁸¹.
pub(crate) const DRAFT_ORDER: usize = 26;

/// The terms left out are taken as this many times the next four, as those are foreseen.
pub(crate) const DRAFT_TAIL: f64 = 4.0;

/// So many terms are compensated. The rest are below 2⁻³³, and are plain `f64`.
pub(crate) const DRAFT_FINE_TERMS: usize = 11;

/// What a compensated term may lose, of the sizes of all that went into it: 64 last places.
pub(crate) const DRAFT_ROUNDING: f64 = 16.0 * f64::EPSILON * f64::EPSILON;

/// The same for a plain term: eight roundings of one sign. It takes some twenty, of either sign.
pub(crate) const DRAFT_PLAIN_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// The last places by which a constant factor may be off, which is far below a panel's own error.
pub(crate) const DRAFT_FACTOR_ERROR: f64 = 65_536.0;

/// A guard must stay this share of its size from zero, which is far above any error of a draft.
pub(crate) const DRAFT_CLEARANCE: f64 = 1e-12;

/// On a panel, a divisor or a root changes by at most this share. The recurrence divides by it, so
/// that is the factor by which a rounding error shrinks from one order to the next.
pub(crate) const DRAFT_DIVISOR_CHANGE: f64 = 0.5;

/// For vectors of these sizes, the squares of the errors stay inside the range of `f64`.
pub(crate) const DRAFT_SIZES: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

/// A longer motion is left to the solver, which has closed forms for its end and bounds its memory.
pub(crate) const DRAFT_PANELS: usize = 1000;
