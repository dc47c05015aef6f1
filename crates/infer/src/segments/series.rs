//! A log as frames, and one number's value after each.

use std::ops::Range;

use truearc_log::{Log, Row};
use truearc_model::vector::{difference, dot, length};

use crate::noise::{Extent, Noise, deviation};
use crate::steps::Pace;

/// Detail below these shares, of a frame's move and of the whole range, is not looked at: an engine
/// lets a resting body wobble, and no two write a formula alike.
const FINEST_OF_MOVE: f64 = 2e-4;
const FINEST_OF_RANGE: f64 = 1e-5;
/// The frames over which f32 roundings gather before a fit takes them up.
const ROUNDED_FRAMES: f64 = 16.0;
/// A body that keeps its place for a frame has stalled if it moves by this many of the log's last digit
/// on both sides. Otherwise it may only be slow.
const CLEAR_MOVE: f64 = 2.5;
/// A stall lasts no more than this many of the usual gaps between moves. A longer one is a stop.
const LONGEST_STALL: usize = 3;
/// So many stalls show a step that is not the frame's.
const FEWEST_STALLS: usize = 4;
/// A rate that is counted between drawn frames is a whole number if it is within this share of one.
const WHOLE_RATE: f64 = 0.01;
/// Values scatter if they do by this many times what is known of their noise.
const SCATTERS: f64 = 2.0;
/// A move shows a clock's jitter if it is this many times its own error.
const CLEAR_OF_ERROR: f64 = 50.0;
/// A number is whole if this share of its moves is: a landing may put it anywhere.
const MOSTLY: f64 = 0.9;

/// The rows at which the game took a step.
#[derive(Clone)]
pub struct Frames<'a> {
    pub log: &'a Log,
    /// Their places in the log.
    pub rows: Vec<usize>,
    /// The steps a second, and the rows a second. They differ if a fixed step is logged once a drawn frame.
    pub hz: f64,
    pub drawn_hz: f64,
    /// Whether every row is a whole number of equal frames after the last.
    pub is_even: bool,
    /// How far a row's time may be from that of the step that it shows.
    pub lag: f64,
}

impl<'a> Frames<'a> {
    /// The finite ones of some rows.
    pub fn of(log: &'a Log, range: Range<usize>) -> Self {
        let count = log.rows[range.clone()].iter().take_while(|row| row.is_finite()).count();
        let all: Vec<usize> = range.take(count).collect();
        let pace = (log.rows.len() > 1).then(|| Pace::of(log));
        let (drawn_hz, is_even) = pace.map_or((1.0, true), |pace| (pace.hz, pace.even));
        let frames = Self { log, rows: all, hz: drawn_hz, drawn_hz, is_even, lag: 0.0 };
        frames.without_stalls().unwrap_or(frames)
    }

    pub fn is_stepped(&self) -> bool {
        self.hz != self.drawn_hz
    }

