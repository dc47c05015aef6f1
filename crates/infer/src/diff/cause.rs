//! An account of two logs in words: each cause, what was measured, and its fix.

use truearc_loop::{Operation, Statement};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, brief_share};
use truearc_model::vector::AXIS_NAMES;

use super::edit::{Edit, Placed};
use super::feel::jumps;
use super::fix::{Line, Mender, shown};
use super::matching::{Constant, Relation};
use super::outcome::Finding;
use super::pair::{Coordinate, Pair};
use super::search::Account;
use crate::joined::joined;
use crate::score::MARGIN;
use crate::segments::{Contact, Law, Segment};

/// The most statements of one fix.
const MOST_LINES: usize = 6;
/// A contact that keeps this share of the speed is a bounce.
const BOUNCES: f64 = 0.1;

pub struct Wording<'a> {
    pub pair: &'a Pair<'a>,
    pub tuned_hz: f64,
}

/// What to say of edits that the logs hint at, and do not show.
pub fn suspicion(account: &Account) -> String {
    let causes: Vec<String> =
        account.edits.iter().map(|it| format!("`{}`", it.edit.cause())).collect();
    format!(
        "the logs hint at {}, but other timing of the keys could have done as much; repeat the move a few times in each log, or let a script press the keys",
        causes.join(" and ")
    )
}

