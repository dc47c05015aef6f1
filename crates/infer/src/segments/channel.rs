//! One series, cut into segments, each with the laws that were fitted to it.

use std::ops::RangeInclusive;

use super::law::{Fit, Law, Stretch};
use super::partition::partition;
use super::series::Series;
use crate::score::CUT;

/// The rows on which the power of dt in the move is chosen.
const TRIAL_ROWS: usize = 1500;
/// Another power than 1 must be this many bits shorter.
const ODD_POWER: f64 = 16.0;
/// The most segments whose laws are fitted. A series with more is cut short.
const MOST_SEGMENTS: usize = 200;
/// A body has gone somewhere if it has by this many deviations of the noise, and by this share of its
/// whole range: an engine lets a resting body creep.
const MOVED: f64 = 5.0;
const MOVED_OF_RANGE: f64 = 1e-3;
/// A move at either end is no part of a segment if the rest then fit this many times as well. So many may go.
const STRAY: f64 = 2.5;
const MOST_STRAYS: usize = 3;
/// With fewer moves, a segment is only the way from one law to the next, such as the frame of a landing.
const FEWEST_MOVES: usize = 3;

#[derive(Clone, Debug)]
pub struct Segment {
    /// The first row is the last of the segment before.
    pub rows: RangeInclusive<usize>,
    /// Their times.
    pub start: f64,
    pub end: f64,
    /// The law that describes it most briefly.
    pub fit: Fit,
    /// The others, for a comparison with a segment that has another law.
    others: Vec<Fit>,
    /// Whether the body goes anywhere.
    pub moves: bool,
}

impl Segment {
    fn of(stretch: &Stretch, range: f64) -> Option<Self> {
        let (series, rows) = (stretch.series, stretch.rows.clone());
        let (mut fit, mut others) = (stretch.fit(Law::Still)?, Vec::new());
        let values = &series.values[rows.clone()];
        let travel = values.iter().fold(0.0, |most, it| (it - values[0]).abs().max(most));
        let moves = travel > (MOVED * fit.floor).max(MOVED_OF_RANGE * range);
        use Law::*;
        for law in [Steady, Pushed, Damped, Growing, Sprung, Lifted, Following] {
            // Over a short stretch any rich law can stand in for lift.
            let is_open = fit.residual > fit.floor || law == Lifted && fit.law >= Damped;
            let is_needed = travel > 0.0 && (law <= Damped || is_open && moves);
            let Some(other) = is_needed.then(|| stretch.fit(law)).flatten() else { continue };
            let is_better =
                other.is_shown() && other.improves_on(&fit) || fit.law == Still && moves;
            others.push(if is_better { std::mem::replace(&mut fit, other) } else { other });
        }
        let [start, end] = [*rows.start(), *rows.end()].map(|row| series.times[row]);
        Some(Self { rows, start, end, fit, others, moves })
    }

    pub fn under(&self, law: Law) -> Option<&Fit> {
        self.others.iter().chain([&self.fit]).find(|fit| fit.law == law)
    }

    pub fn frames(&self) -> usize {
        self.rows.end() - self.rows.start()
    }

    pub fn is_brief(&self) -> bool {
        self.frames() < FEWEST_MOVES
    }

    /// The velocity of its last move.
    pub fn last_speed(&self) -> f64 {
        self.fit.velocities[self.frames() - 1]
    }

    /// The acceleration between the two moves that are nearest to a row, drag and all.
    pub fn acceleration(&self, row: usize, hz: f64) -> f64 {
        let at = row.saturating_sub(self.rows.start() + 1).min(self.frames().saturating_sub(2));
        match (self.fit.law, self.fit.velocities.get(at..at + 2)) {
            (Law::Pushed, _) => self.fit.push.value,
            (_, Some(pair)) => (pair[1] - pair[0]) * hz,
            _ => 0.0,
        }
    }
}

