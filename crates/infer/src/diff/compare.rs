//! Why two logs differ: which evidence is looked at first, and when it shows no bug.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};

use super::feel::jumps;
use super::frames;
use super::pair::{Finding, MOVE, Pair, add, are_distinct};
use super::reference::Gap;
use crate::joined::joined;
use crate::phases::{FEWEST_ROWS, FINEST_PHASE, Measured, Piece};

impl Pair<'_> {
    /// The axis and the size of gravity, if it is the only acceleration.
    fn only_force(&self) -> Option<(usize, f64)> {
        let Measured { pieces, down, .. } = self.measured[1];
        let (axis, _) = (*down)?;
        let main =
            pieces[axis].iter().filter(|it| !it.is_steady()).max_by_key(|it| it.rows.len())?;
        let (gravity, within) =
            (main.terms[2], 4.0 * main.deviations[2] + 1e-3 * main.terms[2].abs());
        let is_free = |it: &Piece| {
            it.is_plain() && (it.terms[2] - gravity).abs() < within + 4.0 * it.deviations[2]
        };
        let has_no_other =
            |own: usize| pieces[own].iter().all(|it| it.is_steady() || own == axis && is_free(it));
        (0..3).all(has_no_other).then(|| (axis, roundest(gravity, within)))
    }

    fn bias(&self) -> Diagnosis {
        let [slow, fast] = self.rates.map(brief);
        let mut finding = format!(
            "the first-order bias of the loop's rule: at {slow} and {fast} Hz the numbers per second agree, and the logs differ by no more than a frame's delay can make"
        );
        if let [Some(slow), Some(fast)] = self.measured.map(|it| jumps(it).first().copied()) {
            finding += &format!("; the apex is {}", self.both([slow.height, fast.height]));
        }
        let (advice, fix) = match self.only_force().map(|(axis, gravity)| add(axis, gravity)) {
            Some(add) => (
                "apply half the gravity before the move and half after",
                format!("{add} / 2; {MOVE}; {add} / 2"),
            ),
            None => (
                "move by the mean of the old and the new velocity",
                "old = v; v += acceleration * dt; p += (old + v) / 2 * dt".into(),
            ),
        };
        let bounces = self.measured[1].contacts().iter().any(|it| it.restitution() > 0.1);
        let also = if bounces { ", and bounce at the time of impact" } else { "" };
        Diagnosis::new(
            Cause::RuleBias,
            finding,
            format!("{advice}{also}; or use a fixed step"),
            fix,
        )
    }

    /// The first gap that is more than first order. Each change of velocity may come a frame early or
    /// late, so a correct loop is off by at most a frame times all the changes so far.
    fn first_excess(&self, gaps: &[Gap]) -> Option<Gap> {
        let (log, h) = (self.measured[1].log, 1.0 / self.rates[0]);
        let velocity = |row: usize, axis: usize| {
            let row = row.min(log.rows.len() - 1);
            self.measured[1]
                .piece_at(axis, row)
                .map_or(0.0, |it| it.velocity(log.rows[row].time.min(it.end)))
        };
        let ahead = (3.0 * self.rates[1] * h) as usize;
        let (mut row, mut changes) = (0, [0.0; 3]);
        let axes =
            || log.position.axes().filter(|&axis| self.measured[0].log.position.present[axis]);
        gaps.iter().copied().find(|gap| {
            while row < gap.row + ahead {
                axes().for_each(|it| {
                    changes[it] += (velocity(row + 1, it) - velocity(row, it)).abs()
                });
                row += 1;
            }
            let bound = |axis: usize| {
                1.25 * h * changes[axis]
                    + 2.0 * gap.slack
                    + self.measured[1].series[axis].as_ref().map_or(0.0, |it| it.tolerance)
            };
            axes().any(|axis| !(0.0..=bound(axis)).contains(&gap.apart[axis].abs()))
        })
    }
}

