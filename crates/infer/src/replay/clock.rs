//! Which of a loop's steps each row shows, and how long the loop takes a step to be.

use truearc_log::{Log, Row};

use crate::steps::Pace;

/// The rates that games run at and are tuned at, the commonest first.
pub const COMMON_RATES: [f64; 7] = [60.0, 30.0, 50.0, 120.0, 144.0, 100.0, 240.0];
/// The most frames of one replay.
pub const MOST_FRAMES: f64 = 4e6;
/// A rate that is given beside uneven rows is their mean, unless it is off by more than this share.
const SAME_RATE: f64 = 0.25;
/// How far an accumulator that sums its frames in f32 may be from the clock, in steps.
const ACCUMULATED_ERROR: f64 = 0.02;

/// A sound way to keep time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hz: f64,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// Each frame is one step, of the frame's own length.
    Frames,
    /// The rows fall on some of the fixed steps.
    Steps,
    /// A row is a drawn frame, and shows the last of the fixed steps that are due.
    Latest,
    /// It shows a blend of the last two.
    Interpolated,
}

/// A wrong length of step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timestep {
    /// Every frame steps by `1 / hz`. The buttons keep to real time, or else to those steps.
    Fixed { hz: f64, times_buttons: bool },
    /// Steps of `1 / hz` are taken when they are due, and the time that is left over is forgotten.
    /// That may be before a second step of the same frame, or after it.
    DropsRemainder { hz: f64, most_steps: usize },
}

/// The steps that one frame takes.
#[derive(Clone, Copy)]
pub struct Steps {
    pub time: f64,
    pub h: f64,
    pub count: usize,
}

impl Timestep {
    /// What it makes of the step that a frame should take. `owed` is its accumulator, and `tie` is
    /// the side to which rounding settles a step that is just due.
    pub fn steps(self, right: Steps, frame: usize, owed: &mut f64, tie: i8) -> Steps {
        match self {
            Self::Fixed { hz, times_buttons } => {
                let time = if times_buttons { frame as f64 / hz } else { right.time };
                Steps { time, h: 1.0 / hz, count: 1 }
            }
            Self::DropsRemainder { hz, most_steps } => {
                let due = (*owed + right.h) * hz * (1.0 + f64::from(tie) * f64::from(f32::EPSILON));
                *owed = if due < 1.0 { *owed + right.h } else { 0.0 };
                Steps { h: 1.0 / hz, count: most_steps.min(due as usize), ..right }
            }
        }
    }
}

/// The frames that a log's rows fall on.
pub struct Frames {
    pub hz: f64,
    /// When each starts, if they are uneven.
    starts: Vec<f64>,
    /// For each row, those before it.
    before: Vec<usize>,
    time_error: f64,
}

impl Frames {
    pub fn of(log: &Log, pace: &Pace) -> Self {
        let first = log.rows[0].time;
        // Frames before the first row are taken as even.
        let lead = (first * pace.hz).round().max(f64::from(!pace.even && first > 0.0)) as usize;
        let mut starts = Vec::new();
        if !pace.even && lead <= MOST_FRAMES as usize {
            starts.extend((0..lead).map(|frame| first * frame as f64 / lead as f64));
            starts.extend(log.rows.iter().map(|row| row.time));
        }
        let before = pace.since_first.iter().map(|&it| lead.saturating_add(it as usize)).collect();
        Self { hz: pace.hz, starts, before, time_error: log.time_error }
    }

    pub fn are_even(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn first_length(&self) -> f64 {
        self.span(Clock { hz: self.hz, sampling: Sampling::Frames }, 0).1
    }

    /// The clocks that may have made the rows, the likeliest first. `stated` is the scenario's rate.
    pub fn clocks(&self, log: &Log, stated: f64) -> Vec<Clock> {
        let own = Clock { hz: self.hz, sampling: Sampling::Frames };
        let is_own =
            |hz: f64| hz == self.hz || !self.are_even() && (hz / self.hz - 1.0).abs() < SAME_RATE;
        let stepped =
            |hz: f64| if is_own(hz) { own } else { Clock { hz, sampling: Sampling::Steps } };
        let mut clocks: Vec<Clock> = Pace::rates(log, stated).into_iter().map(stepped).collect();
        let others = COMMON_RATES.into_iter().filter(|&hz| hz != stated);
        for hz in [stated].into_iter().chain(others).filter(|&hz| hz != self.hz || !self.are_even())
        {
            clocks.extend(
                [Sampling::Latest, Sampling::Interpolated].map(|sampling| Clock { hz, sampling }),
            );
        }
        clocks
    }

    /// When a step starts, and its length.
    pub fn span(&self, clock: Clock, step: usize) -> (f64, f64) {
        let starts = if clock.sampling == Sampling::Frames { &self.starts[..] } else { &[] };
        match starts.get(step..step.saturating_add(2)) {
            Some(&[start, end]) => (start, end - start),
            _ => (starts.last().copied().unwrap_or(step as f64 / clock.hz), 1.0 / clock.hz),
        }
    }

    /// The start of the step that comes `count` after the first at or after `time`.
    pub fn later_by(&self, clock: Clock, time: f64, count: usize) -> f64 {
        let first = if clock.sampling == Sampling::Frames && !self.are_even() {
            self.starts.partition_point(|&start| start < time - self.time_error)
        } else {
            (time * clock.hz - ACCUMULATED_ERROR).ceil() as usize
        };
        self.span(clock, first.saturating_add(count)).0
    }

    /// The steps before a row, and the share of the next that is due by then. That is `None` where
    /// rounding decides whether the last was taken.
    pub fn steps_before(&self, clock: Clock, rows: &[Row], row: usize) -> (usize, Option<f64>) {
        let due = rows[row].time * clock.hz;
        match clock.sampling {
            Sampling::Frames => (self.before[row], Some(0.0)),
            Sampling::Steps => {
                let lead = (rows[0].time * clock.hz).round();
                ((lead + (due - rows[0].time * clock.hz).round()) as usize, Some(0.0))
            }
            Sampling::Interpolated => (due as usize, Some(due.fract())),
            Sampling::Latest => {
                let doubt = ACCUMULATED_ERROR + self.time_error * clock.hz;
                let steps = (due + doubt).floor();
                (steps as usize, Some(due - steps).filter(|&share| share > doubt))
            }
        }
    }
}
