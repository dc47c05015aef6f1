//! An account of two logs in words: each cause, what was measured, and its fix.

use truearc_loop::{Operation, Statement};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, brief_share};

use super::alignment::Match;
use super::coordinate::Coordinate;
use super::edit::{Edit, Placed};
use super::fix::shown;
use super::listing::Listing;
use super::pair::Pair;
use super::relation::{Constant, Relation};
use super::search::Account;
use crate::score::MARGIN;

/// Two rates, or two counts of frames to a step, are the same to within this share.
const SAME: f64 = 0.05;
/// Games cap dt at a sixtieth of a second or more, so a cap cannot slow a log that is faster than this.
const MOST_CAPPED_HZ: f64 = 63.0;

/// The causes of the first of some accounts, which are in order.
///
/// The best supported is named if every account that is near has it, or has another in its place, which is
/// then its rival. Any edit takes up some of what the first leaves, so a further one needs twice the margin.
pub fn causes(pair: &Pair, accounts: &[Account], tuned_hz: f64) -> Vec<Diagnosis> {
    let best = &accounts[0];
    let word =
        |account: &Account, placed| Wording::new(pair, account, placed, tuned_hz).diagnosis();
    let without = |placed: Placed| {
        let cause = named(pair, placed.edit);
        accounts.iter().filter(move |it| !it.has(|edit| named(pair, edit) == cause))
    };
    let support =
        |placed: Placed| without(placed).next().map_or(f64::MAX, |it| it.bits - best.bits);
    // The fix for a move that lacks dt has every statement of its axes.
    let is_within = |own: &Placed| {
        let holds =
            |it: &Placed| it.edit == Edit::Move(1) && (it.track.is_none() || it.track == own.track);
        matches!(own.edit, Edit::Push(1) | Edit::Damping) && best.edits.iter().any(holds)
    };
    let mut edits: Vec<Placed> = best.edits.iter().copied().filter(|it| !is_within(it)).collect();
    edits.sort_by(|a, b| support(*b).total_cmp(&support(*a)));
    let Some((&first, further)) = edits.split_first() else { return Vec::new() };

    let in_its_place = |other: &Account| {
        let is_new = |it: &&Placed| !best.has(|edit| named(pair, edit) == named(pair, it.edit));
        let Diagnosis { cause, finding, fix, .. } = word(other, *other.edits.iter().find(is_new)?)?;
        Some(format!(
            "`{cause}` fits as well: {finding}. The code tells which, and the fix is then `{}`",
            one_line(&fix)
        ))
    };
    let is_near = |it: &&Account| it.bits < best.bits + MARGIN;
    let rivals: Option<Vec<String>> =
        without(first).take_while(is_near).map(in_its_place).collect();
    let (Some(mut cause), Some(rivals)) = (word(best, first), rivals) else { return Vec::new() };
    // The same fault may be in the move.
    let is_move = |it: &&Account| {
        matches!(it.edits[..], [Placed { edit: Edit::Move(_), .. }]) && !best.has(Edit::scales_all)
    };
    let mut moves =
        accounts.iter().take_while(is_near).filter(is_move).filter_map(|it| word(it, it.edits[0]));
    let in_move = moves.find(|it| it.cause == cause.cause).map(|it| {
        format!("it may be in the move instead, and the fix is then `{}`", one_line(&it.fix))
    });
    cause.rivals.extend(rivals.into_iter().take(1).chain(in_move));
    let further =
        further.iter().filter(|&&it| support(it) >= 2.0 * MARGIN).filter_map(|&it| word(best, it));
    std::iter::once(cause).chain(further).collect()
}

/// A fix without its remarks.
fn one_line(fix: &str) -> String {
    fix.lines().filter_map(|line| line.split("  #").next()).collect::<Vec<_>>().join("; ")
}