/// Why two logs differ. The lower rate is first.
pub fn explain(measured: [&Measured; 2], rates: [f64; 2], gaps: &[Gap]) -> Option<Diagnosis> {
    are_distinct(rates).then_some(())?;
    let rows = &measured[1].log.rows;
    let is_steady = || !measured.iter().any(|it| it.stalls());
    let unstable = || frames::unstable(measured, rates).filter(|_| is_steady());
    if let Some(cause) = frames::truncated(measured, rates).or_else(unstable) {
        return joined(vec![cause], rows, rows.len());
    }
    is_steady().then_some(())?;
    let pair = Pair::new(measured, rates);
    let has_law = match pair.by_law() {
        // A force that piles up bends the path as a spring would.
        Some((Finding::Bugs(bugs), reach)) => {
            return pair.kept_force().or_else(|| joined(bugs, rows, reach));
        }
        Some((Finding::Differs, _)) => return pair.kept_force(),
        law => law.is_some(),
    };
    // A number applied once a frame makes uneven frames rough, and only a coarser view is smooth.
    let coarsely = |finest: f64| {
        let coarse = measured.map(|it| it.down_to(finest));
        by_pieces(&Pair::new(coarse.each_ref(), rates), gaps, has_law)
    };
    let found = pair.is_even.then(|| by_pieces(&pair, gaps, has_law)).flatten();
    let found = found.or_else(|| coarsely(FINEST_PHASE));
    found.or_else(|| coarsely(5.0 * FINEST_PHASE).filter(|found| found.cause.is_bug()))
}

/// `has_law` says that the curves have been compared as a whole, and agree.
fn by_pieces(pair: &Pair, gaps: &[Gap], has_law: bool) -> Option<Diagnosis> {
    let Pair { measured, is_even, .. } = *pair;
    let rows = &measured[1].log.rows;
    if let Some(cause) = pair.kept_force() {
        return Some(cause);
    }
    (has_law || measured.iter().all(|it| it.is_regular())).then_some(())?;
    let (mut causes, mut reach, mut turns, mut spoilt) =
        (Vec::<Diagnosis>::new(), rows.len(), [0; 3], [false; 3]);
    for each in pair.matches().iter().filter(|it| !it.pieces.iter().all(|piece| piece.is_still())) {
        turns[each.axis] += 1;
        let is_short = each.pieces.iter().any(|it| it.rows.len() < FEWEST_ROWS);
        // After a bug on an axis, its later pieces no longer start alike.
        if spoilt[each.axis] || is_short || each.pieces[1].rows.start > reach {
            continue;
        }
        match each.judge(turns[each.axis] - 1) {
            Finding::Agrees => {}
            _ if has_law && !(each.is_plain() && each.is_from_rest) => {}
            Finding::Differs => reach = reach.min(each.pieces[1].rows.start),
            Finding::Bugs(mut bugs) => {
                spoilt[each.axis] = true;
                bugs.retain(|bug| causes.iter().all(|known| known.fix != bug.fix));
                causes.extend(bugs);
            }
        }
    }
    // A wrong move scales the speeds and forces on every axis, and roughens uneven frames.
    if let Some(moved) = causes.iter().find(|it| it.fix.ends_with(MOVE)).cloned() {
        causes.retain(|it| it.fix == moved.fix || is_even && it.cause != moved.cause);
    }
    if causes.is_empty() {
        causes.extend(pair.lost_jump().or_else(|| pair.tunnelling()));
    }
    let cut = measured[1]
        .log
        .position
        .axes()
        .map(|axis| measured[1].pieces[axis].last().map_or(0, |it| it.rows.end));
    let covered = cut.min().filter(|&end| end + 2 * FEWEST_ROWS < rows.len()).unwrap_or(rows.len());
    if !causes.is_empty() {
        return joined(causes, rows, reach.min(covered).max(FEWEST_ROWS));
    }
    (reach == rows.len() && !frames::turns_more(measured) && pair.first_excess(gaps).is_none())
        .then_some(())?;
    joined(vec![pair.bias()], rows, rows.len())
}
