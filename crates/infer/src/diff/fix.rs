//! The statements of a matched segment, with the constants that keep the game's feel at the tuned rate.

use truearc_loop::{Operation, Statement};
use truearc_message::digits::rounded;

use super::alignment::Match;
use super::edit::Edit;
use super::matching::{Constant, Relation};
use super::pair::{Coordinate, Pair, Piece};
use crate::segments::{Estimate, Law};

/// A constant is shown to two deviations, but to no less than the first share of it, or more than the second.
const SHOWN: [f64; 2] = [2e-5, 0.02];
/// Two constants are one statement's if they are within this share.
const SAME: f64 = 0.05;
/// A ramp has reached a limit if the next segment goes on at its last speed, to within this many frames.
const FRAMES_TO_LIMIT: f64 = 2.0;

/// A mended statement.
#[derive(Clone)]
pub struct Line {
    pub statement: Statement,
    pub coordinate: Coordinate,
    /// What it mends, and when that is in the log nearer to the tuned rate.
    pub relation: Relation,
    pub time: f64,
}

impl Line {
    /// Whether both are the same line of the game, met twice.
    pub fn repeats(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.statement.constant[0].abs());
        let kind = |it: &Self| match it.statement.operation {
            Operation::Accelerate | Operation::MoveToward { .. } => 0,
            Operation::SetVelocity => 1,
            _ => 2,
        };
        self.coordinate == other.coordinate
            && kind(self) == kind(other)
            && (own - others).abs() <= SAME * own
    }

    pub fn code(&self, present: [bool; 3]) -> String {
        if self.statement.operation == Operation::Lift {
            // A log shows only the product of the lift and the spin.
            return format!(
                "v += lift * {} * cross(spin, v) * dt  # with the lift that a frame has now",
                self.statement.constant[0]
            );
        }
        let code = match self.coordinate {
            Coordinate::Axis(_) => return self.statement.code(present),
            _ => self.statement.on(0).code([true, false, false]),
        };
        let name = if self.coordinate == Coordinate::Distance { "speed" } else { "turn_rate" };
        let words = code.split_inclusive([' ', '(', ',']);
        words
            .map(|it| {
                if it.trim_end_matches([' ', ',']) == "v" {
                    it.replace('v', name)
                } else {
                    it.into()
                }
            })
            .collect()
    }
}

pub struct Mender<'a> {
    pub pair: &'a Pair<'a>,
    pub tuned_hz: f64,
}