impl Wording<'_> {
    /// The causes of the best of some accounts, which are in order.
    pub fn of<'a>(
        &self,
        accounts: impl Iterator<Item = &'a Account> + Clone,
        best: &Account,
    ) -> Finding {
        let mut edits = best.edits.clone();
        edits.sort_by_key(|it| !it.edit.scales_all());
        let near = accounts.take_while(|it| it.bits < best.bits + MARGIN);
        let mut causes: Vec<Diagnosis> = Vec::new();
        for &placed in &edits {
            // The fix for a whole loop has every one of its statements.
            let is_within = |it: &Placed| {
                it.edit.scales_all()
                    && it.edit != placed.edit
                    && it.edit.cause() == Cause::MissingDt
                    && (it.track.is_none() || it.track == placed.track)
            };
            if edits.iter().any(is_within) && matches!(placed.edit, Edit::Push(1) | Edit::Damping) {
                continue;
            }
            let Some(mut cause) = self.cause(best, placed) else { continue };
            let others = near.clone().filter(|it| !it.has(|edit| self.named(edit) == cause.cause));
            let Some(rivals) =
                others.map(|it| self.rival(best, it)).collect::<Option<Vec<String>>>()
            else {
                continue;
            };
            cause.rivals.extend(rivals.into_iter().take(1));
            match causes.iter_mut().find(|it| it.cause == cause.cause) {
                Some(same) if same.fix.contains(&cause.fix) => {}
                _ => causes.push(cause),
            }
        }
        let rows = &self.pair.logs[1].log.rows;
        joined(causes, rows, rows.len())
            .map_or_else(|| Finding::Unsure(suspicion(best)), Finding::Bugs)
    }

    /// Another cause for the same numbers, if the account has one in place of the best's.
    fn rival(&self, best: &Account, other: &Account) -> Option<String> {
        let placed =
            *other.edits.iter().find(|it| !best.has(|edit| edit.cause() == it.edit.cause()))?;
        let Diagnosis { cause, finding, fix, .. } = self.cause(other, placed)?;
        let fix =
            fix.lines().map(|line| line.split("  #").next().unwrap_or(line)).collect::<Vec<_>>();
        Some(format!(
            "`{cause}` fits as well: {finding}. Then the fix is `{}`. The code tells which, and so does a log with other moves",
            fix.join("; ")
        ))
    }

    /// Where the rows are not the game's steps, a loop with no dt is a fixed step, taken at the wrong rate.
    fn named(&self, edit: Edit) -> Cause {
        let [slow, fast] = self.pair.logs.map(|it| it.frames.drawn_hz / it.frames.hz);
        match edit {
            Edit::Step if self.pair.is_stepped() && (slow / fast - 1.0).abs() < 0.05 => {
                Cause::FrameTimer
            }
            Edit::Step if self.pair.is_stepped() => Cause::WrongRate,
            _ => edit.cause(),
        }
    }

    pub fn both(&self, values: [f64; 2]) -> String {
        let [own, rates] =
            [values, self.pair.logs.map(|it| it.frames.drawn_hz)].map(|pair| pair.map(brief));
        format!("{} at {} Hz and {} at {} Hz", own[0], rates[0], own[1], rates[1])
    }

    fn present(&self) -> [bool; 3] {
        self.pair.logs[0].log.position.within(&self.pair.logs[1].log.position).present
    }

    fn measured(&self, coordinate: Coordinate, it: &Relation) -> String {
        let along = coordinate.along();
        let name = match it.constant {
            Constant::Speed => format!("the speed {along}"),
            Constant::Push => format!("the acceleration {along}"),
            Constant::Terminal => format!("the speed that it tends to {along}"),
            Constant::Loss => format!("the share of the speed {along} that a frame takes"),
            Constant::Stiffness => "the spring's stiffness".into(),
            Constant::Jerk => format!("the growth of the acceleration {along} in a second"),
            Constant::Lift => "the rate at which lift turns the path".into(),
            Constant::Fade => "the rate at which the lift fades".into(),
            Constant::Duration => format!("the time that a move {along} lasts"),
        };
        format!("{name} is {}", self.both(it.values.map(|it| shown(it).abs())))
    }

    fn cause(&self, account: &Account, placed: Placed) -> Option<Diagnosis> {
        let (pair, edit, tuned) = (self.pair, placed.edit, brief(self.tuned_hz));
        let matches = || account.matches.iter().filter(|it| placed.covers(it.track));
        let shows = |it: &Relation| {
            !it.is_broken()
                && (it.edit == Some(edit) || edit.scales_all() && it.constant != Constant::Loss)
        };
        let shown_by = matches()
            .flat_map(|it| it.relations.iter().filter(|it| shows(it)).map(move |own| (it, own)));
        let weight = |it: &Relation| it.saving + 100.0 * f64::from(it.constant == Constant::Loss);
        let Some((first, relation)) =
            shown_by.rev().max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))
        else {
            let evidence = "it moves in whole steps that never make up for what was cut";
            return (edit == Edit::WholePosition).then(|| whole_position(evidence));
        };
        let coordinate = pair.tracks[first.track].coordinate;
        let measured = self.measured(coordinate, relation);

        let mender = Mender { pair, tuned_hz: self.tuned_hz };
        let mut lines: Vec<Line> = Vec::new();
        let mut all: Vec<Line> = matches().flat_map(|it| mender.lines(it)).collect();
        all.retain(|it| edit.scales_all() || it.relation.edit == Some(edit));
        // A lerp says more than the decay that it is when its target is zero.
        all.sort_by_key(|it| {
            (it.relation.saving < MARGIN, it.statement.operation == Operation::Damp)
        });
        all.into_iter().for_each(|line| {
            lines.extend((!lines.iter().any(|it| it.repeats(&line))).then_some(line))
        });
        lines.truncate(MOST_LINES);
        let statements = self.code(&lines);

        let keeps = format!("these numbers keep the feel at {tuned} Hz");
        let in_place = format!("put the fix in place of that line; {keeps}");
        let mut rivals = Vec::new();
        let (finding, help, fix) = match (self.named(edit), edit) {
            (Cause::WrongRate, _) => (
                match edit {
                    Edit::Clock(pace) => format!("the game's clock does not keep time: it runs {} times as fast in the second log, and {measured}", brief(pace)),
                    _ => format!("a fixed step drops its remainder: the steps a second are {}", self.both(pair.rates)),
                },
                "add dt to an accumulator, step while it holds a whole step, and keep what is left; a cap on dt slows the game in the same way".into(),
                "accumulator -= step  # after each step, in place of setting it to zero".into(),
            ),
            (Cause::FrameTimer, _) => {
                let frames = match first.twins(pair).filter(|_| edit == Edit::Timer) {
                    Some(twins) => twins[mender.side()].segment.frames() as f64,
                    None => (pair.logs[0].frames.drawn_hz / pair.rates[0]).round(),
                };
                (
                    format!("a duration is counted in frames: it is {frames} in both logs, and {measured}"),
                    format!("count it in seconds; {keeps}"),
                    format!("timer = {}  # when it starts\ntimer -= dt  # each frame; it ends at zero", brief(frames / self.tuned_hz)),
                )
            }
            (_, Edit::WholePosition) => return Some(whole_position(&measured)),
(_, Edit::WholeVelocity) => (
                format!("the velocity is cut or rounded to a whole number at every frame: {measured}"),
                format!("keep the velocity in floats; {keeps}"),
                statements,
            ),
            (_, Edit::KeptForce) => (
                format!("last frame's force is kept, so it piles up: {measured}"),
                "set the force to zero after each step, or add it to the velocity at once".into(),
                statements,
            ),
            (_, Edit::Damping) => {
                rivals.extend(lines.first().and_then(|it| self.lerp_of_position(it)));
                let share = relation.values[mender.side()].value;
                let what = match lines.first().map(|it| it.statement.operation) {
                    Some(Operation::LerpPosition { .. }) => format!("a lerp of the position {} has a weight of {}", coordinate.along(), brief_share(shown_share(relation, share))),
                    Some(Operation::LerpVelocity { .. }) => format!("a lerp of the velocity {} has a weight of {}", coordinate.along(), brief_share(shown_share(relation, share))),
                    Some(Operation::DampSpin) => format!("{measured}, so the spin is multiplied by one factor"),
                    _ => format!("the velocity {} is multiplied by {}", coordinate.along(), brief_share(1.0 - shown_share(relation, share))),
                };
                let only = if first.twins(pair).is_none() { ", though only above some speed" } else { "" };
                (format!("damping is applied per step, not per second: {what} at every frame, at both rates{only}"), format!("put the fix in place of that line, under the same condition and with the game's own target; {keeps}"), statements)
            }
            (_, Edit::FactorTimesDt) => (format!("a factor is multiplied by dt, where it should be raised to it: {measured}"), in_place, statements),
            (cause, Edit::Step | Edit::Move(_)) => {
                let (what, moved) = self.moves(placed);
                let trouble = if cause == Cause::MissingDt { "lacks dt" } else { "is multiplied by dt once too often" };
                let and = if edit == Edit::Step && lines.iter().any(|it| it.relation.constant != Constant::Speed) { ", and so does all else" } else { "" };
                let scale = if cause == Cause::MissingDt { "multiplied" } else { "divided" };
                let help = format!("{keeps}, with the velocity in units a second; any other speed that is not in these units now must be {scale} by {tuned}");
                (format!("{what} {trouble}{and}: {measured}"), help, format!("{statements}\n{moved}").trim().into())
            }
            (cause, _) => {
                let what = if matches!(edit, Edit::Push(_)) { "a push" } else { "a speed that is set" };
                let trouble = match (cause, edit) {
                    (Cause::MissingDt, Edit::Push(_)) if relation.constant == Constant::Push => {
                        let each = shown(relation.values[0].times(pair.rates[0].recip()));
                        let line = Line { statement: Statement { operation: Operation::Accelerate, constant: [each; 3], power: 0, ..lines.first()?.statement }, ..lines.first()?.clone() };
                        format!("lacks dt, and does `{}` at every frame", line.code(self.present()))
                    }
                    (Cause::MissingDt, Edit::Push(_)) => "lacks dt".into(),
                    (Cause::MissingDt, _) => "is divided by dt".into(),
                    _ => "is multiplied by dt once too often".into(),
                };
                (format!("{what} {trouble}: {measured}"), in_place, statements)
            }
        };
        (!fix.is_empty())
            .then(|| Diagnosis { rivals, ..Diagnosis::new(self.named(edit), finding, help, fix) })
    }

    /// The lines, with those that damp every axis alike as one. Where there are several, each says when it acts.
    fn code(&self, lines: &[Line]) -> String {
        let mut merged: Vec<Line> = Vec::new();
        for line in lines {
            let is_twin = |it: &&mut Line| {
                let is_whole = matches!(
                    line.statement.operation,
                    Operation::Damp
                        | Operation::Spring
                        | Operation::Lift
                        | Operation::DampSpin
                        | Operation::LerpPosition { target: None }
                );
                is_whole
                    && it.statement.operation == line.statement.operation
                    && it.repeats(&Line { coordinate: it.coordinate, ..line.clone() })
            };
            match merged.iter_mut().find(is_twin) {
                Some(twin) => {
                    twin.statement.axes =
                        [0, 1, 2].map(|it| twin.statement.axes[it] || line.statement.axes[it])
                }
                None => merged.push(line.clone()),
            }
        }
        let present = self.present();
        let code = |line: &Line| {
            // A statement on two of three axes is two.
            let axes = (0..3).filter(|&axis| present[axis] && line.statement.axes[axis]);
            let is_split = matches!(line.coordinate, Coordinate::Axis(_))
                && axes.clone().count() == 2
                && present == [true; 3];
            let each: Vec<String> = if is_split {
                axes.map(|it| line.statement.on(it).code(present)).collect()
            } else {
                vec![line.code(present)]
            };
            let is_once = line.statement.operation == Operation::SetVelocity;
            let when = if is_once { "where it is set, as at" } else { "as from" };
            let remark = if merged.len() > 1 || is_once {
                format!("  # {when} t = {:.2}", line.time)
            } else {
                String::new()
            };
            each.join("; ") + &remark
        };
        merged.iter().map(code).collect::<Vec<_>>().join("\n")
    }

    /// What moves on an edit's tracks, and the statements that should.
    fn moves(&self, placed: Placed) -> (&'static str, String) {
        let tracks = self.pair.tracks.iter().enumerate().filter(|it| placed.covers(it.0));
        let coordinates: Vec<Coordinate> = tracks.map(|it| it.1.coordinate).collect();
        let moved = Statement::new(Operation::Move, 1.0);
        let code = |coordinate: &Coordinate| match *coordinate {
            Coordinate::Axis(axis) if placed.track.is_some() => moved.on(axis).code(self.present()),
            Coordinate::Axis(_) => moved.code(self.present()),
            Coordinate::Distance => "p += forward * speed * dt".into(),
            Coordinate::Heading => "heading += turn_rate * dt  # in radians".into(),
        };
        let mut lines: Vec<String> = coordinates.iter().map(code).collect();
        lines.dedup();
        (
            if coordinates == [Coordinate::Heading] { "the turn" } else { "the move" },
            lines.join("\n"),
        )
    }

    /// On even frames, a lerp of the velocity makes the same log as one of the position behind a moving target.
    fn lerp_of_position(&self, line: &Line) -> Option<String> {
        let is_open = self.pair.logs.iter().all(|it| it.log.velocity.is_empty());
        (is_open && matches!(line.statement.operation, Operation::LerpVelocity { .. })).then(|| {
            let statement = Statement { operation: Operation::LerpPosition { target: None }, ..line.statement };
            let code = Line { statement, ..line.clone() }.code(self.present());
            format!("if the loop lerps the position towards a target that moves, as a camera does, the fix is `{code}`")
        })
    }

    pub fn unstable(&self, track: usize, segment: &Segment) -> Diagnosis {
        let (hz, fit) = (self.pair.rates[0], &segment.fit);
        let (rate, along) =
            (brief(shown(fit.loss.times(hz))), self.pair.tracks[track].coordinate.along());
        let (trouble, help, fix) = if fit.law >= Law::Sprung {
            let k = brief(shown(fit.stiffness));
            (
                format!("a spring of stiffness {k} swings wider at every frame"),
                "step the spring implicitly, which is stable at any rate, or in substeps",
                format!(
                    "v = (v + {k} * (anchor - p) * dt) / (1 + {rate} * dt + {k} * dt * dt); p += v * dt"
                ),
            )
        } else {
            (
                format!(
                    "a drag of rate {rate} takes {} times the velocity {along} in one frame, and so reverses it",
                    brief(fit.loss.value)
                ),
                "use a factor that stays between 0 and 1, or shorter steps",
                format!("v *= exp(-{rate} * dt)"),
            )
        };
        let finding = format!("the step is too long: at {} Hz {trouble}", brief(hz));
        self.whole_log(Diagnosis::new(Cause::UnstableStep, finding, help, fix))
    }

    pub fn tunnelling(&self, contact: &Contact) -> Diagnosis {
        let [slow, fast] = self.pair.rates.map(brief);
        let (time, place) = (brief(contact.time), brief(contact.position[contact.axis]));
        let finding = format!(
            "at {slow} Hz the body passes through what it meets at {fast} Hz, at t = {time} and {} = {place}",
            AXIS_NAMES[contact.axis]
        );
        let help = "test the whole move against the surface, not only where it ends";
        let fix = "if dot(p + v * dt - point, n) < radius { bounce() }";
        self.whole_log(Diagnosis::new(Cause::Tunnelling, finding, help, fix))
    }

    /// The truncation error of a sound loop, and its cure.
    pub fn bias(&self) -> Diagnosis {
        let [slow, fast] = self.pair.logs.map(|it| brief(it.frames.drawn_hz));
        let mut finding = format!(
            "the first-order bias of the loop's rule: at {slow} and {fast} Hz the numbers per second agree"
        );
        if let [Some(slow), Some(fast)] = self.pair.logs.map(|it| jumps(it).first().copied()) {
            finding += &format!("; the apex is {}", self.both([slow.height, fast.height]));
        }
        let bounces = self.pair.logs[1].contacts().iter().any(|it| it.restitution() > BOUNCES);
        let also = if bounces { ", and bounce at the time of impact" } else { "" };
        let (advice, fix) = match self.only_force() {
            _ if self.pair.is_stepped() => (
                "the loop has a fixed step, so draw between its last two states".into(),
                "sprite.position = lerp(old, p, accumulator / step)".into(),
            ),
            Some(add) => (
                format!(
                    "apply half the gravity before the move and half after{also}; or use a fixed step"
                ),
                format!("{add} / 2; p += v * dt; {add} / 2"),
            ),
            None => (
                format!(
                    "move by the mean of the old and the new velocity{also}; or use a fixed step"
                ),
                "old = v; v += acceleration * dt; p += (old + v) / 2 * dt".into(),
            ),
        };
        self.whole_log(Diagnosis::new(Cause::RuleBias, finding, advice, fix))
    }

    /// The statement of gravity, if that is the only acceleration.
    fn only_force(&self) -> Option<String> {
        let pieces =
            self.pair.tracks.iter().flat_map(|track| {
                track.pieces[1].iter().map(|it| (track.coordinate, &it.segment.fit))
            });
        let mut pushed = pieces.filter(|it| it.1.law != Law::Steady);
        let (Coordinate::Axis(axis), gravity) = pushed.clone().next()? else { return None };
        let is_same = |(coordinate, fit): (Coordinate, &crate::segments::Fit)| {
            coordinate == Coordinate::Axis(axis)
                && fit.law == Law::Pushed
                && (fit.push.value / gravity.push.value - 1.0).abs() < 0.01
        };
        pushed.all(is_same).then(|| {
            Statement::new(Operation::Accelerate, shown(gravity.push)).on(axis).code(self.present())
        })
    }

    fn whole_log(&self, cause: Diagnosis) -> Diagnosis {
        let rows = &self.pair.logs[1].log.rows;
        Diagnosis { lines: [rows[0].line, rows[rows.len() - 1].line], ..cause }
    }
}

fn whole_position(evidence: &str) -> Diagnosis {
    Diagnosis::new(
        Cause::TruncatedPosition,
        format!(
            "the position is cut to whole units at every frame, and the rest is lost: {evidence}"
        ),
        "keep the position in floats, and round only what is drawn",
        "p += v * dt; sprite.position = round(p)",
    )
}

fn shown_share(relation: &Relation, share: f64) -> f64 {
    let deviation = relation.values[0].deviation.min(relation.values[1].deviation);
    shown(crate::segments::Estimate { value: share, deviation })
}
