//! Two logs of one game, and how a number in one stands to the same number in the other.
//!
//! A correct loop has the same numbers per second, to first order. One that is applied once a frame
//! grows with the rate, and one with a dt too many shrinks with it.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_model::vector::AXIS_NAMES;

use crate::phases::Measured;

pub const MOVE: &str = "p += v * dt";

/// Rates that are nearer than this ratio are one: uneven frames move a log's mean by as much.
const DISTINCT_RATES: f64 = 1.02;

pub fn are_distinct([slow, fast]: [f64; 2]) -> bool {
    fast > DISTINCT_RATES * slow
}

/// How a number at the higher rate stands to the same at the lower.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// It goes as this power of the frame rate.
    Power(i32),
    /// The rows do not settle it.
    Open,
    Other,
}

/// What a stretch of the two logs shows.
pub enum Finding {
    Agrees,
    Bugs(Vec<Diagnosis>),
    Differs,
}

/// The lower rate is first.
pub struct Pair<'a> {
    pub measured: [&'a Measured<'a>; 2],
    pub rates: [f64; 2],
    pub is_even: bool,
}

impl<'a> Pair<'a> {
    pub fn new(measured: [&'a Measured<'a>; 2], rates: [f64; 2]) -> Self {
        Self { measured, rates, is_even: measured.iter().all(|it| it.is_even) }
    }

    /// `values` may each be off by `slack`.
    pub fn scaling(&self, values: [f64; 2], slack: [f64; 2]) -> Scaling {
        let ratio = self.rates[1] / self.rates[0];
        // How far the frame rate over one stretch may be from the mean, as a share.
        let unevenness = if self.is_even { 0.01 } else { 0.04 };
        let fits = |&power: &i32| {
            let factor = ratio.powi(power);
            (values[1] - values[0] * factor).abs()
                <= slack[1] + slack[0] * factor + unevenness * values[1].abs()
        };
        // However loose the numbers are, a power that they are far from is not shown.
        let is_near = |power: i32| {
            power == 0 || ((values[1] / values[0]).log(ratio) - f64::from(power)).abs() < 0.5
        };
        match [0, 1, -1, 2, -2].into_iter().filter(fits).collect::<Vec<_>>()[..] {
            [] => Scaling::Other,
            [power] if is_near(power) => Scaling::Power(power),
            [power, _] if power != 0 && !fits(&-power) && is_near(power) => Scaling::Power(power),
            _ => Scaling::Open,
        }
    }

    pub fn both(&self, values: [f64; 2]) -> String {
        let [own, rates] = [values, self.rates].map(|pair| pair.map(brief));
        format!("{} at {} Hz and {} at {} Hz", own[0], rates[0], own[1], rates[1])
    }

    /// The log whose numbers a game was likelier tuned to: the one nearer to 60 Hz.
    pub fn tuned(&self) -> usize {
        usize::from((self.rates[1] / 60.0).ln().abs() < (self.rates[0] / 60.0).ln().abs())
    }
}

/// The code that adds `amount` to the velocity on an axis.
pub fn add_once(axis: usize, amount: f64) -> String {
    let sign = if amount < 0.0 { '-' } else { '+' };
    format!("v.{} {sign}= {}", AXIS_NAMES[axis], brief(amount.abs()))
}

/// The code that applies an acceleration.
pub fn add(axis: usize, acceleration: f64) -> String {
    add_once(axis, acceleration) + " * dt"
}

/// A move that goes as `power` of the frame rate.
pub fn wrong_move(power: i32, evidence: &str) -> Diagnosis {
    let (cause, trouble) = match power {
        1 => (Cause::MissingDt, "lacks dt"),
        _ => (Cause::ExtraDt, "is multiplied by dt once too often"),
    };
    Diagnosis::new(cause, format!("the move {trouble}: {evidence}"), "the move takes one dt", MOVE)
}
