//! What `diff` makes of two steady runs. It needs no instants, so it serves a game that owns its clock.

use truearc_infer::{DiffOptions, diff_with};
use truearc_log::Log;
use truearc_log::names::Role;
use truearc_measure::findings::{Cause, Diagnosis};

use crate::fault::Fault;
use crate::gap::Parting;
use crate::quantity::Quantity;
use crate::runs::Runs;

/// `diff` is asked about so many quantities.
const MOST_DIFFS: usize = 6;
/// A second run at about this multiple of the first shows a bug well, and still has the same moves.
const RATIO: f64 = 2.4;

/// The bug in a quantity's vector, between the rate at `slow` and a faster one.
pub fn diagnosis(runs: &Runs, quantity: &Quantity, slow: usize) -> Option<Diagnosis> {
    let slow = slow.min(runs.fastest - 1);
    let fast = runs.nearest(RATIO * runs.rates[slow]).clamp(slow + 1, runs.fastest);
    let is_position = quantity.has_role(Role::Position);
    let axes: Vec<&Quantity> =
        runs.vector_of(quantity).filter(|it| is_position || it.column == quantity.column).collect();
    let axis_of = |it: &Quantity| it.axis().filter(|_| is_position).unwrap_or(0);
    let width = axes.iter().map(|it| axis_of(it) + 1).max()?.max(1 + usize::from(is_position));
    let log = |rate: usize| {
        let row = |(frame, &time): (usize, &f64)| {
            let mut position = vec![0.0; width];
            axes.iter().for_each(|it| position[axis_of(it)] = it.tracks[rate].values[frame]);
            (time, position, [])
        };
        let log = Log::from_frames(quantity.tracks[rate].times.iter().enumerate().map(row)).ok()?;
        Some(log.printed_to(axes.iter().map(|it| it.resolution).fold(0.0, f64::max)))
    };
    let options = DiffOptions::default().tuned_hz(runs.tuned_hz());
    let mut found = diff_with(&[log(slow)?, log(fast)?], &options).ok()?.diagnosis?;
    if !is_position {
        found.help =
            found.help.after(format!("here the position `p` stands for {}; ", quantity.quoted()));
    }
    // The slowest run shows these two better, and has been asked.
    let is_new = !matches!(found.cause, Cause::UnstableStep | Cause::Tunnelling);
    (found.cause.is_bug() && is_new).then_some(found)
}

/// The first bug that `diff` names in a quantity whose runs part.
pub fn find<'a>(runs: &Runs, partings: &[Parting<'a>]) -> Option<Fault<'a>> {
    let is_first = |it: &&Parting| {
        partings
            .iter()
            .find(|other| other.quantity.column == it.quantity.column)
            .is_some_and(|first| first.rate == it.rate)
    };
    // `diff` takes each as a position, which a count is not, and a velocity hardly.
    let mut suspects: Vec<&Parting> =
        partings.iter().filter(|it| !it.quantity.may_be_count()).filter(is_first).collect();
    suspects.sort_by_key(|it| it.quantity.is_velocity());
    let named = |it: &Parting<'a>| {
        Some(Fault::named(it.quantity, it.time, diagnosis(runs, it.quantity, runs.tuned)?))
    };
    suspects.into_iter().take(MOST_DIFFS).find_map(named)
}
