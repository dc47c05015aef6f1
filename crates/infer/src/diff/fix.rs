//! The statements of a matched segment, with the constants that keep the game's feel at the tuned rate.

use truearc_loop::{Operation, Statement};
use truearc_message::digits::rounded;

use super::alignment::Match;
use super::coordinate::Coordinate;
use super::edit::Edit;
use super::pair::{Pair, Piece, Track};
use super::relation::{Constant, Relation};
use crate::segments::{Estimate, Law};

/// A constant is shown to two deviations, but to no less than the first share of it, or more than the second.
const SHOWN: [f64; 2] = [2e-5, 0.02];
/// A lerp's target is zero if it is under this share of the top speed.
const NO_TARGET: f64 = 0.05;

/// A mended statement.
#[derive(Clone)]
pub struct Line {
    pub statement: Statement,
    pub coordinate: Coordinate,
    /// What it mends, and when that is in the log nearer to the tuned rate.
    pub relation: Relation,
    pub time: f64,
}

/// One match, as the log that is nearer to the tuned rate has it.
pub struct Mending<'a> {
    pair: &'a Pair<'a>,
    matched: &'a Match,
    tuned_hz: f64,
    side: usize,
    track: &'a Track,
    piece: &'a Piece,
}

impl<'a> Mending<'a> {
    pub fn new(pair: &'a Pair<'a>, matched: &'a Match, tuned_hz: f64) -> Self {
        let side = if matched.twins(pair).is_some() { pair.nearest(tuned_hz) } else { 0 };
        let track = &pair.tracks[matched.track];
        Self {
            pair,
            matched,
            tuned_hz,
            side,
            track,
            piece: &track.pieces[side][matched.places[side]],
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let line = |relation: &Relation| {
            let (operation, constant) = self.statement(relation).filter(|it| it.1 != 0.0)?;
            let (coordinate, time) = (self.track.coordinate, self.piece.segment.start);
            Some(Line {
                statement: Statement::new(operation, constant),
                coordinate,
                relation: *relation,
                time,
            })
        };
        self.matched.relations.iter().filter(|it| !it.is_broken()).filter_map(line)
    }

    fn relation(&self, constant: Constant) -> Option<&Relation> {
        self.matched.relations.iter().find(|it| it.constant == constant)
    }

    /// A number of this log, at the tuned rate, if it goes as a power of the frame rate.
    fn tuned(&self, value: Estimate, power: i32) -> Estimate {
        value.times((self.tuned_hz / self.pair.logs[self.side].frames.drawn_hz).powi(power))
    }

    fn statement(&self, relation: &Relation) -> Option<(Operation, f64)> {
        let (own, edit) = (self.tuned(relation.values[self.side], relation.power), relation.edit);
        match relation.constant {
            Constant::Speed => self.speed(relation, own),
            Constant::Push | Constant::Terminal => self.push(relation, own),
            Constant::Loss => Some((self.damping(), self.rate()?)),
            Constant::Stiffness => Some((Operation::Spring, shown(own))),
            // What piles up in a second is one frame's force for each of its frames.
            Constant::Jerk => {
                let force = relation.values[self.side].times(self.pair.rates[self.side].recip());
                edit.map(|_| (Operation::Accelerate, shown(force)))
            }
            Constant::Lift => edit.map(|_| (Operation::Lift, self.tuned_hz)),
            Constant::Fade => Some((Operation::DampSpin, shown(own))),
            Constant::Duration => None,
        }
    }

    fn speed(&self, relation: &Relation, own: Estimate) -> Option<(Operation, f64)> {
        let is_own = match relation.edit {
            None => relation.power != 0,
            Some(edit) => matches!(edit, Edit::Speed(_) | Edit::WholePosition),
        };
        // A speed that a ramp or a lerp comes to is in that statement.
        // One that is seen once, in a body that was moving, is a bounce's and no constant of the loop.
        let piece = self.piece;
        let is_set = piece.recurs || relation.is_added || piece.before.is_none_or(|it| it == 0.0);
        (is_own && (piece.is_launch && is_set || relation.edit.is_some())).then_some(())?;
        let push = self.tuned(self.piece.segment.fit.push, relation.power).value;
        // The first move has all, none or half of a frame's push in it. People type round numbers.
        let each =
            [1.0, 0.0, 0.5].map(|share| own.value - share * push / self.pair.rates[self.side]);
        let roundest =
            each.map(|speed| rounded(speed, within(own))).into_iter().min_by_key(|it| it.1)?;
        Some((
            if relation.is_added { Operation::Impulse } else { Operation::SetVelocity },
            roundest.0,
        ))
    }

    fn push(&self, relation: &Relation, own: Estimate) -> Option<(Operation, f64)> {
        match (relation.edit, self.loss()) {
            // It is a part of the lerp.
            (Some(Edit::Damping), _) => None,
            (Some(Edit::Speed(_)), _) => {
                Some((Operation::LerpVelocity { target: self.target()? }, self.rate()?))
            }
            (_, Some(loss)) if relation.constant == Constant::Terminal => {
                let push = self.piece.segment.under(Law::Damped)?.push;
                self.target()?;
                Some((Operation::Accelerate, shown(self.tuned(push, relation.power + loss.power))))
            }
            _ if !own.is_shown() => None,
            (_, None) => {
                Some(self.limit(relation).map_or((Operation::Accelerate, shown(own)), |target| {
                    (Operation::MoveToward { target }, shown(own).abs())
                }))
            }
            _ => Some((Operation::Accelerate, shown(own))),
        }
    }

    /// The speed at which a ramp is held, if it is a run's and not a fall's.
    fn limit(&self, push: &Relation) -> Option<f64> {
        let piece = self.piece;
        let pulls_down = self
            .pair
            .down_on(self.track)
            .is_some_and(|down| piece.segment.fit.push.value * down > 0.0);
        let falls = pulls_down && (piece.is_launch || piece.before.is_none());
        let is_limited = self.matched.twins(self.pair)?.iter().any(|it| it.meets_limit);
        let limit =
            piece.after.filter(|_| is_limited && !falls && piece.neighbours[1].is_none())?;
        // Only an edit to the whole loop scales the limit too.
        let power = if push.edit.is_some() { 0 } else { push.power.signum() };
        Some(shown(
            self.tuned(
                Estimate { value: limit, deviation: piece.segment.fit.speed.deviation },
                power,
            ),
        ))
    }

    fn loss(&self) -> Option<&Relation> {
        self.relation(Constant::Loss)
            .filter(|it| it.values[self.side].is_shown() && it.values[self.side].value > 0.0)
    }

    /// The decay rate that takes as much in a frame of the tuned rate as the loop does.
    fn rate(&self) -> Option<f64> {
        let (loss, own_hz) = (self.loss()?, self.pair.rates[self.side]);
        let share = loss.values[self.side];
        let (kept, hz) = match loss.edit {
            Some(Edit::FactorTimesDt) => {
                ((1.0 - share.value) * own_hz / self.tuned_hz, self.tuned_hz)
            }
            _ => (1.0 - share.value, if loss.power == 1 { self.tuned_hz } else { own_hz }),
        };
        (kept > 0.0).then(|| {
            shown(Estimate { value: -libm::log(kept) * hz, deviation: share.deviation * hz })
        })
    }

    fn drive(&self) -> Option<&Relation> {
        self.relation(Constant::Terminal).or(self.relation(Constant::Push))
    }

    /// The speed that a damped segment tends to, unless that is zero.
    fn target(&self) -> Option<f64> {
        let (drive, terminal) = (self.drive()?, self.piece.segment.under(Law::Damped)?.terminal);
        let power =
            drive.power - if drive.constant == Constant::Push { self.loss()?.power } else { 0 };
        let is_shown =
            terminal.is_shown() && terminal.value.abs() > NO_TARGET * self.piece.top_speed;
        is_shown.then(|| shown(self.tuned(terminal, power)))
    }

    /// A damping is a lerp if its push goes with it; and one of the position if the move has no dt either.
    fn damping(&self) -> Operation {
        let is_edited = |it: Option<&Relation>| it.is_some_and(|it| it.edit == Some(Edit::Damping));
        let leaps = is_edited(self.relation(Constant::Speed));
        let moves_by_frame = self.track.channels.iter().any(|it| it.series.move_power == 0);
        match self.target() {
            None if leaps => Operation::LerpPosition { target: self.resting_place() },
            _ if leaps || moves_by_frame && is_edited(self.loss()) => {
                Operation::LerpPosition { target: None }
            }
            Some(target) if is_edited(self.drive()) => Operation::LerpVelocity { target },
            _ => Operation::Damp,
        }
    }

    /// Where a lerp of the position ends, if the log has no other target for it.
    fn resting_place(&self) -> Option<f64> {
        let is_only = self.pair.tracks.iter().all(|it| it.pieces[self.side].len() == 1);
        let (fit, series) =
            (self.piece.segment.under(Law::Damped)?, &self.track.channels[self.side].series);
        let gap = fit.speed.times(1.0 / (series.hz * fit.loss.value));
        let deviation = gap.deviation + gap.value.abs() * fit.loss.deviation / fit.loss.value;
        is_only.then(|| {
            shown(Estimate {
                value: series.values[*self.piece.segment.rows.start()] + gap.value,
                deviation,
            })
        })
    }
}

fn within(it: Estimate) -> f64 {
    (2.0 * it.deviation).max(SHOWN[0] * it.value.abs()).min(SHOWN[1] * it.value.abs())
}

/// A number to the digits that were measured.
pub fn shown(it: Estimate) -> f64 {
    if it.value.is_finite() { rounded(it.value, within(it)).0 } else { 0.0 }
}