/// The cuts of a stretch, with any stray move at its ends on its own. A rich law can bend itself to the
/// frame of a landing, or to the one in which a speed meets its limit.
fn without_strays(whole: &Stretch) -> Vec<usize> {
    let (start, end) = (*whole.rows.start(), *whole.rows.end());
    let fit = |[first, last]: [usize; 2]| {
        let part = Stretch { rows: first..=last, ..whole.clone() };
        let plain = part.fit(Law::Pushed)?;
        let damped = (plain.residual > plain.floor).then(|| part.fit(Law::Damped)).flatten();
        Some(damped.filter(|it| it.residual < plain.residual && !it.forgets()).unwrap_or(plain))
    };
    let (mut ends, mut own) = ([start, end], fit([start, end]));
    for _ in 0..MOST_STRAYS {
        let Some(residual) = own.as_ref().filter(|it| it.residual > it.floor).map(|it| it.residual)
        else {
            break;
        };
        let shorter = [[ends[0] + 1, ends[1]], [ends[0], ends[1] - 1]].into_iter();
        let shorter =
            shorter.filter(|it| it[1] - it[0] > FEWEST_MOVES).filter_map(|it| Some((it, fit(it)?)));
        let best = shorter.min_by(|a, b| a.1.residual.total_cmp(&b.1.residual));
        let Some(best) = best.filter(|it| STRAY * it.1.residual < residual) else { break };
        (ends, own) = (best.0, Some(best.1));
    }
    (start..=ends[0]).chain(ends[1]..=end).collect()
}

#[derive(Clone)]
pub struct Channel {
    pub series: Series,
    pub segments: Vec<Segment>,
}

impl Channel {
    /// The series with the power of dt in its move that describes it most briefly.
    pub fn with_best_move(series: Series) -> Series {
        if series.is_even() {
            return series;
        }
        let first = (1..series.len()).find(|&at| series.velocity(at) != 0.0);
        let first = first.map_or(series.len(), |at| at - 1);
        let part = |all: &[f64]| all[first..all.len().min(first + TRIAL_ROWS)].to_vec();
        let [times, values, steps, variances] =
            [&series.times, &series.values, &series.steps, &series.variances].map(|it| part(it));
        let mut trial = Series { times, values, steps, variances, errors: Vec::new(), ..series };
        let prices = [1, 0, 2].map(|power| {
            trial.move_power = power;
            (power, partition(&trial).1 + ODD_POWER * f64::from(power != 1))
        });
        let best = prices.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        Series { move_power: best.map_or(1, |it| it.0), ..series }
    }

    pub fn cut(series: &Series, across: Option<&Series>) -> Self {
        let values = &series.values;
        let range = values.iter().fold(0.0, |most, it| (it - values[0]).abs().max(most));
        let segment = |rows| Segment::of(&Stretch { series, across, rows }, range);
        let mut segments: Vec<Segment> = Vec::new();
        for ends in partition(series).0.windows(2).take(MOST_SEGMENTS) {
            let cuts = without_strays(&Stretch { series, across, rows: ends[0]..=ends[1] });
            for next in cuts.windows(2).filter_map(|it| segment(it[0]..=it[1])) {
                // The partition knows only laws that are linear. One that is not may join several of its pieces.
                let is_curved = |it: &Segment| it.fit.law > Law::Pushed;
                let joined = segments.last().filter(|last| {
                    [last, &next].iter().all(|it| !it.is_brief())
                        && (is_curved(last) || is_curved(&next))
                });
                let joined = joined.and_then(|last| {
                    let both = segment(*last.rows.start()..=*next.rows.end())?;
                    (both.fit.bits() < last.fit.bits() + CUT + next.fit.bits()).then_some(both)
                });
                segments.truncate(segments.len() - usize::from(joined.is_some()));
                segments.push(joined.unwrap_or(next));
            }
        }
        Self { series: series.clone(), segments }
    }

    pub fn bits(&self) -> f64 {
        self.segments.iter().map(|it| CUT + it.fit.bits()).sum()
    }

    /// The last row that was cut.
    pub fn last_row(&self) -> usize {
        self.segments.last().map_or(0, |it| *it.rows.end())
    }

    /// The segment of the move that ends at a row.
    pub fn segment_at(&self, row: usize) -> Option<&Segment> {
        self.segments.get(self.segments.partition_point(|it| *it.rows.end() < row))
    }

    /// The fitted velocity of the move that ends at a row, which is free of printing's errors.
    pub fn velocity(&self, row: usize) -> f64 {
        let moving = self.segment_at(row).filter(|it| it.moves);
        moving.map_or(0.0, |it| it.fit.velocities[row.saturating_sub(it.rows.start() + 1)])
    }
}
