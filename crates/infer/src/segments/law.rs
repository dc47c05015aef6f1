//! What a frame does in one segment: a small loop, run from the segment's start and fitted to its rows.

use std::ops::RangeInclusive;

use super::columns::{Columns, EVEN};
use super::regression::Regression;
use super::series::{Series, power};
use crate::correlation::{correlation, widening};
use crate::least_squares;
use crate::score::{CONSTANT, digits, misfit};

const MOST_ITERATIONS: usize = 12;
/// Misses that follow a pattern count for no fewer independent ones than this.
const FEWEST_INDEPENDENT: f64 = 8.0;
/// Misses under this share of the noise are no pattern to speak of.
const NEGLIGIBLE: f64 = 0.7;

/// The statements of a segment's loop. The simplest are first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Law {
    Still,
    Steady,
    /// `v += push * dt`
    Pushed,
    /// `v += (push - loss * v) * dt`, which is also a lerp towards `push / loss`.
    Damped,
    /// The push grows steadily, as a force does that is never cleared.
    Growing,
    Sprung,
    /// A push, and a lift that is a fading multiple of another axis's velocity.
    Lifted,
    /// A spring whose anchor moves.
    Following,
}

/// The place of each constant in a fit.
const START: usize = 0;
const SPEED: usize = 1;
const PUSH: usize = 2;
const LOSS: usize = 3;
const STIFFNESS: usize = 4;
const JERK: usize = 5;
const LIFT: usize = 6;
const FADE: usize = 7;

impl Law {
    fn constants(self) -> &'static [usize] {
        match self {
            Self::Still => &[START],
            Self::Steady => &[START, SPEED],
            Self::Pushed => &[START, SPEED, PUSH],
            Self::Damped => &[START, SPEED, PUSH, LOSS],
            Self::Growing => &[START, SPEED, PUSH, LOSS, JERK],
            Self::Sprung => &[START, SPEED, PUSH, LOSS, STIFFNESS],
            Self::Lifted => &[START, SPEED, PUSH, LIFT, FADE],
            Self::Following => &[START, SPEED, PUSH, LOSS, STIFFNESS, JERK],
        }
    }
}

/// A measured number and its standard deviation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub value: f64,
    pub deviation: f64,
}

impl Estimate {
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, deviation: self.deviation * factor.abs() }
    }

    /// Whether it is three deviations from zero.
    pub fn is_shown(self) -> bool {
        self.value.abs() > 3.0 * self.deviation
    }
}

/// A law's constants, in seconds at the series' own rate.
#[derive(Clone, Debug)]
pub struct Fit {
    pub law: Law,
    /// The velocity of the first move.
    pub speed: Estimate,
    pub push: Estimate,
    /// The share of the velocity that one frame takes.
    pub loss: Estimate,
    /// The velocity at which the push and the loss balance.
    pub terminal: Estimate,
    pub stiffness: Estimate,
    pub jerk: Estimate,
    pub lift: Estimate,
    pub fade: Estimate,
    /// The velocity of each move.
    pub velocities: Vec<f64>,
    /// The root mean square of the misses, and that which noise accounts for.
    pub residual: f64,
    pub floor: f64,
    /// The price of the constants, and of the misses.
    pub constant_bits: f64,
    pub miss_bits: f64,
    /// The share of the misses that counts as independent.
    independence: f64,

    /// In frames, and in the order of their places.
    constants: [f64; 8],
}

impl Fit {
    pub fn bits(&self) -> f64 {
        self.constant_bits + self.miss_bits
    }

    /// Whether a frame takes nearly all of the velocity, which is then no drag but an odd first frame.
    pub fn forgets(&self) -> bool {
        const ALL_BUT: f64 = 0.12;
        (self.loss.value - 1.0).abs() < ALL_BUT
    }

    /// Whether the rows show the constant that its law adds.
    pub fn is_shown(&self) -> bool {
        match self.law {
            Law::Still | Law::Steady => true,
            Law::Pushed => self.push.is_shown(),
            Law::Damped => self.loss.is_shown(),
            Law::Growing => self.jerk.is_shown(),
            Law::Lifted => self.lift.is_shown(),
            // A velocity that is forgotten at once makes a spring of any lerp.
            Law::Sprung | Law::Following => self.stiffness.is_shown() && !self.forgets(),
        }
    }

    /// Whether its further constants are worth their price. Any constant takes up some of a pattern,
    /// so what it saves counts only for the independent misses.
    pub fn improves_on(&self, simpler: &Self) -> bool {
        let each = self.constant_bits / (self.law.constants().len() - 1).max(1) as f64;
        let further = self.law.constants().len() as f64 - simpler.law.constants().len() as f64;
        self.independence * (simpler.miss_bits - self.miss_bits) > further * each
    }
}

