//! A term with a dt too many, which halves whenever the frame does.
//!
//! Truncation error halves too, but it is about one frame's worth of the motion, and this is many.

use truearc_log::names::Role;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use super::by_segments;
use crate::fault::Fault;
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, bounds, changes, largest};

/// The lengths of time, in seconds, over which a move is measured. Two in a row must show it, since
/// any one measure may pass through zero by chance.
const WINDOWS: [f64; 5] = [0.1, 0.1667, 0.2667, 0.4, 0.6];
/// A term falls by at least the ratio of the rates to this power.
const LEAST_POWER: f64 = 0.7;
/// It is more than this many frames' worth.
const FRAMES: f64 = 3.0;

/// The first or second difference over a window, and what one frame's truncation could make it.
fn measure(track: &Track, order: usize, start: f64, window: f64) -> (f64, f64) {
    let at = |windows: f64| track.at(start + windows * window);
    let moves = changes(track.during(start..start + order as f64 * window));
    if order == 1 {
        return (at(1.0) - at(0.0), largest(moves));
    }
    let [low, high] = bounds(&moves);
    (at(2.0) - 2.0 * at(1.0) + at(0.0), high - low)
}

/// Looks only at moves that start by `until`, when the runs still have the same state.
pub fn find<'a>(runs: &Runs, quantity: &'a Quantity, until: f64) -> Option<Fault<'a>> {
    let slowest = runs.tuned.min(runs.rates.len().checked_sub(3)?);
    let middle = runs.nearest(2.0 * runs.rates[slowest]).clamp(slowest + 1, runs.rates.len() - 2);
    let levels = [slowest, middle, runs.nearest(2.0 * runs.rates[middle]).max(middle + 1)]
        .map(|it| &quantity.tracks[it]);
    let vanishes = |order: usize, start: f64, window: f64| {
        let (size, frame) = measure(levels[0], order, start, window);
        let noise = order as f64 * quantity.resolution;
        let is_many = size.abs() > FRAMES * (frame + noise)
            && start + order as f64 * window <= runs.script.duration();
        is_many
            && levels.windows(2).all(|pair| {
                let [slow, fast] =
                    [0, 1].map(|it| measure(pair[it], order, start, window).0 * size.signum());
                fast > -noise - 0.1 * slow
                    && fast - noise <= slow * libm::pow(pair[0].hz / pair[1].hz, LEAST_POWER)
            })
    };
    let shows = |&&start: &&f64| {
        (1..=2).any(|order| {
            WINDOWS.windows(2).any(|it| it.iter().all(|&it| vanishes(order, start, it)))
        })
    };
    let start =
        *quantity.tracks[0].times.iter().take_while(|&&it| it <= until).filter(shows).last()?;
    let gap = |time: f64| (levels[0].at(time) - levels[2].at(time)).abs();
    let since = levels[0]
        .times
        .iter()
        .take_while(|&&it| it <= start)
        .filter(|&&it| gap(it) <= quantity.resolution)
        .last();
    let time = since.map_or(start, |it| it + levels[0].hz.recip());
    Some(Fault::named(quantity, time, diagnosis(runs, quantity)))
}

/// `diff` measures the constant, if it finds the same cause in one line.
fn diagnosis(runs: &Runs, quantity: &Quantity) -> Diagnosis {
    let is_moved = |it: &&Quantity| it.has_role(Role::Position) && it.axis() == quantity.axis();
    let position = runs.quantities.iter().find(is_moved).filter(|_| quantity.is_spatial());
    let measured = by_segments::diagnosis(runs, position.unwrap_or(quantity), runs.tuned);
    let is_alike = |it: &Diagnosis| {
        it.cause == Cause::ExtraDt && it.also.is_empty() && it.fix.lines().count() == 1
    };
    measured.filter(|it| is_alike(it) && position.is_some()).unwrap_or_else(|| {
        let (name, hz) = (quantity.quoted(), brief(runs.tuned_hz()));
        let finding = format!("a term that moves {name} halves when the frame rate doubles: it is multiplied by dt once too often");
        let help = format!("a velocity that is set takes no dt, and an acceleration takes one; this keeps the feel at {hz} Hz");
        let fix = format!("term = constant / {hz}  # in place of constant * dt, where dt is applied again later");
        Diagnosis::new(Cause::ExtraDt, finding, help, fix)
    })
}
