//! Logs of one game at several frame rates: where they part, what a player feels, and why.

mod compare;
mod events;
mod feel;
mod flight;
mod frames;
mod law;
mod pair;
mod pieces;

use serde::Serialize;

use super::StudyError;
use super::diagnosis::Diagnosis;
use super::digits::brief;
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::log::{Columns, Log, LogError, Note, Row, Setting};
use crate::text::serialize_number;
use crate::vector::{add_scaled, difference};
use feel::LogFeel;

/// Where two logs first differ by more than the tolerance.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Parting {
    /// The time.
    #[serde(rename = "t")]
    pub time: f64,
    /// Which two, counted from 0.
    pub logs: [usize; 2],
    /// The line of each.
    pub lines: [usize; 2],
    /// The distance between them.
    #[serde(serialize_with = "serialize_number")]
    pub difference: f64,
}

/// What [`diff`] found. It serialises as the JSON that `truearc diff` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[must_use = "a comparison does nothing until it is read"]
pub struct Difference {
    /// Whether every two logs stay within the tolerance of each other.
    pub passed: bool,
    /// The largest distance between two of them, over the time that both cover.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_difference: f64,
    /// The distance allowed.
    pub tolerance: f64,
    /// Where they first differ by more.
    pub(crate) parting: Option<Parting>,
    /// What a player feels in each.
    pub(crate) logs: Vec<LogFeel>,
    /// The cause. Its lines are those of the log with the highest frame rate.
    pub diagnosis: Option<Diagnosis>,
    /// Each one's phases.
    pub(crate) phases: Vec<Vec<Phase>>,
    /// What the comparison could not cover.
    pub warnings: Vec<Note>,
}

impl Difference {
    /// From now on, prints each suggested setting this way.
    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: crate::note::Spelling) {
        self.warnings.iter_mut().for_each(|warning| warning.spell_with(spelling));
        self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.spell_with(spelling));
    }
}

/// Two logs at one time.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub time: f64,
    /// A row of the sparser log, and the row of the other at or before it.
    rows: [usize; 2],
    pub distance: f64,
    /// The same on each axis, with its sign.
    apart: [f64; 3],
    /// What printing, and drawing a line between the other's rows, can account for.
    slack: f64,
}

/// The distance from each row of `sparse` to `dense` at the same time.
pub(crate) fn gaps(sparse: &Log, dense: &Log) -> Vec<Gap> {
    let present =
        [0, 1, 2].map(|axis| sparse.position.present[axis] && dense.position.present[axis]);
    let axes = Columns { present, ..sparse.position };
    let (rows, mut at) = (&dense.rows, 0);
    let within =
        |(_, row): &(usize, &Row)| (rows[0].time - 1e-9..=dense.end() + 1e-9).contains(&row.time);
    let gap = |(index, row): (usize, &Row)| {
        while at + 2 < rows.len() && rows[at + 1].time <= row.time {
            at += 1;
        }
        let (before, after) = (&rows[at], &rows[at + 1]);
        let slope = |at: usize| {
            difference(rows[at + 1].position, rows[at].position)
                .map(|it| it / (rows[at + 1].time - rows[at].time))
        };
        let (since, until) = (row.time - before.time, after.time - row.time);
        let between = if since.abs() < 1e-9 {
            before.position
        } else {
            add_scaled(before.position, since, slope(at))
        };
        // Between two rows the path may bend, or turn a corner, by as much as it does beside them.
        let bend = axes.distance(slope(at.saturating_sub(1)), slope((at + 1).min(rows.len() - 2)));
        let slack = sparse.position.print_error(row.position)
            + dense.position.print_error(between)
            + (bend * (since * until / (since + until)).abs()).max(0.0)
            + (sparse.time_error + dense.time_error) * axes.distance(slope(at), [0.0; 3]);
        let distance = Some(axes.distance(row.position, between)).filter(|it| !it.is_nan());
        Gap {
            time: row.time,
            rows: [index, at],
            apart: difference(row.position, between),
            distance: distance.unwrap_or(f64::INFINITY),
            slack: if slack.is_finite() { slack } else { 0.0 },
        }
    };
    sparse.rows.iter().enumerate().filter(within).map(gap).collect()
}

/// How far a log gets on each axis.
fn extents(log: &Log) -> [f64; 3] {
    [0, 1, 2].map(|axis| {
        let values =
            log.rows.iter().take_while(|row| row.is_finite()).map(|row| row.position[axis]);
        (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)).max(0.0)
    })
}

/// 1% of the diagonal of the smallest path's bounding box. So that a long run cannot hide a lost
/// jump, it is at most 10% of the widest that any log moves along any one axis that matters.
fn default_tolerance(logs: &[Log]) -> f64 {
    let all: Vec<[f64; 3]> = logs.iter().map(extents).collect();
    let diagonal = all.iter().map(|&it| crate::vector::length(it)).fold(f64::INFINITY, f64::min);
    let widest = (0..3).map(|axis| all.iter().map(|it| it[axis]).fold(0.0, f64::max));
    let narrowest = widest.filter(|&extent| extent > 1e-3 * diagonal).fold(f64::INFINITY, f64::min);
    (0.01 * diagonal).min(0.1 * narrowest).max(1e-9)
}