/// Where the rows are not the game's steps, a loop with no dt is a fixed step, taken at the wrong rate.
pub fn named(pair: &Pair, edit: Edit) -> Cause {
    let [slow, fast] = pair.logs.map(|it| it.frames.drawn_hz / it.frames.hz);
    match edit {
        Edit::Step if pair.is_stepped() && (slow / fast - 1.0).abs() < SAME => Cause::FrameTimer,
        Edit::Step if pair.is_stepped() => Cause::WrongRate,
        _ => edit.cause(),
    }
}

/// One edit of an account.
struct Wording<'a> {
    pair: &'a Pair<'a>,
    placed: Placed,
    tuned_hz: f64,
    listing: Listing,
    /// The constant that shows it best.
    evidence: Option<(&'a Match, &'a Relation)>,
}

impl<'a> Wording<'a> {
    fn new(pair: &'a Pair<'a>, account: &'a Account, placed: Placed, tuned_hz: f64) -> Self {
        let edit = placed.edit;
        let shows = |it: &Relation| {
            !it.is_broken()
                && if edit.scales_all() {
                    it.constant != Constant::Loss
                } else {
                    it.edit == Some(edit)
                }
        };
        let matches = account.matches.iter().filter(|it| placed.covers(it.track));
        let all = matches
            .flat_map(|it| it.relations.iter().filter(|own| shows(own)).map(move |own| (it, own)));
        // A lerp is told by its weight, whatever else it scales.
        let worth = |it: &Relation| (it.constant == Constant::Loss, it.saving.round() as i32);
        let evidence = all.rev().max_by_key(|it| worth(it.1));
        Self {
            pair,
            placed,
            tuned_hz,
            listing: Listing::of(pair, account, placed, tuned_hz),
            evidence,
        }
    }

    fn diagnosis(&self) -> Option<Diagnosis> {
        let edit = self.placed.edit;
        let Some((matched, relation)) = self.evidence else {
            return (edit == Edit::WholePosition)
                .then(|| self.whole_position("it never makes up for that"));
        };
        let coordinate = self.pair.tracks[matched.track].coordinate;
        let (measured, code) = (self.measured(coordinate, relation), self.listing.code());
        let mended = |trouble: &str, help: &str| {
            self.with(format!("{trouble}: {measured}"), help, code.clone())
        };
        let in_place = "put the fix in place of that line";
        let found = match (named(self.pair, edit), edit) {
            (Cause::WrongRate, _) => self.wrong_rate(&measured),
            (Cause::FrameTimer, _) => self.timer(matched, &measured),
            (_, Edit::WholePosition) => self.whole_position(&measured),
            (_, Edit::WholeVelocity) => self.whole_velocity(&measured),
            (_, Edit::Damping) => self.damping(matched, relation, &measured),
            (_, Edit::Step | Edit::Move(_)) => self.whole_loop(&measured),
            (_, Edit::KeptForce) => mended(
                "last frame's force is kept, so it piles up",
                "set the force to zero after each step, or add it to the velocity at once",
            ),
            (_, Edit::FactorTimesDt) => {
                mended("a factor is multiplied by dt, where it should be raised to it", in_place)
            }
            (_, Edit::Push(1)) => {
                let each =
                    shown(relation.values[0].times(self.pair.logs[0].frames.drawn_hz.recip()));
                let line = self
                    .listing
                    .as_once_a_frame(each)
                    .filter(|_| relation.constant == Constant::Push);
                let does = line
                    .map_or(String::new(), |line| format!(", and does `{line}` at every frame"));
                mended(&format!("a push lacks dt{does}"), in_place)
            }
            (_, Edit::Push(_)) => mended("a push is multiplied by dt once too often", in_place),
            (_, Edit::Speed(1)) => {
                let speed = brief(self.listing.lines.first()?.statement.constant[0]);
                let rival = format!(
                    "if the loop adds a step to the position and has no such speed, make that step `{speed} * dt`"
                );
                let trouble = "one kind of move lacks dt, or its speed is divided by dt";
                Diagnosis { rivals: vec![rival], ..mended(trouble, in_place) }
            }
            _ => mended("a speed that is set is multiplied by dt once too often", in_place),
        };
        Some(found).filter(|it| !it.fix.is_empty())
    }

