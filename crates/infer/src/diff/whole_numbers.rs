//! Whether a log's own digits show that a position or a velocity is cut to whole numbers.

use super::edit::Edit;

use crate::segments::{Channel, Law, Segment, Segments, Series};

/// A loop that keeps the remainder alternates between two moves in far more than this share of its frames.
const RARELY: f64 = 0.02;
/// Each alternation that is missing is worth a bit, up to this many; one that is there takes back several, and a
/// stair is worth as many.
const MOST_DITHERS: f64 = 6.0;
const SEEN: f64 = 4.0;
/// Two steady speeds are a stair if they are a unit a frame apart, to within this.
const STAIR: f64 = 0.05;
/// A move that is cut alternates too if it is half a unit from whole, and rounding errors settle the tie.
const AT_A_TIE: f64 = 1.5;
/// A velocity is whole if this share of its values is, and it takes this many different ones.
const MOSTLY: f64 = 0.8;
const FEWEST_VALUES: usize = 8;
/// It is as near to a whole number as this, or as its noise allows, which must be less than the second.
const NEAR: [f64; 2] = [0.02, 0.15];

/// The edits that a track's digits allow.
pub fn allowed(logs: [&Segments; 2], channels: &[Channel; 2], axis: usize) -> Vec<Edit> {
    let series = channels.each_ref().map(|it| &it.series);
    let stands = |it: &Series| it.values.iter().all(|&value| value == it.values[0]);
    let position = series.iter().all(|it| stands(it) || it.is_whole);
    let velocity = (0..2).all(|at| has_whole_velocity(logs[at], series[at], axis));
    let edits = [(Edit::WholePosition, position), (Edit::WholeVelocity, velocity)];
    // A fixed step may count in whole numbers as it likes.
    let is_stepped = logs.iter().any(|log| log.frames.is_stepped());
    edits.into_iter().filter(|it| it.1 && !is_stepped).map(|it| it.0).collect()
}

/// Whether a whole-number position never makes up for what was cut off.
pub fn loses_remainder(series: &Series) -> bool {
    let moving = (1..series.len()).filter(|&at| series.values[at] != series.values[at - 1]).count();
    dithers(&series.values, &series.steps) <= RARELY * moving as f64
}

/// A position that is only rounded for drawing makes moves such as 3, 4, 3. One that is cut does so only
/// if the middle frame is the longest.
fn dithers(values: &[f64], steps: &[f64]) -> f64 {
    let moved = |at: usize| (values[at] - values[at - 1]).abs().round();
    let alternates = |&at: &usize| {
        let more = moved(at) - moved(at - 1);
        let is_alike = |other: usize| (steps[at] - steps[other]) * more <= 1e-6;
        more.abs() == 1.0 && moved(at + 1) == moved(at - 1) && is_alike(at - 1) && is_alike(at + 1)
    };
    (2..values.len() - 1).filter(alternates).count() as f64
}

/// What it is worth, in bits, that a log does not alternate where its own fitted path would, if that were
/// rounded for drawing.
pub fn missing_dither(channel: &Channel) -> f64 {
    let series = &channel.series;
    // A smooth change of speed becomes a stair, and a speed of under a unit a frame becomes none.
    let is_stair = |pair: &&[Segment]| {
        let step = (pair[0].fit.speed.value - pair[1].fit.speed.value).abs() / series.hz;
        pair.iter().all(|it| it.fit.law == Law::Steady && !it.is_brief())
            && (step - 1.0).abs() < STAIR
    };
    let stairs = channel.segments.windows(2).filter(is_stair).count() as f64;
    let is_stuck = channel.segments.iter().all(|it| !it.moves);
    let path = (1..=channel.last_row()).scan(series.values[0], |position, at| {
        *position += channel.velocity(at) * series.span(at) / series.hz;
        Some(position.round())
    });
    let path: Vec<f64> = std::iter::once(series.values[0]).chain(path).collect();
    let seen = dithers(&series.values, &series.steps);
    let missing = (dithers(&path, &series.steps) + SEEN * (stairs + f64::from(is_stuck) - seen))
        .clamp(0.0, MOST_DITHERS);
    if loses_remainder(series) { missing } else { -AT_A_TIE }
}

fn has_whole_velocity(log: &Segments, series: &Series, axis: usize) -> bool {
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
