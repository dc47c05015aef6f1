//! Cuts a log into phases, and measures what a frame does in each. It needs no scenario.

mod list;
mod noise;
mod piece;
#[cfg(feature = "logs")]
mod regularity;

use std::ops::Range;

use truearc_log::Log;

use crate::steps::{Pace, drift};
use noise::scatter;

pub(super) use piece::{AxisLog, FEWEST_ROWS, Piece};

/// How much of a long log is cut.
const MOST_ROWS: usize = 20_000;
const MOST_PIECES: usize = 60;
/// Detail below this share of the motion is not measured, and below this one it is no phase: an
/// engine lets a resting body creep.
const FINEST: f64 = 3e-5;
pub(super) const FINEST_PHASE: f64 = 2e-4;

/// A sudden stop or turn on one axis.
#[derive(Clone, Debug)]
pub(super) struct Contact {
    pub axis: usize,
    /// The last row before it and the first after.
    pub rows: [usize; 2],
    pub time: f64,
    pub position: [f64; 3],
    /// The velocity before and after.
    pub velocities: [[f64; 3]; 2],
    /// How far a speed may be off: rules differ by half a frame's change.
    pub uncertainty: f64,
}

impl Contact {
    pub fn speeds(&self) -> [f64; 2] {
        self.velocities.map(|velocity| velocity[self.axis].abs())
    }

    pub fn restitution(&self) -> f64 {
        self.speeds()[1] / self.speeds()[0]
    }
}

/// A log's pieces on each axis.
pub(super) struct Measured<'a> {
    pub log: &'a Log,
    pub series: [Option<AxisLog>; 3],
    pub pieces: [Vec<Piece>; 3],
    /// The axis that gravity is on, and its sign there.
    pub down: Option<(usize, f64)>,
    /// The mean time between rows.
    pub frame: f64,
    /// Whether the rows fall on whole steps.
    #[cfg(feature = "logs")]
    pub is_even: bool,
    noise: Option<f64>,
}

impl<'a> Measured<'a> {
    /// `noise` is the standard deviation of a measured position; it is estimated if not given.
    pub fn new(log: &'a Log, gravity: Option<[f64; 3]>, noise: Option<f64>) -> Self {
        Self::cut(FINEST, log, gravity, noise)
    }

    fn cut(finest: f64, log: &'a Log, gravity: Option<[f64; 3]>, noise: Option<f64>) -> Self {
        let count = log.rows.iter().take(MOST_ROWS).take_while(|row| row.is_finite()).count();
        let rows = &log.rows[..count];
        let frame =
            rows.last().map_or(0.0, |last| (last.time - rows[0].time) / (count - 1).max(1) as f64);
        let is_even = log.rows.len() < 2 || Pace::of(log).even;
        let series = [0, 1, 2].map(|axis| {
            (log.position.present[axis] && count >= FEWEST_ROWS).then_some(())?;
            let times: Vec<f64> = rows.iter().map(|row| row.time).collect();
            let values: Vec<f64> = rows.iter().map(|row| row.position[axis]).collect();
            let size = values.iter().fold(1e-100, |most, value| value.abs().max(most));
            let moves = values.windows(2).map(|pair| (pair[1] - pair[0]).abs());
            let speed = moves.fold(0.0, f64::max) / frame;
            let rounding = 1.6 * log.position.precision.error(size)
                + size * drift(true, count.min(400) as f64)
                + if is_even { 0.0 } else { 2.0 * log.time_error * speed };
            let noise = noise.unwrap_or_else(|| scatter(&times, &values));
            // Under uneven frames a rule's bias wanders, by some times what one frame adds.
            let range = values.iter().fold(0.0, |most, value| (value - values[0]).abs().max(most));
            let tolerance =
                (rounding + finest * range).max(if is_even { 4.0 } else { 8.0 } * noise);
            Some(AxisLog { times, values, tolerance })
        });
        let pieces =
            series.each_ref().map(|it| it.as_ref().map_or(Vec::new(), |it| it.cut(MOST_PIECES)));
        let mut measured = Self {
            log,
            series,
            pieces,
            down: None,
            frame,
            #[cfg(feature = "logs")]
            is_even,
            noise,
        };
        let stated = |gravity: [f64; 3]| {
            let axis = log
                .position
                .axes()
                .max_by(|&a, &b| gravity[a].abs().total_cmp(&gravity[b].abs()))?;
            (gravity[axis] != 0.0).then_some((axis, gravity[axis].signum()))
        };
        measured.down = gravity.map_or_else(|| measured.find_down(), stated);
        measured.drop_soft_contacts();
        measured
    }

    /// Gravity pulls one way for longest, and turns the body round. A run's pull does neither.
    fn find_down(&self) -> Option<(usize, f64)> {
        let gained = |axis: usize| {
            let gain = |it: &Piece| {
                let (first, last) = (it.velocity(it.start), it.velocity(it.end));
                it.acceleration((it.start + it.end) / 2.0)
                    * (it.end - it.start).powi(2)
                    * if first * last < 0.0 { 3.0 } else { 1.0 }
            };
            let long = self.pieces[axis].iter().filter(|it| it.rows.len() > FEWEST_ROWS + 2);
            let is_across = axis == 0 && self.log.position.axes().count() > 1;
            (axis, long.map(gain).sum::<f64>() * if is_across { 0.02 } else { 1.0 })
        };
        let best =
            self.log.position.axes().map(gained).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        (best.1 != 0.0).then_some((best.0, best.1.signum()))
    }

