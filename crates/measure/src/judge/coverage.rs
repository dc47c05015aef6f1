//! What a run could not show, and when that is too much to call it a pass.

use truearc_message::error::Result;
use truearc_message::text::significant;
use truearc_model::state::State;
use truearc_model::vector::AXIS_NAMES;
use truearc_oracle::EventKind;

use super::deviation::Quantity;
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::Judge;
use super::tolerance::extent;
use crate::audit::Auditor;

/// A run that ends before this share of the motion is cut short.
pub const WHOLE_RUN: f64 = 0.9;
/// Two times that agree to this share are one, after the rounding of `frame / hz` and of printing.
const SAME_TIME: f64 = 1e-4;
/// A stretch with no rows is a hole if it is longer than this many of the usual gaps.
const HOLE: f64 = 4.0;
/// With more than this share of the motion in holes, a fault is likelier to be missed than seen.
const MOST_UNSEEN: f64 = 0.5;
/// An `f32` cannot show a move under this share of the coordinate.
const UNRESOLVED: f64 = 1e-6;
/// A loop that moves before it accelerates stands still for its first frame or two.
const ROWS_TO_MOVE: usize = 4;
/// The times at which the reference is read, to find whether it moves where the rows show nothing.
const OUTLINE: u32 = 256;

pub(crate) const FROZEN: &str =
    "the body never moves (a step function must change the position in place, or return it)";

/// Whether the values differ by more than printing and rounding hide.
fn varies(values: impl Iterator<Item = f64> + Clone, precision: f64) -> bool {
    extent(values.clone()) > 2.0 * precision + UNRESOLVED * largest(values.map(f64::abs))
}

impl Rows<'_> {
    fn has(&self, quantity: Quantity, axis: usize) -> bool {
        self.seen.iter().any(|seen| quantity.in_row(seen).values[axis].is_some())
    }

    fn precision(&self) -> f64 {
        largest(self.seen.iter().map(|seen| seen.position.precision))
    }

    /// The stretches with no rows. Evenly sparse rows leave none, unless one gap is most of the motion.
    fn holes(&self, duration: f64, hz: f64) -> impl Iterator<Item = (f64, f64)> {
        let times = self.seen.iter().filter(|seen| !seen.is_empty()).map(|seen| seen.time);
        let gaps = std::iter::once(0.0).chain(times.clone()).zip(times.chain([duration]));
        let usual = (HOLE * self.spacing).min(MOST_UNSEEN * duration).max(hz.recip());
        let longest = ((1.0 - WHOLE_RUN) / 2.0 * duration).max(usual) * (1.0 + SAME_TIME);
        let gaps = gaps.map(move |(from, to)| (from, to.min(duration)));
        gaps.filter(move |(from, to)| to - from > longest)
    }
}

/// A run that never moves where it should is wrong under any tolerance.
pub(super) fn frozen(rows: &Rows) -> Option<String> {
    let first = rows.seen.first().filter(|_| rows.seen.len() >= ROWS_TO_MOVE)?;
    rows.seen.iter().all(|seen| seen.position.values == first.position.values).then_some(())?;
    let should_move = |axis: usize| {
        let expected = rows.expected.iter().map(|expected| expected.state.position[axis]);
        first.position.values[axis].is_some() && varies(expected, rows.precision())
    };
    (0..3).any(should_move).then(|| FROZEN.to_owned())
}

