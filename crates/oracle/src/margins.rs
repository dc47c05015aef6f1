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

/// A value that is known to fewer bits than this straddles a midpoint by chance, once in 2¹⁶ or more.
pub(crate) const BLUR_BITS: i32 = 70;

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

/// The work that one attempt at a higher precision may take: a few seconds.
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

/// How far the series of a panel go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    /// The highest order kept.
    pub(crate) order: usize,
    /// In a double-double, so many terms have low words. The rest are small, and are plain `f64`.
    pub(crate) fine: usize,
    /// The panel is so short that term n is about this share, to the power n, of the value.
    pub(crate) ratio: f64,
    /// A sample is first summed only up to this order, with low words in so many terms. That is good
    /// to about 2⁻⁶⁶, and decides all but one rounding in some thousands.
    pub(crate) abridged: [usize; 2],
}

impl Aim {
    /// For a first attempt: about 2⁻⁸⁴ a panel, which leaves few values undecided. Panels are long,
    /// since each has much to do besides its series.
    pub(crate) const QUICK: Self = Self { order: 44, fine: 17, ratio: 0.25, abridged: [32, 8] };
    /// For the first attempt at a system: about 2⁻⁹⁸ a panel. Links and tumbling amplify errors, and
    /// often spend all that [`Aim::QUICK`] has to spare within seconds.
    pub(crate) const QUICK_SYSTEM: Self = Self { order: 40, fine: 20, ratio: 0.19, ..Self::QUICK };
    /// All that a double-double holds.
    pub(crate) const FULL: Self = Self { order: 31, fine: 17, ratio: 0.1, abridged: [20, 6] };

    /// All that an arithmetic of so many bits holds.
    pub(crate) fn at(bits: i32) -> Self {
        Self { order: bits as usize * 3 / 10, fine: 0, ..Self::FULL }
    }
}

/// The tail is judged from this many last terms, since a symmetry can make three in four vanish.
pub(crate) const LAST_TERMS: usize = 4;

/// The terms left out are taken as this many times the next four, as those are foreseen.
pub(crate) const TAIL_WEIGHT: f64 = 4.0;

/// The term of this order is no larger than the first ones. At a high order, an exponential would
/// otherwise be summed over so many decay times that its terms cancel.
pub(crate) const LARGEST_TERM: usize = 12;

/// At a higher precision, each term after the first `WHOLE_TERMS` has `SPARED_EACH` bits fewer than
/// the one before, down to `LEAST_TERM_BITS`. A panel is so short that each is smaller by as many bits,
/// and by `SPARED_MARGIN` more for what cancels in it. Terms shrink by 3.3 bits, so that rarely binds.
pub(crate) const WHOLE_TERMS: i32 = 22;
pub(crate) const SPARED_EACH: i32 = 3;
pub(crate) const LEAST_TERM_BITS: i32 = 128;
pub(crate) const SPARED_MARGIN: i32 = 16;

/// The last places that a panel's terms may lose, of the sizes of all that went into them.
pub(crate) const PANEL_ROUNDING: f64 = 64.0;

/// The share that a plain term may lose: eight roundings of one sign. It takes some twenty, of
/// either sign.
pub(crate) const PLAIN_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A variable counts as no smaller than this share of what cancels in its change. Panels would
/// otherwise shrink to follow one that is only rounding.
pub(crate) const LEAST_SHARE: f64 = 1.0 / 65_536.0;

/// A panel is at most 2 to this power times its unit of time, and at least the square of the inverse,
/// which keeps the last terms of a double-double in range.
pub(crate) const UNIT_RANGE: i32 = 6;

/// A guard is clear only if it stays this share of its size from zero, far above what plain `f64` loses.
pub(crate) const CLEARANCE: f64 = 1e-12;

/// On a clear panel, a divisor or a root changes by at most this share. A recurrence divides by it,
/// so that is the factor by which a rounding error shrinks from one order to the next.
pub(crate) const DIVISOR_CHANGE: f64 = 0.5;

/// A tape is made afresh once one of its divisors has shrunk to this share.
pub(crate) const STALE_DIVISOR: f64 = 1.0 / 16.0;
