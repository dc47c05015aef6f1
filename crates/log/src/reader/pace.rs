//! How much a column's numbers are like a clock's, as a cost in bits.

use std::ops::Range;

use super::clock::EPOCH;
use super::reading::Context;
use super::series::{changes, counts, differences, is_whole, share, usual_step};
use super::time_unit::TimeUnit;

/// The seconds that a game's frame may take: from 500 Hz to 9 Hz.
const FRAME_SECONDS: Range<f64> = 0.002..0.11;
/// The seconds from row to row of a solver or a sensor.
const SAMPLE_SECONDS: Range<f64> = 0.9e-4..2.5;
/// The rates of screens and of fixed steps, and the share by which a clock may be off one.
const USUAL_RATES: [f64; 16] =
    [20., 24., 25., 30., 40., 50., 60., 72., 75., 90., 100., 120., 144., 165., 240., 360.];
const RATE_SLACK: f64 = 0.02;
/// A clock's pace over a quarter of the rows is within this share of its whole pace. A fall's is not.
const PACE_SLACK: f64 = 0.35;
/// Fewer values than this keep any pace by chance.
const FEWEST_VALUES: usize = 5;
/// A clock rises at this share of its rows or more, even with three bodies. A body that waits does not.
const FEWEST_RISES: f64 = 0.3;
/// A step is a round number if it is this near to one with a single digit, as a share.
const ROUND: f64 = 1e-4;

// What a pace costs. The rate that the caller expects is a reason in itself to see a clock.
const EXPECTED_PACE: f64 = -2.0;
const USUAL_PACE: f64 = 1.0;
/// Any other frame rate, or a round step such as 0.001 or 0.5.
pub const FAIR_PACE: f64 = 4.0;
const SAMPLE_PACE: f64 = 7.0;
const ODD_PACE: f64 = 14.0;
/// A user who gives the rate has most likely logged every frame, or has no clock.
const AGAINST_GIVEN_RATE: f64 = 6.0;
/// A clock that stalls, speeds up or turns back.
const UNSTEADY: f64 = 8.0;
/// At an unusual pace, what starts more than so many rows from zero is as likely a coordinate.
const LATE: f64 = 3.0;
const LATE_ROWS: f64 = 2.5;
/// A log with only a count of frames needs a rate from elsewhere.
pub const FRAMES_ONLY: f64 = 5.0;
/// Whole seconds are too coarse for a game, and so are milliseconds that go up by ones.
const COARSE: f64 = 2.0;
/// Frames that are logged only now and then. Each doubling of the gap costs one more bit.
const SKIPPED_FRAMES: f64 = 3.0;
const UNITS: [(TimeUnit, f64); 4] =
    [(TimeUnit::S, 0.0), (TimeUnit::Ms, 1.0), (TimeUnit::Us, 3.0), (TimeUnit::Ns, 3.0)];

fn is_near(seconds: f64, hz: f64) -> bool {
    (hz * seconds - 1.0).abs() < RATE_SLACK
}

fn is_usual(seconds: f64) -> bool {
    USUAL_RATES.iter().any(|&hz| is_near(seconds, hz))
}

/// The cost of rows that are so many seconds apart.
fn pace_bits(seconds: f64, context: &Context) -> f64 {
    let digits = seconds / libm::pow(10.0, libm::log10(seconds * (1.0 + ROUND)).floor());
    let is_round = (digits / digits.round() - 1.0).abs() < ROUND;
    let bits = if context.rate().is_some_and(|hz| is_near(seconds, hz)) {
        return EXPECTED_PACE;
    } else if is_usual(seconds) {
        USUAL_PACE
    } else if FRAME_SECONDS.contains(&seconds) || is_round && SAMPLE_SECONDS.contains(&seconds) {
        FAIR_PACE
    } else if SAMPLE_SECONDS.contains(&seconds) {
        SAMPLE_PACE
    } else {
        ODD_PACE
    };
    bits + context.options.hz.map_or(0.0, |_| AGAINST_GIVEN_RATE)
}

/// Whether it keeps one pace, and never turns back.
pub fn is_steady(values: &[f64]) -> bool {
    let step = usual_step(values);
    let keeps_pace = |part: &[f64]| (usual_step(part) / step - 1.0).abs() < PACE_SLACK;
    values.len() >= FEWEST_VALUES
        && !differences(values).any(|step| step.is_finite() && step < 0.0)
        && values.chunks_exact((values.len() / 4).max(FEWEST_VALUES - 1)).all(keeps_pace)
}

