//! Searches at each standard of evidence in turn, until some loop accounts for the failure.

use truearc_measure::findings::{Cause, Diagnosis};

use super::case::Case;
use super::clock::Frames;
use super::contacts;
use super::edit::{Change, Edit};
use super::evidence::{Evidence, Standard};
use super::hypothesis::Trial;
use super::remainder::Remainder;
use super::search::{Search, TRIAL_ROWS};
use super::style::Baseline;
use crate::joined::joined;
use crate::segments::Segments;
use crate::steps::Pace;

/// A loop that has followed so many rows to their last digit is the game's, and a rough match of the
/// rest would only hide what happens there.
const ROWS_THAT_SETTLE: usize = 20_000;

/// The cause, and the last row that a loop without bugs reproduces.
pub(crate) fn diagnose(case: &Case, segments: &Segments) -> (Option<Diagnosis>, usize) {
    if case.exact.len() < 4 {
        return (None, 0);
    }
    let frames = Frames::of(case.log, &Pace::of(case.log));
    let Some(baseline) = Baseline::of(case.scenario, frames.hz, frames.are_even()) else {
        return (None, 0);
    };
    let Some(mut evidence) = Evidence::new(case, &baseline, &frames) else { return (None, 0) };
    if let Some(rounding) = evidence.rounding() {
        return (Some(rounding), 0);
    }
    let standards = match (case.log.velocity.is_empty(), case.velocity_tolerance) {
        (_, Some(_)) => &[Standard::Exact][..],
        (true, _) => &[Standard::Positions, Standard::Near],
        (false, _) => &[Standard::Exact, Standard::Positions, Standard::Near],
    };
    let (mut partial, mut departure, mut furthest) = (None::<Diagnosis>, 0, None::<Trial>);
    for &standard in standards {
        if departure > ROWS_THAT_SETTLE {
            break;
        }
        evidence.relax(standard);
        // Leaving out the velocity helps only if that is where the last search stopped.
        let is_stuck = |it: &Trial| {
            let further = it.reach + it.reach / 4 + 1;
            evidence.reach(&it.hypothesis, further) < further
        };
        if standard == Standard::Positions && furthest.as_ref().is_some_and(is_stuck) {
            continue;
        }
        let search = Search::new(&evidence, standard == standards[0]);
        let sound = search.sound();
        let (mut trials, is_near) = (vec![sound[0].clone()], standard == Standard::Near);
        departure = if is_near { departure } else { departure.max(sound[0].reach) };
        let path = evidence.path(&sound[0].hypothesis, sound[0].reach + TRIAL_ROWS);
        let remainder = Remainder::of(&evidence, segments, &path);
        if !evidence.covers_the_failure(sound[0].reach) {
            trials.extend(search.with_bugs(&sound, &remainder));
        }
        // A rough match leaves a constant of the flight too free to be believed.
        trials.retain(|it| !is_near || it.hypothesis.edits.iter().all(is_rigid));
        furthest = trials.iter().max_by_key(|it| it.reach).cloned();
        let ranked = evidence.ranked(trials, &remainder);
        let is_whole = evidence.covers_the_failure(ranked[0].1.reach);
        let named = evidence.named(&ranked);
        // What reproduces a part to its last digit outweighs what only comes near to the whole.
        let agrees = |it: &Diagnosis| partial.as_ref().is_none_or(|part| part.cause == it.cause);
        if is_whole && (!is_near || named.as_ref().is_some_and(agrees)) {
            return (named, departure);
        }
        let is_longer =
            |new: &Diagnosis| partial.as_ref().is_none_or(|old| new.lines[1] > old.lines[1]);
        partial = named.filter(|it| !is_near && is_longer(it)).or(partial);
    }
    (partial.or_else(|| contacts::measure(case, segments, departure)), departure)
}

fn is_rigid(edit: &Edit) -> bool {
    !edit.is_fitted()
        || edit.change.is_at_contacts()
        || matches!(edit.change, Change::Coordinates(_))
}

impl Evidence<'_> {
    fn rounding(&self) -> Option<Diagnosis> {
        let is_noise = self.case.errors().zip(self.failing_bounds()).all(|(error, it)| error <= it);
        (is_noise && self.rows.len() == self.case.log.rows.len()).then_some(())?;
        let error = self.case.errors().fold(0.0, f64::max);
        let float = if self.case.log.position.precision.single { "f32" } else { "f64" };
        let finding =
            format!("rounding: the error is no more than a correct loop in {float} can gather");
        let fix = format!("tolerance = {:.0e}", 2.0 * error);
        let cause = Diagnosis::new(Cause::Rounding, finding, "widen the tolerance", fix);
        joined(vec![cause.with_setting_as_fix()], self.rows, self.rows.len())
    }
}