    fn with(&self, finding: String, help: &str, fix: String) -> Diagnosis {
        let help = format!("{help}; these numbers keep the feel at {} Hz", brief(self.tuned_hz));
        Diagnosis::new(named(self.pair, self.placed.edit), finding, help, fix)
    }

    fn measured(&self, coordinate: Coordinate, relation: &Relation) -> String {
        let along = coordinate.along();
        let name = match relation.constant {
            Constant::Speed if relation.is_added => format!("the speed that is added {along}"),
            Constant::Speed => format!("the speed {along}"),
            Constant::Push if relation.is_added => {
                format!("the acceleration that is added {along}")
            }
            Constant::Push => format!("the acceleration {along}"),
            Constant::Terminal => format!("the speed that it tends to {along}"),
            Constant::Loss => format!("the share of the speed {along} that a frame takes"),
            Constant::Stiffness => "the spring's stiffness".into(),
            Constant::Jerk => format!("the growth of the acceleration {along} in a second"),
            Constant::Lift => "the rate at which lift turns the path".into(),
            Constant::Fade => "the rate at which the lift fades".into(),
            Constant::Duration => format!("the time that a move {along} lasts"),
        };
        format!("{name} is {}", self.pair.both(relation.values.map(|it| shown(it).abs())))
    }

    fn wrong_rate(&self, measured: &str) -> Diagnosis {
        let finding = match self.placed.edit {
            Edit::Clock(pace) => format!(
                "the game's clock does not keep time: it runs {} times as fast at the higher rate, and {measured}",
                brief(pace)
            ),
            _ => format!(
                "a fixed step drops its remainder: the steps a second are {}",
                self.pair.both(self.pair.rates)
            ),
        };
        let help = "add dt to an accumulator, step while it holds a whole step, and keep what is left; a cap on dt slows a game in the same way";
        let fix = "accumulator -= step  # after each step, in place of setting it to zero";
        Diagnosis::new(Cause::WrongRate, finding, help, fix)
    }

    fn timer(&self, matched: &Match, measured: &str) -> Diagnosis {
        let frames = match matched.twins(self.pair).filter(|_| self.placed.edit == Edit::Timer) {
            Some(twins) => twins[self.pair.nearest(self.tuned_hz)].segment.frames() as f64,
            None => (self.pair.logs[0].frames.drawn_hz / self.pair.rates[0]).round(),
        };
        let finding =
            format!("a duration is counted in frames: it is {frames} in both logs, and {measured}");
        let seconds = brief(frames / self.tuned_hz);
        let fix = format!(
            "timer = {seconds}  # when it starts\ntimer -= dt  # each frame; it ends at zero"
        );
        self.with(finding, "count it in seconds", fix)
    }

    fn whole_position(&self, measured: &str) -> Diagnosis {
        let finding = format!(
            "the position is cut to whole units at every frame, and the rest is lost: {measured}"
        );
        let help = "keep the position in floats, and round only what is drawn";
        let fix = format!(
            "{}; sprite.position = round(p)",
            Statement::new(Operation::Move, 1.0).code([true; 3])
        );
        // What is left of a speed after the cut is known only at the rates that were logged.
        let is_logged = self.pair.rates.iter().any(|hz| (hz / self.tuned_hz - 1.0).abs() < SAME);
        let lines = &self.listing.lines;
        if is_logged
            && !lines.is_empty()
            && lines.iter().all(|it| it.relation.constant == Constant::Speed)
        {
            return self.with(finding, help, format!("{}\n{fix}", self.listing.code()));
        }
        Diagnosis::new(
            Cause::TruncatedPosition,
            finding,
            format!("{help}; the body then has the speeds that its code names"),
            fix,
        )
    }