impl Judge<'_> {
    /// Why a run in which nothing failed shows no pass, if it does not.
    pub(super) fn doubt(&mut self, rows: &Rows, report: &Report) -> Result<Option<String>> {
        let Some(last) = rows.seen.last().filter(|_| report.samples > 0) else {
            return Ok(Some("the run is empty, so nothing was checked".into()));
        };
        let Some(duration) = self.reference.duration else { return Ok(None) };
        // With few frames in the duration, the last of them may come before nine tenths of it.
        let hz = self.reference.hz;
        let needed = (WHOLE_RUN * duration).min((duration * hz).floor().max(1.0) / hz);
        if last.time + last.time_precision < needed * (1.0 - SAME_TIME) && !self.limits.is_excerpt {
            return Ok(Some(format!(
                "the run ends at t = {} s, and the motion lasts {} s; log all of it, or shorten `duration`",
                significant(last.time, 4),
                significant(duration, 4)
            )));
        }
        let unseen: f64 = rows.holes(duration, hz).map(|(from, to)| to - from).sum();
        if unseen > MOST_UNSEEN * duration && !self.limits.is_excerpt {
            return Ok(Some(format!(
                "the run has no rows for {} s of the motion's {} s; log all of it, every frame or every few",
                significant(unseen, 4),
                significant(duration, 4)
            )));
        }
        Ok(self.unseen_motion(rows)?.or(report.idle_tolerance().map(str::to_owned)))
    }

    /// If the body moves, but in nothing that the run has, what to log.
    fn unseen_motion(&mut self, rows: &Rows) -> Result<Option<String>> {
        let shows = |axis: usize| {
            let is_nonzero = |of: Quantity| rows.path().any(|state| of.of(state)[axis] != 0.0);
            rows.has(Quantity::Position, axis)
                && varies(rows.path().map(|state| state.position[axis]), rows.precision())
                || [Quantity::Velocity, Quantity::Spin]
                    .into_iter()
                    .any(|quantity| rows.has(quantity, axis) && is_nonzero(quantity))
        };
        let is_turning = rows.path().any(|state| state.orientation != rows.start.orientation);
        let has_turns = rows.seen.iter().any(|seen| seen.orientation.is_some());
        if (0..3).any(shows) || (is_turning && has_turns) {
            return Ok(None);
        } else if is_turning {
            return Ok(Some("the body turns, and the run has neither its spin nor its orientation; log those too".into()));
        }
        let end = self.reference.end;
        let times = (0..=OUTLINE).map(|index| end * f64::from(index) / f64::from(OUTLINE));
        let outline = times.map(|time| Ok(self.reference.at(time)?.state));
        let outline: Vec<State> = outline.collect::<Result<_>>()?;
        let moves = |&axis: &usize| varies(outline.iter().map(|it| it.position[axis]), 0.0);
        let moving: Vec<usize> = (0..3).filter(moves).collect();
        let names: Vec<&str> = moving.iter().map(|&axis| AXIS_NAMES[axis]).collect();
        let names = names.join(" and ");
        Ok(if moving.is_empty() {
            None
        } else if moving.iter().any(|&axis| rows.has(Quantity::Position, axis)) {
            Some(format!(
                "the body moves along {names}, but no row can show it; log every frame, with more digits"
            ))
        } else {
            Some(format!("the body moves only along {names}, which the run lacks; log that too"))
        })
    }

    /// The quantities and the stretches of time that the run has nothing of.
    pub(super) fn not_judged(&self, rows: &Rows) -> Vec<String> {
        let Some(first) = rows.seen.first() else { return Vec::new() };
        let (axes, mut parts) = (rows.start.dimensions, Vec::new());
        let spin_axes = 3 - rows.start.spin().len()..3;
        let wanted = [
            (Quantity::Position, "", 0..axes),
            (Quantity::Velocity, "v", 0..axes),
            (Quantity::Spin, "spin_", spin_axes),
        ];
        for (quantity, prefix, axes) in wanted.into_iter().filter(|(.., axes)| !axes.is_empty()) {
            let lacking: Vec<usize> = axes.clone().filter(|&it| !rows.has(quantity, it)).collect();
            if lacking.len() == axes.len() {
                parts.push(quantity.name().to_owned());
            } else {
                parts.extend(lacking.iter().map(|&axis| format!("{prefix}{}", AXIS_NAMES[axis])));
            }
        }
        if rows.start.orientation.is_some()
            && rows.seen.iter().all(|seen| seen.orientation.is_none())
        {
            parts.push("orientation".into());
        }
        if rows.start.spin.is_none() && !first.spin.is_empty() {
            parts.push("spin (the scenario has none)".into());
        }
        if self.limits.judges_bounces() && self.limits.position.is_none() {
            let mut events = self.reference.auditor.iter().flat_map(Auditor::events);
            let rebounds = events.any(|event| event.kind == EventKind::Impact);
            parts.extend(rebounds.then(|| "a drift in phase after a bounce".into()));
        }
        let Some(duration) = self.reference.duration else { return parts };
        parts.extend(
            rows.holes(duration, self.reference.hz).map(|(from, to)| {
                format!("t = {} to {}", significant(from, 4), significant(to, 4))
            }),
        );
        parts
    }
}
