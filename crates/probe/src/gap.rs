//! How far two runs are apart, and whether truncation error accounts for that.

use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, bounds, changes, largest, without_leaps};

/// Runs that stay within this share of a quantity's scale agree, as in the judge.
pub const AGREEMENT: f64 = 0.01;
/// Runs that part by this share of a quantity's scale do different things.
pub const FAR: f64 = 0.25;
/// Partings within this long of the first, in seconds, may be its cause. Later ones may be its effect.
pub const AT_ONCE: f64 = 0.25;
/// Runs within this share of each quantity's scale still make the same moves.
const TOGETHER: f64 = 0.1;
/// A sound loop sees an event up to a frame late, and shows it up to a frame after that.
const LATE_FRAMES: f64 = 2.0;
/// No fixed step is longer, in seconds.
const LONGEST_TICK: f64 = 0.5;

/// How early or late a sound run may be, in seconds.
fn slack(quantity: &Quantity, slow: &Track) -> f64 {
    let tick = quantity.tracks.last().and_then(Track::tick).filter(|&it| it <= LONGEST_TICK);
    LATE_FRAMES / slow.hz + tick.unwrap_or(0.0)
}

/// How far a value is from all that a track has within `slack` of a time.
pub fn outside(value: f64, track: &Track, time: f64, slack: f64) -> f64 {
    let [low, high] = bounds(track.during(time - slack..time + slack));
    if value.is_nan() { f64::INFINITY } else { (low - value).max(value - high).max(0.0) }
}

/// The gap after each of the slower run's frames. A leap may come a little early or late.
pub fn gaps(quantity: &Quantity, slow: &Track, fast: &Track) -> Vec<f64> {
    let (slack, leaps) = (slack(quantity, slow), fast.leaps(quantity.resolution));
    let gap = |(&time, &value): (&f64, &f64)| {
        let next = leaps.get(leaps.partition_point(|&it| it < time - slack));
        if next.is_some_and(|&it| it <= time + slack) || value.is_nan() {
            // A wrap comes within a frame of its edge.
            let frame = largest(without_leaps(&changes(fast.during(time - slack..time + slack))));
            (outside(value, fast, time, slack) - frame).max(0.0)
        } else {
            (value - fast.at(time)).abs()
        }
    };
    slow.times.iter().zip(&slow.values).map(gap).collect()
}

/// When two runs first part by more than truncation error.
///
/// A first-order loop with frames of length h is off by up to h for each unit by which the slope
/// has changed, so the allowance is h times the slope's total variation.
pub fn parting(quantity: &Quantity, slow: &Track, fast: &Track) -> Option<f64> {
    let frames = slow.times[slow.times.len() - 1] * slow.hz;
    let sampled: Vec<f64> =
        (0..=frames.ceil() as usize).map(|at| fast.at(at as f64 / slow.hz)).collect();
    let (mut variation, mut held) = (0.0, 0.0);
    let mut vary = |step: f64| {
        if (step - held).abs() > 2.0 * quantity.resolution {
            (variation, held) = (variation + (step - held).abs(), step);
        }
        variation
    };
    let allowances: Vec<f64> =
        without_leaps(&changes(&sampled)).into_iter().map(&mut vary).collect();
    let slack = slack(quantity, slow);
    // One unit of a flag or a count is no rounding.
    let floor = (quantity.resolution + AGREEMENT * quantity.scale).min(quantity.scale / 2.0);
    let is_apart = |&(&time, &value): &(&f64, &f64)| {
        let allowance = allowances[((time * slow.hz) as usize).min(allowances.len() - 1)];
        outside(value, fast, time, slack) > allowance + floor
    };
    slow.times.iter().zip(&slow.values).find(is_apart).map(|it| *it.0)
}

/// Where a steady run parts from the fastest that matters.
#[derive(Clone, Copy)]
pub struct Parting<'a> {
    pub quantity: &'a Quantity,
    /// The place of its rate.
    pub rate: usize,
    pub time: f64,
}

/// All of them, from the earliest.
pub fn partings<'a>(runs: &'a Runs) -> Vec<Parting<'a>> {
    let pairs = runs.quantities.iter().flat_map(|it| (0..runs.fastest).map(move |rate| (it, rate)));
    let part = |(quantity, rate): (&'a Quantity, usize)| {
        let time = parting(quantity, &quantity.tracks[rate], &quantity.tracks[runs.fastest])?;
        Some(Parting { quantity, rate, time })
    };
    let mut found: Vec<Parting> = pairs.filter_map(part).collect();
    found.sort_by(|a, b| a.time.total_cmp(&b.time));
    found
}

/// The widest gap between two of a quantity's steady runs.
pub fn widest(quantity: &Quantity, slow: usize, fast: usize) -> f64 {
    largest(gaps(quantity, &quantity.tracks[slow], &quantity.tracks[fast]))
}

/// Until when the tuned run and the fastest make the same moves, whatever small partings they have.
pub fn together_until(runs: &Runs) -> f64 {
    let apart = |quantity: &Quantity| {
        let slow = &quantity.tracks[runs.tuned.min(runs.fastest - 1)];
        let gaps = gaps(quantity, slow, &quantity.tracks[runs.fastest]);
        Some(
            slow.times[gaps
                .iter()
                .position(|&it| it > TOGETHER * quantity.scale + quantity.resolution)?],
        )
    };
    runs.quantities.iter().filter_map(apart).fold(runs.script.duration(), f64::min)
}
