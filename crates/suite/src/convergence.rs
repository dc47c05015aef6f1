//! Whether runs at ever shorter steps tend to the exact motion.
//!
//! The last run decides, for as long as refining helps. An earlier one must not, since at some step an
//! engine's truncation error may cancel its fault. But at very short steps rounding takes over, or a
//! step falls under some fixed distance of the engine's, and then the run before is the better witness.

use truearc_message::text::significant;
use truearc_oracle::EventKind;

use crate::case::{Case, SAMPLE_HZ};
use crate::residuals::{QUANTITIES, Residuals};

/// Each rate over the one before.
pub(crate) const REFINEMENT: f64 = 4.0;
/// A refinement that divides an error by less than this is not taken for progress. It is an order of
/// 0.4, just under that of a spring that stiffens with the rate.
const LEAST_GAIN: f64 = 1.75;
/// At a lower rate the truncation error is large enough to hide a fault.
const LEAST_WITNESS_HZ: f64 = 960.0;
/// Errors this small are the rounding of `f64`, and have no order.
const NOISE: f64 = 1e-9;

/// How far the last refinement moved the run.
pub(crate) fn last_change(runs: &[Residuals]) -> f64 {
    match runs {
        [.., coarse, fine] => fine.mixed(1.0, -1.0, coarse).error(),
        _ => f64::INFINITY,
    }
}

/// The rate of the run that shows convergence, if one does. Two later runs that agree with each other
/// overrule an earlier one.
pub(crate) fn converges_at(runs: &[Residuals], floor: f64) -> Option<f64> {
    if is_within(runs, floor) {
        return runs.last().map(|run| run.hz);
    }
    let [witness @ .., _, _] = runs else { return None };
    let hz = witness.last().map(|run| run.hz).filter(|&hz| hz >= LEAST_WITNESS_HZ)?;
    let has_stalled = last_change(&runs[..=witness.len()]) * LEAST_GAIN > last_change(witness);
    (has_stalled && !settles(runs) && is_within(witness, floor)).then_some(hz)
}

/// Whether the last refinement moved the run by little, beside its error.
fn settles(runs: &[Residuals]) -> bool {
    runs.last().is_some_and(|last| last_change(runs) * REFINEMENT < last.error())
}

/// Whether the last run is within the floor, or the limit that it points to is.
fn is_within(runs: &[Residuals], floor: f64) -> bool {
    let [earlier @ .., coarse, fine] = runs else { return false };
    // Richardson: if a refinement divides the error by g, the limit is fine + (fine - coarse) / (g - 1).
    let limit = |gain: f64| fine.mixed(gain / (gain - 1.0), -1.0 / (gain - 1.0), coarse).error();
    let measured = last_change(&runs[..=earlier.len()]) / last_change(runs);
    let gains = [REFINEMENT, measured].into_iter().filter(|it| it.is_finite() && *it >= LEAST_GAIN);
    // An error that scatters may be small by luck, so the run before must lead there.
    let is_there = fine.error() <= floor && coarse.error() <= REFINEMENT * floor;
    is_there || gains.map(limit).any(|error| error <= floor)
}

/// Whether each of the last two refinements brought the run nearer.
pub(crate) fn is_falling(runs: &[Residuals]) -> bool {
    let errors: Vec<f64> = runs.iter().rev().take(3).map(Residuals::error).collect();
    errors.windows(2).all(|pair| pair[0] * LEAST_GAIN <= pair[1])
}

/// The median of the orders that the refinements show.
pub(crate) fn order(errors: &[f64]) -> Option<f64> {
    let pairs = errors.windows(2).filter(|pair| pair[0].min(pair[1]) > NOISE);
    let orders = pairs.map(|pair| libm::log(pair[0] / pair[1]) / libm::log(REFINEMENT));
    let mut orders: Vec<f64> = orders.filter(|it| it.is_finite()).collect();
    orders.sort_by(f64::total_cmp);
    let upper = orders.get(orders.len() / 2)?;
    Some(upper.midpoint(orders[(orders.len() - 1) / 2]))
}

/// What is wrong with runs that do not converge, and from when.
pub(crate) fn account(case: &Case, runs: &[Residuals]) -> String {
    // Of the last three runs, the one that changed least shows best where they lead.
    let ends = (runs.len().saturating_sub(2).max(1)..=runs.len()).map(|end| &runs[..end]);
    let steadiest = ends.min_by(|a, b| last_change(a).total_cmp(&last_change(b))).unwrap_or(runs);
    let settles = settles(steadiest) && !is_within(steadiest, case.floor);
    let shown = if settles && !is_falling(runs) { steadiest } else { runs };
    let last = &shown[shown.len() - 1];
    let worst = last.worst();
    let what = format!("the {}{}", QUANTITIES[worst.quantity].1, case.of_body(worst.body));
    let sample = worst.errors.iter().position(|&error| error > case.floor).unwrap_or(0);
    let time = sample as f64 / SAMPLE_HZ;
    let events = case.events.iter().filter(|it| it.kind() != EventKind::Apex);
    let event = events.take_while(|it| it.state().time() <= time).last().map(|event| {
        format!(", after the `{}` at {}", event.kind(), significant(event.state().time(), 3))
    });
    let when = format!("from t = {}{}", significant(time, 3), event.unwrap_or_default());
    let (error, hz) = (significant(worst.error, 2), last.hz);
    if is_falling(runs) {
        format!(
            "{what} is still off by {error} at {hz} Hz, though that is falling; it is out {when}"
        )
    } else if settles {
        format!("{what} settles {error} from the exact one; it is out {when}")
    } else {
        format!("{what} is off by {error} at {hz} Hz, and does not settle; it is out {when}")
    }
}