    pub fn row(&self, frame: usize) -> &'a Row {
        &self.log.rows[self.rows[frame]]
    }

    /// The log that the fixed step would have written itself, with one row a step.
    pub fn by_step(&self) -> Log {
        let (whole, first) = (self.hz.round(), self.row(0));
        let hz = if (whole / self.hz - 1.0).abs() < WHOLE_RATE { whole } else { self.hz };
        let (mut log, mut steps) = (self.log.clone(), 0.0);
        (log.rows, log.hz) = (vec![*first], Some(hz));
        for at in 1..self.rows.len() {
            let (row, last) = (self.row(at), self.row(at - 1));
            // A body that stands shows no steps, so the clock counts them.
            let by_clock = ((row.time - first.time) * hz).floor();
            let next = if row.position == last.position { by_clock } else { steps + 1.0 };
            if next > steps {
                steps = next;
                log.rows.push(Row { time: first.time + steps / hz, ..*row });
            }
        }
        log
    }

    /// Leaves out the rows that only repeat the last, if the body is moving all the while.
    fn without_stalls(&self) -> Option<Self> {
        let moved =
            |at: usize| length(difference(self.row(at).position, self.row(at - 1).position));
        let moves: Vec<usize> = (1..self.rows.len()).filter(|&at| moved(at) > 0.0).collect();
        let mut gaps: Vec<usize> = moves.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        let longest = LONGEST_STALL * gaps.get(gaps.len() / 2)?;
        let runs = || moves.windows(2).filter(|pair| pair[1] - pair[0] <= longest);
        let quantum = |at: usize| {
            let position = self.row(at).position;
            let is_whole = position.iter().all(|part| part.fract() == 0.0);
            let own = position.map(|part| 2.0 * self.log.position.precision.error(part));
            own.into_iter().fold(f64::from(is_whole), f64::max)
        };
        let fastest = moves.iter().map(|&at| moved(at)).fold(0.0, f64::max);
        let is_clear = |pair: &&[usize]| {
            pair.iter()
                .all(|&at| moved(at) > CLEAR_MOVE * quantum(at).max(FINEST_OF_MOVE * fastest))
        };
        // At the top of a jump a move may be exactly nothing, but the body then turns round.
        let step = |at: usize| difference(self.row(at).position, self.row(at - 1).position);
        let goes_on =
            |pair: &&[usize]| pair[1] == pair[0] + 1 || dot(step(pair[0]), step(pair[1])) > 0.0;
        let clear = || runs().filter(is_clear).filter(goes_on);
        (clear().filter(|pair| pair[1] - pair[0] > 1).count() >= FEWEST_STALLS).then_some(())?;
        let time: f64 = clear().map(|pair| self.row(pair[1]).time - self.row(pair[0]).time).sum();
        let mut is_kept = vec![true; self.rows.len()];
        runs().for_each(|pair| is_kept[pair[0] + 1..pair[1]].fill(false));
        Some(Self {
            rows: self.rows.iter().zip(is_kept).filter(|it| it.1).map(|it| *it.0).collect(),
            hz: clear().count() as f64 / time,
            is_even: false,
            lag: 0.5 / self.drawn_hz,
            ..*self
        })
    }
}

/// A frame's length to a power of 0, 1 or 2. This is far quicker than `powi`.
#[inline]
pub fn power(step: f64, power: i32) -> f64 {
    [1.0, step, step * step][power as usize]
}

/// One number after each frame. Inside it the unit of time is the usual frame.
#[derive(Clone)]
pub struct Series {
    pub hz: f64,
    /// In seconds.
    pub times: Vec<f64>,
    pub values: Vec<f64>,
    /// The length of the frame that ends at each row.
    pub steps: Vec<f64>,
    /// The standard deviation of each value's own error, and its variance with what the clock adds.
    pub errors: Vec<f64>,
    pub variances: Vec<f64>,
    /// The move is the velocity times this power of the frame's length.
    pub move_power: i32,
    /// Whether its moves are whole numbers.
    pub is_whole: bool,
}