/// A button that was pressed by hand comes at another time in each log.
fn late_start(logs: &[Log], lowest_rate: f64) -> Option<Note> {
    let starts = logs.iter().filter_map(|log| Some(log.rows[log.first_move()?].time));
    let [first, last] = [f64::min, f64::max].map(|of| starts.clone().fold(f64::NAN, of));
    let text = format!(
        "one log first moves at t = {} and another at {}; if a button was pressed by hand, pass",
        brief(first),
        brief(last)
    );
    ((last - first) * lowest_rate > 3.5).then(|| Note::new(text).suggest(Setting::SkipIdle, ""))
}

/// Compares logs of one game, with one start and the same buttons, at several frame rates.
///
/// The default tolerance is 1% of the diagonal of the smallest path's bounding box, and at most 10%
/// of the motion along any one axis.
///
/// # Errors
///
/// If there are fewer than two logs, or two share no time or no axis.
pub fn diff(logs: &[Log], tolerance: Option<f64>) -> Result<Difference, StudyError> {
    let refuse = |text: String| Err(LogError::new(text).into());
    if logs.len() < 2 {
        return refuse("a comparison needs two logs or more".into());
    } else if let Some(short) = logs.iter().position(|log| log.rows.len() < 2) {
        return refuse(format!("log {} has only one row", short + 1));
    } else if let Some(bad) = tolerance.filter(|it| !(0.0..f64::INFINITY).contains(it)) {
        return refuse(format!("the tolerance must be a finite number, 0 or more, not {bad}"));
    }
    let tolerance = tolerance.unwrap_or_else(|| default_tolerance(logs));
    let rates: Vec<f64> = logs.iter().map(|log| Pace::of(log).hz).collect();
    let mut order: Vec<usize> = (0..logs.len()).collect();
    order.sort_by(|&a, &b| rates[a].total_cmp(&rates[b]));

    let (mut largest, mut parting, mut warnings, mut failed) =
        (0f64, None::<Parting>, Vec::new(), Vec::new());
    for (slow, fast) in order
        .iter()
        .enumerate()
        .flat_map(|(at, &slow)| order[at + 1..].iter().rev().map(move |&fast| (slow, fast)))
    {
        let (gaps, names) = (
            gaps(&logs[slow], &logs[fast]),
            format!("logs {} and {}", slow.min(fast) + 1, slow.max(fast) + 1),
        );
        if gaps.len() < 2
            || logs[slow].position.axes().all(|axis| !logs[fast].position.present[axis])
        {
            return refuse(format!("{names} share no stretch of time, or no axis"));
        } else if gaps[gaps.len() - 1].time < 0.8 * logs[slow].end().max(logs[fast].end()) {
            warnings.push(Note::new(format!(
                "{names} are compared only up to t = {}, where one ends",
                gaps[gaps.len() - 1].time as f32
            )));
        }
        largest = gaps.iter().map(|gap| gap.distance).fold(largest, f64::max);
        let Some(gap) = gaps.iter().find(|gap| gap.distance > tolerance + gap.slack) else {
            continue;
        };
        if parting.as_ref().is_none_or(|first| gap.time < first.time) {
            let lines = [logs[slow].rows[gap.rows[0]].line, logs[fast].rows[gap.rows[1]].line];
            parting = Some(Parting {
                time: gap.time,
                logs: [slow, fast],
                lines,
                difference: gap.distance,
            });
        }
        failed.push(([slow, fast], gaps));
    }

    let mut measured: Vec<Measured> =
        logs.iter().map(|log| Measured::new(log, None, None)).collect();
    // A jump that is lost at one rate still shows which way is down at another.
    let down = order.iter().rev().filter_map(|&at| measured[at].down).max_by_key(|(axis, _)| *axis);
    measured.iter_mut().for_each(|each| each.down = down);
    let mut causes = failed.iter().map(|(pair, gaps)| {
        compare::explain(pair.map(|at| &measured[at]), pair.map(|at| rates[at]), gaps)
    });
    // The two rates that are furthest apart tell most; but no bug is no bug only if all agree.
    let diagnosis = match causes.next().flatten() {
        Some(bug) if bug.cause.is_bug() => Some(bug),
        first => causes.fold(first, |so_far, next| match (so_far, next) {
            (Some(bug), _) | (_, Some(bug)) if bug.cause.is_bug() => Some(bug),
            (so_far, next) => next.and(so_far),
        }),
    };
    warnings.extend(late_start(logs, rates[order[0]]).filter(|_| parting.is_some()));
    Ok(Difference {
        passed: parting.is_none(),
        max_position_difference: largest,
        tolerance,
        parting,
        logs: measured
            .iter()
            .zip(&rates)
            .map(|(measured, &hz)| LogFeel::of(measured, hz))
            .collect(),
        diagnosis,
        phases: measured.iter().map(Measured::phases).collect(),
        warnings,
    })
}