/// What a clock with no stated unit could count, each with its cost. There is at least one.
pub fn units(values: &[f64], frames_a_row: f64, context: &Context) -> Vec<(TimeUnit, f64)> {
    let (step, is_whole) = (usual_step(values), is_whole(values));
    let per_second = |unit: TimeUnit| unit.per_second().unwrap_or(1.0);
    let first = values.first().copied().unwrap_or(0.0);
    let is_today = |it: &(TimeUnit, f64)| (1.0..4.0).contains(&(first / per_second(it.0) / EPOCH));
    let timed = |(unit, bits): (TimeUnit, f64)| {
        let is_coarse = is_whole && unit == TimeUnit::S || step == 1.0;
        let pace = pace_bits(step / frames_a_row / per_second(unit), context);
        (unit, bits + pace + if is_coarse { COARSE } else { 0.0 })
    };
    if let Some((unit, _)) = UNITS.into_iter().find(is_today) {
        return vec![timed((unit, 0.0))];
    } else if step.is_nan() {
        let plain = [(TimeUnit::S, 0.0), (TimeUnit::Ms, FAIR_PACE), (TimeUnit::Frames, FAIR_PACE)];
        return plain[..if is_whole && first > 0.0 { 3 } else { 1 }].to_vec();
    } else if step < 1.0 {
        return vec![timed(UNITS[0])];
    }
    let skipped = if step == 1.0 { 0.0 } else { SKIPPED_FRAMES + libm::log2(step) };
    UNITS.map(timed).into_iter().chain(is_whole.then_some((TimeUnit::Frames, skipped))).collect()
}

/// The cost of `values` as the times of rows that are so many frames apart, if they could be.
pub fn as_time(values: &[f64], frames_a_row: f64, context: &Context) -> Option<f64> {
    // Rows in reverse order, or of several runs, still have a clock: its reader will say so.
    let [rises, falls] = [1.0, -1.0].map(|sign| share(values, |step| sign * step > 0.0));
    let is_reversed = || is_steady(&values.iter().rev().copied().collect::<Vec<_>>());
    let is_clock = values.len() < 3 || rises > (2.0 * falls).max(FEWEST_RISES) || is_reversed();
    (is_clock && !counts(values)).then_some(())?;
    let times = units(values, frames_a_row, context).into_iter();
    let timed =
        times.map(|(unit, bits)| bits + if unit == TimeUnit::Frames { FRAMES_ONLY } else { 0.0 });
    let least = timed.fold(f64::INFINITY, f64::min);
    let is_late = least >= FAIR_PACE && values.first()?.abs() > LATE_ROWS * usual_step(values);
    let is_unsteady = values.len() >= FEWEST_VALUES && !is_steady(values);
    Some(least + if is_late { LATE } else { 0.0 } + if is_unsteady { UNSTEADY } else { 0.0 })
}

/// The cost of `values` as the length of each frame, in seconds or in milliseconds, if they could be.
/// The first may be anything. Unlike a position's, their changes have no trend.
pub fn as_steps(values: &[f64], context: &Context) -> Option<f64> {
    let steps = values.get(1..).filter(|_| values.len() > FEWEST_VALUES)?;
    let mean = steps.iter().sum::<f64>() / steps.len() as f64;
    let turns = steps.windows(3).filter(|it| (it[1] - it[0]) * (it[2] - it[1]) < 0.0).count();
    // A dropped frame doubles a step, so the mean says little of the rate.
    let jitters = 4 * turns > steps.len();
    let cost = |(unit, bits): (TimeUnit, f64)| {
        let per_second = unit.per_second()?;
        let are_frames = steps.iter().all(|step| FRAME_SECONDS.contains(&(step / per_second)));
        // A number that stays the same is more likely a coordinate or a tally.
        let is_fixed = !changes(steps) && !is_whole(steps) && is_usual(mean / per_second);
        (are_frames && (jitters || is_fixed)).then(|| bits + pace_bits(mean / per_second, context))
    };
    UNITS[..2].iter().copied().find_map(cost)
}