impl Series {
    pub fn on_axis(frames: &Frames, axis: usize) -> Self {
        let rows = || (0..frames.rows.len()).map(|at| frames.row(at));
        let values: Vec<f64> = rows().map(|row| row.position[axis]).collect();
        let moves = || values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&it| it != 0.0);
        let whole = moves().filter(|it| (it - it.round()).abs() < 1e-6 && it.abs() < 1e6).count();
        let is_whole = whole > 0 && whole as f64 >= MOSTLY * moves().count() as f64;
        let noise = Noise::of(frames.log, frames.is_even);
        let bounds = values.iter().map(|&value| {
            let extent = Extent { frames: ROUNDED_FRAMES, size: value.abs(), rate: 0.0 };
            noise.position(value, extent).max(0.5 * f64::from(is_whole))
        });
        let errors = bounds.map(deviation).collect();
        Self { is_whole, ..Self::new(frames, values, errors) }
    }

    /// `errors` are the values' own standard deviations, apart from what the clock does to them.
    pub fn new(frames: &Frames, values: Vec<f64>, errors: Vec<f64>) -> Self {
        let times: Vec<f64> = (0..values.len()).map(|at| frames.row(at).time).collect();
        let step = |at: usize| {
            let step = if at == 0 { 1.0 } else { (times[at] - times[at - 1]) * frames.hz };
            if frames.is_even { step.round() } else { step }
        };
        let steps: Vec<f64> = (0..values.len()).map(step).collect();
        let range = values.iter().fold(0.0, |most, value| (value - values[0]).abs().max(most));
        let lag = frames.lag + if frames.is_even { 0.0 } else { frames.log.time_error };
        let moved = |at: usize| values.get(at).map_or(0.0, |it| it - values[at.saturating_sub(1)]);
        let variance = |(at, error): (usize, &f64)| {
            // The lesser of the moves on either side, which leaves out a teleport.
            let moved = moved(at).abs().min(moved(at + 1).abs());
            let unseen = moved * (FINEST_OF_MOVE + deviation(lag) * frames.hz);
            libm::hypot(*error, unseen + FINEST_OF_RANGE * range).max(1e-100).powi(2)
        };
        let variances = errors.iter().enumerate().map(variance).collect();
        Self {
            hz: frames.hz,
            times,
            values,
            steps,
            errors,
            variances,
            move_power: 1,
            is_whole: false,
        }
    }

    /// Some of its rows.
    pub fn part(&self, rows: Range<usize>) -> Self {
        let [times, values, steps, errors, variances] =
            [&self.times, &self.values, &self.steps, &self.errors, &self.variances]
                .map(|it| it[rows.clone()].to_vec());
        Self { times, values, steps, errors, variances, ..*self }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_even(&self) -> bool {
        self.steps.iter().all(|&step| step == 1.0)
    }

    /// What the velocity is multiplied by in the move that ends at a row.
    pub fn span(&self, at: usize) -> f64 {
        power(self.steps[at], self.move_power)
    }

    /// The velocity of the move that ends at a row.
    pub fn velocity(&self, at: usize) -> f64 {
        (self.values[at] - self.values[at - 1]) / self.span(at)
    }

    /// Allows for the scatter that the values show, or for a `known` one. On even frames that is a sensor's,
    /// and the same everywhere. On uneven ones it is a clock's that is not the game's own, and goes as the
    /// speed. Returns whether it is a sensor's, and clearly more than printing accounts for.
    pub fn allow_for_scatter(&mut self, known: Option<f64>) -> bool {
        let is_sensor = known.is_some() || self.is_even();
        let unit = |at: usize| {
            if is_sensor {
                1.0
            } else {
                (self.values[at] - self.values[at.saturating_sub(1)]).abs()
            }
        };
        let units: Vec<f64> =
            (0..self.len()).map(|at| unit(at).min(unit((at + 1).min(self.len() - 1)))).collect();
        let scatter = known.unwrap_or_else(|| self.scatter(&units, is_sensor));
        let scatters = is_sensor && self.variances.iter().all(|it| scatter > SCATTERS * it.sqrt());
        self.variances
            .iter_mut()
            .zip(units)
            .for_each(|(it, unit)| *it = it.max((scatter * unit).powi(2)));
        scatters
    }

    /// The standard deviation of independent errors in the values, each in its own unit, or 0 if they show none.
    ///
    /// A fourth divided difference takes out any cubic. Scaled to unit weight, what is left has the
    /// errors' own deviation, and its median ignores the few rows at a contact. Errors make it change
    /// sign four times in five; a smooth curve's hardly ever does.
    fn scatter(&self, units: &[f64], is_sensor: bool) -> f64 {
        const MEDIAN_OF_NORMAL: f64 = 0.6745;
        const FEWEST: usize = 8;
        let difference = |(times, values): (&[f64], &[f64])| {
            let others = |at: usize| (0..5).filter(move |&other| other != at);
            let weight = |at: usize| {
                others(at).map(|it| (times[4] - times[0]) / (times[at] - times[it])).product()
            };
            let weights: [f64; 5] = std::array::from_fn(weight);
            let terms = weights.iter().zip(values).map(|(weight, it)| weight * (it - values[0]));
            terms.sum::<f64>() / weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
        };
        // The clock by which the body moves.
        let times: Vec<f64> = (0..self.len())
            .scan(0.0, |time, at| {
                *time += self.span(at);
                Some(*time)
            })
            .collect();
        let windows = times.windows(5).zip(self.values.windows(5)).zip(units.iter().skip(2));
        // A row whose own error is not well below its unit says nothing of a clock.
        let windows = windows.zip(self.errors.iter().skip(2)).filter(|(((_, it), unit), error)| {
            it[0] != it[4] && (is_sensor || **unit > CLEAR_OF_ERROR * **error)
        });
        let mut left: Vec<f64> =
            windows.map(|((window, unit), _)| difference(window) / unit).collect();
        let flips = left.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        if left.len() < FEWEST || flips * 2 < left.len() {
            return 0.0;
        }
        let middle = left.len() / 2;
        let median = left.select_nth_unstable_by(middle, |a, b| a.abs().total_cmp(&b.abs())).1;
        median.abs() / MEDIAN_OF_NORMAL
    }
}
