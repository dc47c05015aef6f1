//! Whether a log's own digits show that a position or a velocity is cut to whole numbers.

use super::edit::Edit;
use super::pair::{Coordinate, Pair, Track};
use crate::segments::{Segments, Series};

/// A loop that keeps the remainder alternates between two moves in far more than this share of its frames.
const RARELY: f64 = 0.02;
/// A velocity is whole if this share of its values is, and it takes this many different ones.
const MOSTLY: f64 = 0.8;
const FEWEST_VALUES: usize = 8;
/// It is as near to a whole number as this, or as its noise allows, which must be less than the second.
const NEAR: [f64; 2] = [0.02, 0.15];

/// The edits that a track's digits allow.
pub fn allowed(pair: &Pair, track: &Track) -> impl Iterator<Item = Edit> {
    let series = track.channels.each_ref().map(|it| &it.series);
    let stands = |it: &Series| it.values.iter().all(|&value| value == it.values[0]);
    let position = series.iter().all(|it| stands(it) || it.is_whole && loses_remainder(it));
    let velocity = (0..2).all(|at| has_whole_velocity(pair.logs[at], series[at], track.coordinate));
    let edits = [(Edit::WholePosition, position), (Edit::WholeVelocity, velocity)];
    edits.into_iter().filter(|it| it.1).map(|it| it.0)
}

/// A position that is only rounded for drawing makes moves such as 3, 4, 3. One that is cut does so only
/// if the middle frame is the longest.
fn loses_remainder(series: &Series) -> bool {
    let moved = |at: usize| (series.values[at] - series.values[at - 1]).abs();
    let alternates = |&at: &usize| {
        let more = moved(at) - moved(at - 1);
        let is_alike = |other: usize| (series.steps[at] - series.steps[other]) * more <= 1e-6;
        more.abs() == 1.0
            && moved(at + 1) == moved(at - 1)
            && (is_alike(at - 1) && is_alike(at + 1))
    };
    let moving = (1..series.len()).filter(|&at| moved(at) > 0.0).count();
    (2..series.len() - 1).filter(alternates).count() as f64 <= RARELY * moving as f64
}

fn has_whole_velocity(log: &Segments, series: &Series, coordinate: Coordinate) -> bool {
    let Coordinate::Axis(axis) = coordinate else { return false };
    let (frames, precision) = (&log.frames, log.log.position.precision);
    let velocity = |at: usize| {
        if log.log.velocity.present[axis] {
            return (frames.row(at).velocity[axis], 0.0);
        }
        let velocity = series.velocity(at) * series.hz;
        let timing = if frames.is_even { 0.0 } else { log.log.time_error * velocity.abs() };
        // A clock in whole milliseconds is mostly what the game itself reads.
        let timing = if timing * series.hz > NEAR[1] { 0.0 } else { timing };
        (velocity, 2.0 * (precision.error(series.values[at]) + timing) * series.hz)
    };
    let moving: Vec<(f64, f64)> =
        (1..series.len()).map(velocity).filter(|it| it.0 != 0.0).collect();
    let is_whole = |&&(it, noise): &&(f64, f64)| {
        noise < NEAR[1] && (it - it.round()).abs() <= noise.max(NEAR[0])
    };
    let mut whole: Vec<i64> =
        moving.iter().filter(is_whole).map(|it| it.0.round() as i64).collect();
    let is_mostly = whole.len() as f64 >= MOSTLY * moving.len() as f64;
    whole.sort_unstable();
    whole.dedup();
    is_mostly && whole.len() >= FEWEST_VALUES
}