impl Mender<'_> {
    /// The log that is nearer to the tuned rate.
    pub fn side(&self) -> usize {
        let off = self.pair.rates.map(|hz| (hz / self.tuned_hz).ln().abs());
        usize::from(off[1] < off[0])
    }

    pub fn lines(&self, matched: &Match) -> Vec<Line> {
        let side = if matched.twins(self.pair).is_some() { self.side() } else { 0 };
        let track = &self.pair.tracks[matched.track];
        let piece = &track.pieces[side][matched.places[side]];
        let (fit, hz) = (&piece.segment.fit, self.pair.rates[side]);
        let tuned =
            |it: &Relation, value: Estimate| value.times((self.tuned_hz / hz).powi(it.power));
        let of = |constant: Constant| matched.relations.iter().find(|it| it.constant == constant);
        let drive = of(Constant::Terminal).or(of(Constant::Push));
        let loss = of(Constant::Loss)
            .filter(|it| it.values[side].is_shown() && it.values[side].value > 0.0);
        // The share that a frame takes is the same at any rate if it is applied once a frame.
        let rate = |it: &Relation| {
            let [slow, fast] = it.values.map(|it| it.value);
            let is_per_frame = (slow / fast).ln().abs() < self.pair.ratio().ln().abs() / 2.0;
            let (share, mut hz) = (it.values[side], if is_per_frame { self.tuned_hz } else { hz });
            let mut kept = 1.0 - share.value;
            if it.edit == Some(Edit::FactorTimesDt) {
                (kept, hz) = (kept * self.pair.rates[side] / self.tuned_hz, self.tuned_hz);
            }
            let value = -kept.max(f64::EPSILON).ln() * hz;
            shown(Estimate { value, deviation: share.deviation * hz })
        };
        let target = || {
            let (drive, is_per_frame) = (drive?, loss?.edit == Some(Edit::Damping));
            let power = if drive.constant == Constant::Terminal {
                drive.power
            } else {
                drive.power - i32::from(is_per_frame)
            };
            let terminal = piece.segment.under(Law::Damped)?.terminal;
            let is_shown = terminal.is_shown() && terminal.value.abs() > SAME * piece.top_speed;
            is_shown.then(|| shown(terminal.times((self.tuned_hz / hz).powi(power))))
        };
        let statement = |it: &Relation| {
            let own = tuned(it, it.values[side]);
            let (operation, constant) = match it.constant {
                Constant::Speed if it.edit == Some(Edit::Damping) => return None,
                Constant::Speed if it.power == 0 && it.edit.is_none() => return None,
                Constant::Speed if matches!(it.edit, Some(Edit::Push(_))) => return None,
                Constant::Speed => {
                    (Operation::SetVelocity, launch(own, tuned(it, fit.push).value / hz))
                }
                Constant::Terminal | Constant::Push if matches!(it.edit, Some(Edit::Speed(_))) => {
                    (Operation::LerpVelocity { target: target()? }, rate(loss?))
                }
                Constant::Terminal | Constant::Push if it.edit == Some(Edit::Damping) => {
                    return None;
                }
                Constant::Terminal => {
                    let power = it.power
                        + i32::from(
                            loss?.values[0].value
                                < loss?.values[1].value * self.pair.ratio().sqrt(),
                        );
                    let push = piece.segment.under(Law::Damped)?.push;
                    (Operation::Accelerate, shown(push.times((self.tuned_hz / hz).powi(power))))
                }
                Constant::Push => {
                    match self.limit(piece, hz, track.coordinate).filter(|_| loss.is_none()) {
                        Some(limit) => {
                            let power = of(Constant::Speed)
                                .map_or(0, |it| it.power)
                                .max(self.move_power(matched, it));
                            let target = shown(
                                Estimate { value: limit, deviation: 0.0 }
                                    .times((self.tuned_hz / hz).powi(power)),
                            );
                            (Operation::MoveToward { target }, shown(own).abs())
                        }
                        None => (Operation::Accelerate, shown(own)),
                    }
                }
                Constant::Loss => (self.damping(matched, piece, drive, target()), rate(loss?)),
                Constant::Stiffness => (Operation::Spring, shown(own)),
                Constant::Jerk => (Operation::Accelerate, shown(it.values[side].times(hz.recip()))),
                Constant::Lift if it.edit.is_none() => return None,
                Constant::Lift => (Operation::Lift, self.tuned_hz),
                Constant::Fade => (Operation::DampSpin, shown(own)),
                Constant::Duration => return None,
            };
            let is_drive = matches!(it.constant, Constant::Push | Constant::Terminal);
            (constant != 0.0 && (own.is_shown() || !is_drive)).then_some(())?;
            let statement = Statement::new(operation, constant);
            Some(if let Coordinate::Axis(axis) = track.coordinate {
                statement.on(axis)
            } else {
                statement
            })
        };
        let line = |it: &Relation| {
            Some(Line {
                statement: statement(it)?,
                coordinate: track.coordinate,
                relation: *it,
                time: piece.segment.start,
            })
        };
        matched.relations.iter().filter(|it| !it.is_broken()).filter_map(line).collect()
    }

    /// The power of the frame rate in a speed, from that in a push that has no edit of its own.
    fn move_power(&self, _: &Match, push: &Relation) -> i32 {
        if push.edit.is_some() { 0 } else { push.power.clamp(-1, 1) }
    }

    /// The speed at which a ramp ends, if it is a run's and not a fall's.
    fn limit(&self, piece: &Piece, hz: f64, coordinate: Coordinate) -> Option<f64> {
        let falls = self.pair.logs[1].down.is_some_and(|(axis, down)| {
            coordinate == Coordinate::Axis(axis)
                && piece.segment.fit.push.value * down > 0.0
                && (piece.is_launch || piece.before.is_none())
        });
        let step = FRAMES_TO_LIMIT * piece.segment.fit.push.value.abs() / hz;
        let is_held = piece.neighbours[1].is_none() && !falls;
        piece.after.filter(|after| is_held && (after - piece.segment.last_speed()).abs() <= step)
    }

    /// A damping is a lerp if its push goes with it; and one of the position if the move has no dt either.
    fn damping(
        &self,
        matched: &Match,
        piece: &Piece,
        drive: Option<&Relation>,
        target: Option<f64>,
    ) -> Operation {
        let track = &self.pair.tracks[matched.track];
        let is_edited = |it: &Relation| it.edit == Some(Edit::Damping);
        let leaps =
            matched.relations.iter().any(|it| it.constant == Constant::Speed && is_edited(it));
        let is_per_frame = track.channels.iter().any(|it| it.series.move_power == 0);
        let is_own =
            matched.relations.iter().any(|it| it.constant == Constant::Loss && is_edited(it));
        let fit = &piece.segment.fit;
        match target {
            None if leaps => {
                let series = &track.channels[self.side()].series;
                let gap = fit.speed.times(1.0 / (series.hz * fit.loss.value));
                let deviation =
                    gap.deviation + gap.value.abs() * fit.loss.deviation / fit.loss.value;
                let value = series.values[*piece.segment.rows.start()] + gap.value;
                Operation::LerpPosition { target: Some(shown(Estimate { value, deviation })) }
            }
            _ if is_own && (leaps || is_per_frame) => Operation::LerpPosition { target: None },
            Some(target) if drive.is_some_and(is_edited) => Operation::LerpVelocity { target },
            _ => Operation::Damp,
        }
    }
}

fn within(it: Estimate) -> f64 {
    (2.0 * it.deviation).clamp(SHOWN[0] * it.value.abs(), SHOWN[1] * it.value.abs())
}

pub fn shown(it: Estimate) -> f64 {
    if it.value.is_finite() { rounded(it.value, within(it)).0 } else { 0.0 }
}

/// A jump's first move has all, half or none of a frame's `gain` in it. People type round numbers.
fn launch(speed: Estimate, gain: f64) -> f64 {
    let exact = Estimate {
        deviation: (speed.deviation.powi(2) - gain * gain / 4.0).max(0.0).sqrt(),
        ..speed
    };
    let each = [1.0, 0.0, 0.5].map(|share| rounded(speed.value - share * gain, within(exact)));
    each.into_iter().min_by_key(|it| it.1).map_or(speed.value, |it| it.0)
}