/// Some rows of a series. `across` is the other axis of its plane, if it has one.
#[derive(Clone)]
pub struct Stretch<'a> {
    pub series: &'a Series,
    pub across: Option<&'a Series>,
    pub rows: RangeInclusive<usize>,
}

/// How a loop uses the length of a frame. Only uneven frames show it.
#[derive(Clone, Copy)]
struct Style {
    /// Its powers in the push, and in the loss or the lift.
    powers: [i32; 2],
    /// The share of a frame's change of velocity that its move lacks: 1 if the move comes first.
    lag: f64,
}

const PLAIN: Style = Style { powers: [1, 1], lag: 0.0 };
const POWERS: [[i32; 2]; 5] = [[0, 1], [2, 1], [0, 0], [1, 0], [2, 0]];
const LAGS: [f64; 2] = [0.5, 1.0];
/// The fades from which a lift is fitted, over the whole segment.
const FADES: [f64; 4] = [0.0, 1.0, 2.0, 3.0];
/// It is narrowed down to this, if the nearest of those misses by less than so many times the noise.
const FINEST_FADE: f64 = 0.02;
const HOPEFUL: f64 = 100.0;
/// A fit that is within this share of the noise is not improved on.
const EXACT: f64 = 0.1;

impl Stretch<'_> {
    pub fn fit(&self, law: Law) -> Option<Fit> {
        let moves = self.rows.end() - self.rows.start();
        // A law must leave a row over to test it, but any one move is steady.
        (moves >= law.constants().len() || law <= Law::Steady).then_some(())?;
        (law != Law::Lifted || self.across.is_some()).then_some(())?;
        let mut guess = self.guess(law);
        if law == Law::Lifted {
            guess = self.with_best_fade(guess)?;
        }
        let mut best = (PLAIN, self.descend(law, law.constants(), PLAIN, guess)?);
        let is_even = self.series.steps[self.rows.clone()].iter().all(|&step| step == 1.0);
        if is_even || law <= Law::Steady {
            return Some(best.1);
        }
        let count = match law {
            Law::Pushed => 2,
            Law::Damped | Law::Lifted => POWERS.len(),
            Law::Growing => 1,
            _ => 0,
        };
        let powers = POWERS[..count].iter().map(|&powers| (Some(powers), 0.0));
        for (powers, lag) in powers.chain(LAGS.map(|lag| (None, lag))) {
            let style = Style { powers: powers.unwrap_or(best.0.powers), lag };
            if best.1.residual > EXACT * best.1.floor
                && let Some(other) = self.descend(law, law.constants(), style, best.1.constants)
                && other.residual < best.1.residual
            {
                best = (style, other);
            }
        }
        Some(best.1)
    }

    /// Lift and gravity are so alike that a descent on all of the constants crawls. With the fade held, the
    /// rest are linear, so the fade is searched for alone.
    fn with_best_fade(&self, mut guess: [f64; 8]) -> Option<[f64; 8]> {
        let moves = (self.rows.end() - self.rows.start()) as f64;
        let mut held = |fade: f64| {
            guess[FADE] = fade / moves;
            Some((fade, self.descend(Law::Lifted, &Law::Lifted.constants()[..4], PLAIN, guess)?))
        };
        let nearer = |a: &(f64, Fit), b: &(f64, Fit)| a.1.residual.total_cmp(&b.1.residual);
        let mut best = FADES.into_iter().filter_map(&mut held).min_by(nearer)?;
        let mut step = FADES[1] / 2.0;
        while step > FINEST_FADE && (EXACT..HOPEFUL).contains(&(best.1.residual / best.1.floor)) {
            let beside = [best.0 - step, best.0 + step].into_iter().filter_map(&mut held);
            (best, step) = (beside.chain([best]).min_by(nearer)?, step / 2.0);
        }
        Some(best.1.constants)
    }

    /// The constants by linear regression, with the logged velocity in place of the loop's.
    fn guess(&self, law: Law) -> [f64; 8] {
        let (series, start) = (self.series, *self.rows.start());
        let (mut columns, mut regression) =
            (Columns::<EVEN>::new(start), Regression::<EVEN>::new());
        for at in self.rows.clone() {
            if at > start {
                columns.advance(series, at);
            }
            let used = |column: usize| f64::from(law.constants().contains(&column));
            let row = std::array::from_fn(|column| columns.position[column] * used(column));
            regression.add(row, series.values[at] - series.values[start]);
        }
        let found = regression.coefficients();
        std::array::from_fn(|at| found.get(at).copied().unwrap_or(0.0))
    }

    /// Runs the loop, and gives `visit` each row with the position and the velocity there.
    fn run(
        &self,
        Style { powers, lag }: Style,
        constants: &[f64; 8],
        mut visit: impl FnMut(usize, f64, f64),
    ) {
        let (series, start) = (self.series, *self.rows.start());
        let [mut position, mut velocity, push, loss, stiffness, jerk, lift, fade] = *constants;
        let mut elapsed = 0.0;
        visit(start, position, velocity);
        for at in start + 1..=*self.rows.end() {
            if at > start + 1 {
                let step = series.steps[at];
                let turning = self.across.filter(|_| lift != 0.0);
                let turning =
                    turning.map_or(0.0, |it| it.velocity(at - 1) * libm::exp(-fade * elapsed));
                // A force that piles up does so once a frame.
                elapsed += if jerk == 0.0 { step } else { power(step, powers[0]) };
                velocity += push * power(step, powers[0])
                    + (lift * turning - loss * velocity) * power(step, powers[1])
                    + (jerk * elapsed - stiffness * position) * step;
            }
            let unseen = lag
                * (push - loss * velocity - stiffness * position + jerk * elapsed)
                * (series.steps[at] - 1.0);
            position += (velocity - unseen) * series.span(at);
            visit(at, position, velocity);
        }
    }

    fn descend(&self, law: Law, free: &[usize], style: Style, guess: [f64; 8]) -> Option<Fit> {
        let series = self.series;
        let values = &series.values[self.rows.clone()];
        let count = values.len() as f64;
        let floor = (series.variances[self.rows.clone()].iter().sum::<f64>() / count).sqrt();
        let travel = values.iter().fold(floor, |most, it| (it - values[0]).abs().max(most));
        // Each constant's unit is a power of the length and of the time.
        let sizes = [travel, travel / count, travel / count.powi(2), 1.0 / count];
        let sizes =
            [sizes, [count.powi(-2), travel / count.powi(3), 1.0 / count, 1.0 / count]].concat();

        let with = |found: &[f64]| {
            let mut constants = guess;
            free.iter().zip(found).for_each(|(&at, &value)| constants[at] = value);
            constants
        };
        let start: Vec<f64> = free.iter().map(|&at| guess[at]).collect();
        let nudges: Vec<f64> = free.iter().map(|&at| 1e-7 * sizes[at]).collect();
        let found = least_squares::solve(&start, &nudges, MOST_ITERATIONS, |found| {
            let mut misses = Vec::with_capacity(values.len());
            self.run(style, &with(found), |at, position, _| {
                misses.push((values[0] + position - series.values[at]) / floor);
            });
            Some(misses)
        })?;

        let (constants, hz) = (with(&found.values), series.hz);
        let freedom = (count - free.len() as f64).max(0.0);
        let squares = found.misses.norm_squared();
        let (spread, alike) = ((squares / freedom.max(1.0)).sqrt(), correlation(&found.misses, 1));
        let blur = (spread * widening(alike)).max(1.0);
        let estimate = |at: usize, unit: f64| {
            let deviation = free.iter().position(|&it| it == at).map(|it| found.deviations[it]);
            Estimate { value: constants[at], deviation: blur * deviation.unwrap_or(0.0) }
                .times(unit)
        };
        let terminal = constants[PUSH] / constants[LOSS];
        let terminal = (law == Law::Damped && terminal.is_finite()).then(|| {
            let deviation = found.deviation_of(&[0.0, 0.0, 1.0, -terminal]) / constants[LOSS].abs();
            Estimate { value: terminal, deviation: blur * deviation }.times(hz)
        });
        let mut velocities = Vec::with_capacity(values.len());
        self.run(style, &constants, |_, _, velocity| velocities.push(velocity * hz));
        velocities.remove(0);
        Some(Fit {
            law,
            speed: estimate(SPEED, hz),
            push: estimate(PUSH, hz * hz),
            loss: estimate(LOSS, 1.0),
            terminal: terminal.unwrap_or(Estimate { value: 0.0, deviation: f64::INFINITY }),
            stiffness: estimate(STIFFNESS, hz * hz),
            jerk: estimate(JERK, hz.powi(3)),
            lift: estimate(LIFT, hz),
            fade: estimate(FADE, hz),
            constants,
            velocities,
            residual: floor * (squares / count).sqrt(),
            floor,
            constant_bits: (free.len() - 1) as f64
                * (CONSTANT + digits(travel, floor * spread.max(1.0))),
            miss_bits: misfit(squares, freedom, 1.0),
            independence: if spread < NEGLIGIBLE {
                1.0
            } else {
                widening(alike).powi(-2).max(FEWEST_INDEPENDENT / count).min(1.0)
            },
        })
    }
}
