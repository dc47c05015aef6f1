//! A whole log, cut on each of its axes.

use std::ops::Range;

use truearc_log::Log;

use super::channel::{Channel, Segment};
use super::law::Law;
use super::series::{Frames, Series};
use crate::score::CUT;

/// How much of a long log is cut.
const MOST_ROWS: usize = 20_000;
/// A pull that turns the body round says this much more for gravity, and one along x this much less.
const TURNS_ROUND: f64 = 3.0;
const SIDEWAYS: f64 = 0.02;
/// A change of acceleration by under this share is the bend of one curve, and no corner.
const SAME_CURVE: f64 = 0.3;

pub struct Segments<'a> {
    pub log: &'a Log,
    pub frames: Frames<'a>,
    pub axes: [Option<Channel>; 3],
    /// The axis that gravity is on, and its sign there.
    pub down: Option<(usize, f64)>,

    /// Whether the positions scatter by more than printing accounts for, as a sensor's do.
    pub is_measured: bool,
}

impl<'a> Segments<'a> {
    /// `noise` is the standard deviation of a measured position, if it is known.
    pub fn new(log: &'a Log, gravity: Option<[f64; 3]>, noise: Option<f64>) -> Self {
        let mut cut = Self::of(Self::frames_from(log, 0), noise);
        if let Some(gravity) = gravity {
            let pulled = log.position.axes().filter(|&axis| gravity[axis] != 0.0);
            let axis = pulled.max_by(|&a, &b| gravity[a].abs().total_cmp(&gravity[b].abs()));
            cut.down = axis.map(|axis| (axis, gravity[axis].signum()));
        }
        cut
    }

    /// As much of a log as is cut, from a row.
    pub fn frames_from(log: &'a Log, first: usize) -> Frames<'a> {
        Frames::of(log, first..log.rows.len().min(first + MOST_ROWS))
    }

    pub fn of(frames: Frames<'a>, noise: Option<f64>) -> Self {
        let log = frames.log;
        let mut is_measured = noise.is_some();
        let series = [0, 1, 2].map(|axis| {
            (log.position.present[axis] && frames.rows.len() > 1).then(|| {
                let mut series = Channel::with_best_move(Series::on_axis(&frames, axis));
                is_measured |= series.allow_for_scatter(noise);
                series
            })
        });
        let moves = |it: &&Series| it.values.iter().any(|&value| value != it.values[0]);
        let axes = [0, 1, 2].map(|axis| {
            let others = (0..3).filter(|&other| other != axis);
            let across = others.filter_map(|other| series[other].as_ref()).find(moves);
            series[axis].as_ref().map(|own| Channel::cut(own, across))
        });
        let mut cut = Self { log, frames, axes, down: None, is_measured };
        cut.down = cut.find_down();
        cut
    }

    pub fn channels(&self) -> impl Iterator<Item = (usize, &Channel)> + Clone {
        self.axes.iter().enumerate().filter_map(|(axis, it)| Some((axis, it.as_ref()?)))
    }

    /// The last frame that was cut on every axis.
    pub fn last_frame(&self) -> usize {
        self.channels().map(|(_, it)| it.last_row()).min().unwrap_or(0)
    }

    /// The time at which the cutting stopped, if the log goes on.
    pub fn cut_short_at(&self) -> Option<f64> {
        let last = *self.frames.rows.get(self.last_frame())?;
        (last + 1 < self.log.rows.len()).then(|| self.log.rows[last].time)
    }

    /// The fitted velocity of the move that ends at a frame.
    pub fn velocity(&self, frame: usize) -> [f64; 3] {
        self.axes.each_ref().map(|it| it.as_ref().map_or(0.0, |it| it.velocity(frame)))
    }

    /// The price of the log from a row on, for a reader who has the rows before it and no loop. A
    /// segment that has begun still costs its constants.
    pub fn bits_from(&self, row: usize) -> f64 {
        let frame = self.frames.rows.partition_point(|&it| it < row);
        let price = |it: &Segment| {
            let left = (it.rows.end() + 1).saturating_sub(frame).min(it.frames());
            let share = left as f64 / it.frames() as f64;
            f64::from(left > 0) * (CUT + it.fit.constant_bits) + share * it.fit.miss_bits
        };
        self.channels().flat_map(|(_, it)| &it.segments).map(price).sum()
    }

    /// Gravity pulls one way for longest, and turns the body round. A run's pull does neither.
    fn find_down(&self) -> Option<(usize, f64)> {
        let has_others = self.channels().count() > 1;
        let gained = self.channels().map(|(axis, channel)| {
            let gain = |it: &Segment| {
                let (first, last) = (it.fit.speed.value, it.last_speed());
                // Drag alone only slows a body, whichever way it goes.
                let is_pulled = it.fit.law != Law::Damped || it.fit.push.is_shown();
                let weight = if first * last < 0.0 { TURNS_ROUND } else { f64::from(is_pulled) };
                (last - first) * (it.end - it.start) * weight
            };
            let sum: f64 = channel.segments.iter().filter(|it| it.moves).map(gain).sum();
            (axis, sum * if axis == 0 && has_others { SIDEWAYS } else { 1.0 })
        });
        let best = gained.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        (best.1 != 0.0).then_some((best.0, best.1.signum()))
    }

    /// The stretches of frames in which nothing sudden happens on any axis. A law that no one segment
    /// follows makes several that join smoothly.
    pub fn stretches(&self) -> Vec<Range<usize>> {
        let hz = self.frames.hz;
        let is_corner = |pair: &&[Segment]| {
            let (before, after, row) = (&pair[0], &pair[1], *pair[1].rows.start());
            let ends = [*before.rows.start(), row].map(|it| before.acceleration(it, hz));
            let starts = [row, *after.rows.end()].map(|it| after.acceleration(it, hz));
            let top = ends.into_iter().chain(starts).fold(0.0, |most, it| it.abs().max(most));
            let blur = |of: fn(&Segment) -> f64| 3.0 * (of(before) + of(after));
            let is_curve = pair.iter().any(|it| it.fit.law > Law::Pushed);
            let is_smooth = (ends[1] - starts[0]).abs()
                < SAME_CURVE * top + blur(|it| it.fit.push.deviation)
                && (before.last_speed() - after.fit.speed.value).abs()
                    < 2.0 * top / hz + blur(|it| it.fit.speed.deviation);
            (before.moves || after.moves) && !(is_curve && is_smooth)
        };
        let pairs = self.channels().flat_map(|(_, it)| it.segments.windows(2));
        let corners = pairs.filter(is_corner).map(|pair| *pair[1].rows.start());
        let mut cuts: Vec<usize> = corners.chain([0, self.last_frame()]).collect();
        cuts.retain(|&frame| frame <= self.last_frame());
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|ends| ends[0]..ends[1] + 1).collect()
    }
}
