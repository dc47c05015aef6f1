//! What a player feels of a track, be it exact, simulated or logged: its jumps and its speed.

use truearc_model::vector::{difference, length};

/// A body that stays level for this many rows is at rest. The bottom of a bounce can fill two.
const ROWS_AT_REST: usize = 3;

/// A clock that starts within this many rows of zero started with the motion.
pub const ROWS_FROM_START: f64 = 2.5;

/// A height against gravity, and its time.
#[derive(Clone, Copy, Debug)]
pub struct Height {
    pub time: f64,
    pub height: f64,
}

/// A rise, and the fall that follows it.
#[derive(Clone, Copy, Debug)]
pub struct Rise {
    /// When it leaves, and when it peaks.
    pub start: f64,
    pub peak: f64,
    /// Above where it left.
    pub height: f64,
    /// Until it lands; or, if the track ends first, until it is back at the height that it left.
    pub air_time: Option<f64>,
    /// It is no rebound.
    pub is_from_rest: bool,
}

/// Every rise that is higher than `least`. Heights that differ by no more than `noise` are level.
pub fn rises(track: &[Height], least: f64, noise: f64) -> impl Iterator<Item = Rise> {
    let (height, mut lowest) = (|row: usize| track[row].height, 0);
    let mut row = 0;
    std::iter::from_fn(move || {
        let top = loop {
            let next = track.get(row + 1)?.height;
            if next < height(row) && height(row) - height(lowest) > least {
                break row;
            }
            row += 1;
            if next <= height(lowest) {
                lowest = row;
            }
        };
        let is_level = |row: &usize| (height(*row) - height(lowest)).abs() <= noise;
        let foot = (lowest..top).rfind(is_level).unwrap_or(lowest);
        // Near the top, a rounded height stays the same for a row without having landed.
        let has_landed = |&at: &usize| {
            let fell =
                (at.saturating_sub(2).max(top)..at).any(|it| height(it) - height(it + 1) > noise);
            let stops = height(at + 1) >= height(at) && track[at + 1].time > track[at].time;
            stops && (fell || height(at + 1) > height(at) + noise)
        };
        let landing = (top + 1..track.len() - 1).find(has_landed);
        let back = || (top + 1..track.len()).find(|&at| height(at) <= height(foot) + noise);
        let rise = Rise {
            start: track[foot].time,
            peak: track[top].time,
            height: height(top) - height(foot).min(height(lowest) + noise),
            air_time: landing.or_else(back).map(|at| track[at].time - track[foot].time),
            is_from_rest: foot >= ROWS_AT_REST
                && (foot - ROWS_AT_REST..foot).all(|it| is_level(&it)),
        };
        row = landing.unwrap_or(track.len());
        lowest = row;
        Some(rise)
    })
}

/// The speed along a track, each measured over `stride` rows.
pub fn speeds(track: &[(f64, [f64; 3])], stride: usize) -> Vec<f64> {
    let speed = |span: &[(f64, [f64; 3])]| {
        let ((start, from), (end, to)) = (span[0], span[stride]);
        length(difference(to, from)) / (end - start)
    };
    track.windows(stride + 1).map(speed).collect()
}