    fn whole_velocity(&self, measured: &str) -> Diagnosis {
        /// Rounding makes one gravity into two, for rising and for falling, and a lerp into a stair of many.
        const MOST_PUSHES: usize = 2;
        let finding =
            format!("the velocity is cut or rounded to a whole number at every frame: {measured}");
        if (1..=MOST_PUSHES).contains(&self.listing.lines.len()) {
            return self.with(finding, "keep the velocity in floats", self.listing.code());
        }
        let fix = "v += acceleration * dt  # as it is, with no int, floor or round on v";
        Diagnosis::new(Cause::TruncatedVelocity, finding, "keep the velocity in floats", fix)
    }

    fn damping(&self, matched: &Match, relation: &Relation, measured: &str) -> Diagnosis {
        let along = self.pair.tracks[matched.track].coordinate.along();
        let share = shown(relation.values[self.pair.nearest(self.tuned_hz)]);
        let lerp =
            |of: &str| format!("a lerp of the {of} {along} has a weight of {}", brief_share(share));
        let what = match self.listing.lines.first().map(|it| it.statement.operation) {
            Some(Operation::LerpPosition { .. }) => lerp("position"),
            Some(Operation::LerpVelocity { .. }) => lerp("velocity"),
            Some(Operation::DampSpin) => {
                format!("{measured}, so the spin is multiplied by one factor")
            }
            _ => format!("the velocity {along} is multiplied by {}", brief_share(1.0 - share)),
        };
        let only =
            if matched.twins(self.pair).is_none() { ", though only above some speed" } else { "" };
        let finding = format!(
            "damping is applied per step, not per second: {what} at every frame, at both rates{only}"
        );
        let help = "put the fix in place of that line, under the same condition and with the game's own target";
        let is_open = self.pair.logs.iter().all(|it| it.log.velocity.is_empty());
        let rival = self.listing.as_lerp_of_position().filter(|_| is_open).map(|code| {
            format!("if the loop lerps the position towards a target that moves, as a camera does, the fix is `{code}`")
        });
        Diagnosis {
            rivals: rival.into_iter().collect(),
            ..self.with(finding, help, self.listing.code())
        }
    }

    fn whole_loop(&self, measured: &str) -> Diagnosis {
        let tracks = self.pair.tracks.iter().enumerate().filter(|it| self.placed.covers(it.0));
        let coordinates: Vec<Coordinate> = tracks.map(|it| it.1.coordinate).collect();
        let (moved, present) = (Statement::new(Operation::Move, 1.0), self.pair.present());
        let code = |coordinate: &Coordinate| match *coordinate {
            Coordinate::Axis(_) if self.placed.track.is_none() => moved.code(present),
            Coordinate::Axis(_) => coordinate.code(moved, present),
            Coordinate::Distance => "p += forward * speed * dt".into(),
            Coordinate::Heading => "heading += turn_rate * dt  # in radians".into(),
        };
        let mut lines: Vec<String> =
            [self.listing.code()].into_iter().chain(coordinates.iter().map(code)).collect();
        lines.dedup();
        let what = if coordinates == [Coordinate::Heading] { "the turn" } else { "the move" };
        let has_more = self.listing.lines.iter().any(|it| it.relation.constant != Constant::Speed);
        let (trouble, scaled) = match self.placed.edit {
            Edit::Step if has_more => ("lacks dt, and so does all else", "multiplied"),
            Edit::Step | Edit::Move(1) => ("lacks dt", "multiplied"),
            _ => ("is multiplied by dt once too often", "divided"),
        };
        let help = format!(
            "the velocity is now in units a second, so any other speed or limit in the old units must be {scaled} by {}",
            brief(self.tuned_hz)
        );
        let may_be_capped = self.placed.edit == Edit::Step && self.pair.rates[1] < MOST_CAPPED_HZ;
        let rival = may_be_capped.then(|| {
            format!(
                "if the loop has dt but caps it at 1/{} s or less, the game runs slow below that rate; take several steps in a long frame instead",
                brief(self.pair.rates[1].round())
            )
        });
        let fix = lines.join("\n").trim().into();
        Diagnosis {
            rivals: rival.into_iter().collect(),
            ..self.with(format!("{what} {trouble}: {measured}"), &help, fix)
        }
    }
}
