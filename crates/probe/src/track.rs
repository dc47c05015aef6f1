//! One number through one run.

use std::ops::Range;

/// Times that differ by less are one: they are sums of frames.
const SAME_TIME: f64 = 1e-9;
/// A change is a leap if it is this many times those of the frames beside it.
const LEAP: f64 = 4.0;
/// So many changes show a fixed step, if the middle half of their intervals is within this ratio.
const LEAST_TICKS: usize = 6;
const REGULAR: f64 = 1.5;

/// At least one frame.
#[derive(Clone, Debug)]
pub struct Track {
    /// The rate of its longest frames.
    pub hz: f64,
    /// When each frame ends.
    pub times: Vec<f64>,
    pub values: Vec<f64>,
}

/// The least and the greatest of the finite values.
pub fn bounds(values: &[f64]) -> [f64; 2] {
    let finite = values.iter().filter(|it| it.is_finite());
    finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &it| [low.min(it), high.max(it)])
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).fold(0.0, f64::max)
}

/// Where the value of the greatest size first stands.
pub fn peak(values: &[f64]) -> usize {
    let top = largest(values.iter().copied());
    values.iter().position(|it| it.abs() == top).unwrap_or(0)
}

/// From each value to the next.
pub fn changes(values: &[f64]) -> Vec<f64> {
    values.windows(2).map(|it| it[1] - it[0]).collect()
}

/// Each value as the median of three, which takes out single leaps: a wrap, a reset, a teleport.
pub fn without_leaps(values: &[f64]) -> Vec<f64> {
    let median = |at: usize| {
        let [before, after] =
            [at.saturating_sub(1), (at + 1).min(values.len() - 1)].map(|it| values[it]);
        values[at].min(before.max(after)).max(before.min(after))
    };
    (0..values.len()).map(median).collect()
}

impl Track {
    /// The first frame that ends at this time or later, or else the last.
    pub fn index_at(&self, time: f64) -> usize {
        self.times.partition_point(|&it| it < time - SAME_TIME).min(self.times.len() - 1)
    }

    /// Linear between frames.
    pub fn at(&self, time: f64) -> f64 {
        let next = self.index_at(time);
        if next == 0 || time > self.times[next] - SAME_TIME {
            return self.values[next];
        }
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        self.values[next - 1] + share * (self.values[next] - self.values[next - 1])
    }

    /// The values of the frames that cover some time.
    pub fn during(&self, time: Range<f64>) -> &[f64] {
        &self.values[self.index_at(time.start)..=self.index_at(time.end.max(time.start))]
    }

    pub fn extent(&self) -> f64 {
        let [low, high] = bounds(&self.values);
        (high - low).max(0.0)
    }

    pub fn changes(&self) -> Vec<f64> {
        changes(&self.values)
    }

    /// When it leaps by more than `noise`.
    pub fn leaps(&self, noise: f64) -> Vec<f64> {
        let changes = self.changes();
        let size = |at: usize| changes.get(at).map_or(0.0, |it| it.abs());
        let is_leap =
            |&at: &usize| size(at) > LEAP * size(at.wrapping_sub(1)).max(size(at + 1)) + noise;
        (0..changes.len()).filter(is_leap).map(|at| self.times[at + 1]).collect()
    }

    /// The mean time between changes, if it changes only at regular times and not on every frame.
    pub fn tick(&self) -> Option<f64> {
        let changed = self.changes().into_iter().zip(&self.times).filter(|it| it.0 != 0.0);
        let mut intervals = changes(&changed.map(|it| *it.1).collect::<Vec<_>>());
        intervals.sort_by(f64::total_cmp);
        let quartile = |which: usize| intervals[which * intervals.len() / 4];
        let frame = self.hz.recip();
        if intervals.len() < LEAST_TICKS
            || quartile(3) > (REGULAR * quartile(1)).max(quartile(1) + frame) + SAME_TIME
        {
            return None;
        }
        // Longer ones are pauses in the motion.
        let usual = &intervals[..intervals.partition_point(|&it| it < quartile(2) + 1.5 * frame)];
        let mean = usual.iter().sum::<f64>() / usual.len() as f64;
        (mean > frame + SAME_TIME).then_some(mean)
    }
}
