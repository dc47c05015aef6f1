//! Tells a time from a count of frames by their numbers, whatever either is called.

use std::ops::Range;

use super::series::{changes, counts, mean_step, rising_share};

/// The seconds that a game's frame may take: from 500 Hz to 9 Hz.
pub const FRAME_SECONDS: Range<f64> = 0.002..0.11;
/// The rates of screens and of fixed steps, and the share by which a clock may be off one.
const USUAL_RATES: [f64; 16] =
    [20., 24., 25., 30., 40., 50., 60., 72., 75., 90., 100., 120., 144., 165., 240., 360.];
const RATE_SLACK: f64 = 0.02;
/// A clock's pace over a quarter of the rows is within this share of its mean. A fall's is not.
const PACE_SLACK: f64 = 0.35;
/// Fewer values than this keep any pace by chance.
const FEWEST_VALUES: usize = 5;

/// How surely a column's numbers are a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// They could be milliseconds, or a finer unit.
    Faint,
    /// They could be seconds.
    Fair,
    /// Milliseconds or finer, at a usual frame rate.
    Strong,
    /// Seconds, at a usual frame rate.
    Plain,
}

fn is_whole(values: &[f64]) -> bool {
    values.iter().all(|value| value.fract() == 0.0)
}

fn keeps_pace(values: &[f64]) -> bool {
    let is_steady = |quarter: &[f64]| {
        quarter.len() < values.len() / 4
            || (mean_step(quarter) / mean_step(values) - 1.0).abs() < PACE_SLACK
    };
    values.len() >= FEWEST_VALUES
        && rising_share(values) == 1.0
        && values
            .chunks((values.len() / 4).max(FEWEST_VALUES - 1))
            .filter(|it| it.len() > 1)
            .all(is_steady)
}

/// The frames from one row to the next, if `values` could be a count of frames.
pub fn frames_a_row(values: &[f64]) -> Option<f64> {
    (is_whole(values) && keeps_pace(values)).then(|| mean_step(values))
}

/// Whether frames of this many seconds come at a usual rate.
fn is_usual_frame(seconds: f64) -> bool {
    USUAL_RATES.iter().any(|hz| (hz * seconds - 1.0).abs() < RATE_SLACK)
}

/// Whether `values` could be the times of rows that are so many frames apart.
pub fn as_time(values: &[f64], frames_a_row: f64) -> Option<Likeness> {
    let frame = keeps_pace(values).then(|| mean_step(values) / frames_a_row)?;
    let units = [1.0, 1e3, 1e6, 1e9].into_iter().skip(usize::from(is_whole(values)));
    let seconds =
        units.map(|per_second| frame / per_second).find(|it| FRAME_SECONDS.contains(it))?;
    Some(match (seconds == frame, is_usual_frame(seconds)) {
        (true, true) => Likeness::Plain,
        (false, true) => Likeness::Strong,
        (true, false) => Likeness::Fair,
        (false, false) => Likeness::Faint,
    })
}

/// Whether `values` could be the length of each frame, in seconds or in milliseconds. The first may
/// be anything. Unlike a position's, their changes have no trend.
pub fn are_steps(values: &[f64]) -> bool {
    let [_, steps @ ..] = values else { return false };
    let mean = steps.iter().sum::<f64>() / steps.len() as f64;
    let turns = steps.windows(3).filter(|it| (it[1] - it[0]) * (it[2] - it[1]) < 0.0).count();
    let (jitters, is_even) = (4 * turns > steps.len(), !changes(steps));
    let suits = |per_second: f64| {
        steps.iter().all(|step| FRAME_SECONDS.contains(&(step / per_second)))
            && (jitters || is_even && is_usual_frame(mean / per_second))
    };
    // A whole number that stays the same is more likely a tally than milliseconds.
    steps.len() >= FEWEST_VALUES && (suits(1.0) || suits(1e3) && (jitters || !is_whole(steps)))
}

/// Whether two columns are a count of frames and a time at least so likely, in either order.
pub fn are_clocks(first: &[f64], second: &[f64], least: Likeness) -> bool {
    let timed = |frames, time| frames_a_row(frames).and_then(|it| as_time(time, it)) >= Some(least);
    timed(first, second) || counts(second) && timed(second, first)
}