    /// A soft floor turns the body over several rows, with a force far above the flight's.
    fn drop_soft_contacts(&mut self) {
        let Some((axis, down)) = self.down else { return };
        let pieces = &mut self.pieces[axis];
        let flights = pieces.iter().filter(|it| it.acceleration(it.start) * down > 0.0);
        let Some(longest) = flights.max_by_key(|it| it.rows.len()).cloned() else { return };
        pieces.retain(|it| {
            let push = -down * (it.velocity(it.end) - it.velocity(it.start)) / (it.end - it.start);
            push < 4.0 * longest.acceleration(longest.start).abs()
                || it.rows.len() * 20 > longest.rows.len()
                || it.rows.start == 0
        });
    }

    /// The same log with no detail below a share of its motion.
    pub fn down_to(&self, finest: f64) -> Self {
        let pull = |(axis, down): (usize, f64)| [0, 1, 2].map(|it| down * f64::from(it == axis));
        Self::cut(finest, self.log, Some(self.down.map(pull).unwrap_or_default()), self.noise)
    }

    /// The piece that holds a row, or else the last before it.
    pub fn piece_at(&self, axis: usize, row: usize) -> Option<&Piece> {
        self.pieces[axis].iter().rfind(|piece| piece.rows.start <= row)
    }

    /// The sudden stops and turns, in order.
    pub fn contacts(&self) -> Vec<Contact> {
        let on_axis = |axis: usize| self.pieces[axis].windows(2).map(move |pair| (axis, pair));
        let mut contacts: Vec<Contact> =
            (0..3).flat_map(on_axis).filter_map(|(axis, pair)| self.contact(axis, pair)).collect();
        contacts.sort_by(|a, b| a.time.total_cmp(&b.time));
        contacts
    }

    fn contact(&self, axis: usize, pair: &[Piece]) -> Option<Contact> {
        let (before, after) = (&pair[0], &pair[1]);
        let closing = |time: f64| before.velocity(time) - after.velocity(time);
        // Where the two paths cross, by Newton's method.
        let time = (0..3).fold((before.end + after.start) / 2.0, |time, _| {
            let step = (before.position(time) - after.position(time)) / closing(time);
            (time - step).max(before.end - self.frame).min(after.start + self.frame)
        });
        let change = before.acceleration(time).abs().max(after.acceleration(time).abs());
        let uncertainty = change * self.frame + 3.0 * (before.deviations[1] + after.deviations[1]);
        let (inward, outward) = (before.velocity(time), after.velocity(time));
        let is_brief =
            after.start - before.end < 4.0 * self.frame + (before.end - before.start) / 10.0;
        (inward.abs() > 2.0 * uncertainty && inward.signum() * outward <= uncertainty && is_brief)
            .then_some(())?;
        let rows = [before.rows.end - 1, after.rows.start];
        // Another axis may find the same corner a few rows off.
        let sides = [
            rows[0].saturating_sub(2).max(before.rows.start),
            (rows[1] + 2).min(after.rows.end - 1),
        ];
        let vector = |row: usize, of: fn(&Piece, f64) -> f64| {
            [0, 1, 2].map(|axis| self.piece_at(axis, row).map_or(0.0, |piece| of(piece, time)))
        };
        let velocities = sides.map(|row| vector(row, Piece::velocity));
        Some(Contact {
            axis,
            rows,
            time,
            position: vector(sides[0], Piece::position),
            velocities,
            uncertainty,
        })
    }

    /// The stretches in which nothing sudden happens on any axis.
    pub fn stretches(&self) -> Vec<Range<usize>> {
        let axes = self.log.position.axes();
        let mut each = axes.map(|axis| self.smooth_runs(axis));
        let first = each.next().unwrap_or_default();
        each.fold(first, |so_far, own| {
            let shared =
                |a: Range<usize>| own.iter().map(move |b| a.start.max(b.start)..a.end.min(b.end));
            so_far.into_iter().flat_map(shared).filter(|rows| rows.len() > 1).collect()
        })
    }

    /// A law that no one piece follows, such as a spring, makes several that join smoothly.
    pub fn smooth_runs(&self, axis: usize) -> Vec<Range<usize>> {
        let pieces = &self.pieces[axis];
        let joins = |a: &Piece, b: &Piece| {
            let pulls = [
                a.acceleration(a.start),
                a.acceleration(a.end),
                b.acceleration(b.start),
                b.acceleration(b.end),
            ];
            let top = pulls.iter().fold(0.0, |most, pull| pull.abs().max(most));
            let (time, gap) = ((a.end + b.start) / 2.0, b.start - a.end);
            !(a.is_still() || b.is_still() || a.is_plain() && b.is_plain())
                && (a.acceleration(time) - b.acceleration(time)).abs()
                    < 0.3 * top + 3.0 * (a.deviations[2] + b.deviations[2])
                && (a.velocity(time) - b.velocity(time)).abs()
                    < top * gap + 5.0 * (a.deviations[1] + b.deviations[1])
        };
        pieces.chunk_by(joins).map(|run| run[0].rows.start..run[run.len() - 1].rows.end).collect()
    }
}
