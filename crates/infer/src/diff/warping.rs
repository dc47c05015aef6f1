//! Whether two logs pass through the same velocities in the same order, whenever they do: dynamic time
//! warping. It finds a move that one log lacks, and needs no law.

use super::coordinate::Coordinate;
use super::pair::Pair;
use crate::segments::Channel;

/// Velocities are compared this often a second, and at most so many times.
const SAMPLES_A_SECOND: f64 = 60.0;
const MOST_SAMPLES: f64 = 20_000.0;
/// The most that one log may be ahead of the other beyond its wait, in seconds, and the share of the top
/// speed by which two velocities may differ: if a script pressed the keys, and if a person did.
const BAND: [f64; 2] = [0.25, 0.6];
const UNLIKE: [f64; 2] = [0.2, 0.35];
/// A track that hardly moves is measured by this share of the fastest one's speed.
const LEAST_SCALE: f64 = 0.3;
/// Velocities may be unlike for this long, in seconds, as around a corner.
const GRACE: f64 = 0.12;

/// The fitted velocity, with a brief segment's taken from the last that lasted.
fn velocities(channel: &Channel, from: f64, step: f64) -> Vec<f64> {
    let (times, mut last) = (&channel.series.times, 0.0);
    let count = ((times[channel.last_row()] - from) / step).max(0.0) as usize;
    let sample = |at: usize| {
        let row = times.partition_point(|&time| time < from + at as f64 * step);
        if channel.segment_at(row).is_some_and(|it| !it.is_brief()) {
            last = channel.velocity(row);
        }
        last
    };
    (0..=count).map(sample).collect()
}

/// The track and the time in the first log at which the two first differ, if they
/// do so for long. The second was played `delay` later.
pub fn unlike_move(pair: &Pair, delay: f64, is_scripted: bool) -> Option<(usize, f64)> {
    let [band, share] = [BAND, UNLIKE].map(|it| it[usize::from(!is_scripted)]);
    let top = |track: usize| {
        let pieces = pair.tracks[track].pieces.iter().flatten();
        pieces.map(|it| it.top_speed).fold(0.0, f64::max)
    };
    let is_length = |track: &usize| pair.tracks[*track].coordinate != Coordinate::Heading;
    let fastest = (0..pair.tracks.len()).filter(is_length).map(top).fold(0.0, f64::max);
    let on_track = |track: usize| {
        let [slow, fast] = &pair.tracks[track].channels;
        let from = slow.series.times[0].max(fast.series.times[0] - delay);
        let step = ((slow.series.times[slow.last_row()] - from) / MOST_SAMPLES)
            .max(1.0 / SAMPLES_A_SECOND);
        let samples = [velocities(slow, from, step), velocities(fast, from + delay, step)];
        // Over a few frames, a log in whole pixels shows its speed only to a pixel a frame.
        let coarse = |it: &Channel| it.series.errors[0] * it.series.hz;
        let allowed =
            share * top(track).max(LEAST_SCALE * fastest) + coarse(slow).max(coarse(fast));
        let (count, first) = mismatch(&samples, (band / step) as usize + 1, allowed);
        (count as f64 * step > GRACE + 2.0 * pair.frame())
            .then_some((track, from + first as f64 * step))
    };
    (0..pair.tracks.len()).filter(is_length).filter_map(on_track).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The fewest unlike samples on any warping path that reaches the end of either, and the first of them.
fn mismatch([first, second]: &[Vec<f64>; 2], band: usize, allowed: f64) -> (u32, usize) {
    const UNREACHED: (u32, usize) = (u32::MAX, 0);
    let (mut last, mut best) = (vec![UNREACHED; second.len()], UNREACHED);
    let mut next = last.clone();
    for (i, own) in first.iter().enumerate() {
        let columns = i.saturating_sub(band)..(i + band + 1).min(second.len());
        for j in columns.clone() {
            let left = if j > columns.start { next[j - 1] } else { UNREACHED };
            let diagonal = j.checked_sub(1).map_or(UNREACHED, |it| last[it]);
            let above = if j + 1 < i + band + 1 { last[j] } else { UNREACHED };
            let (count, at) = if i + j == 0 { (0, 0) } else { left.min(diagonal).min(above) };
            let is_unlike = (own - second[j]).abs() > allowed;
            next[j] = (count.saturating_add(is_unlike.into()), if count == 0 { i } else { at });
            if i + 1 == first.len() || j + 1 == second.len() {
                best = best.min(next[j]);
            }
        }
        std::mem::swap(&mut last, &mut next);
    }
    best
}
