//! Logs of one game at several frame rates: where they part, what a player feels, and why.

mod compare;
mod coverage;
mod events;
mod feel;
mod flight;
mod frames;
mod law;
mod pair;
mod parting;
mod pieces;
mod reference;

use serde::Serialize;

use super::StudyError;
use super::diagnosis::{Cause, Diagnosis};
use super::digits::brief;
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::Verdict;
use crate::log::{Log, LogError, Note, Setting};
use crate::text::serialize_number;
use feel::LogFeel;
use parting::{Contest, Parting};
#[cfg(feature = "cli")]
pub(crate) use reference::gaps;

/// Logs whose first moves are this many frames apart had their buttons pressed at other times.
const LATE_FRAMES: f64 = 3.5;

/// What [`diff`] found. It serialises as the JSON that `truearc diff` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[must_use = "a comparison does nothing until it is read"]
pub struct Difference {
    /// What the logs show.
    pub verdict: Verdict,
    /// Whether that is a pass, or only the loop's bias.
    pub passed: bool,
    /// Why it is inconclusive, or why a bias fails.
    pub reason: Option<String>,
    /// What one log has and another lacks.
    pub not_judged: Vec<String>,
    /// The largest distance between two of them, over the time that both cover.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_difference: f64,
    /// The distance allowed.
    pub tolerance: f64,
    /// Where they first differ by more than is allowed.
    pub(crate) parting: Option<Parting>,
    /// What a player feels in each.
    pub(crate) logs: Vec<LogFeel>,
    /// The cause. Its lines are those of the log with the highest frame rate.
    pub diagnosis: Option<Diagnosis>,
    /// Each one's phases.
    pub(crate) phases: Vec<Vec<Phase>>,
    /// What had to be assumed, and what may help.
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

/// How far a log gets on each axis.
fn extents(log: &Log) -> [f64; 3] {
    [0, 1, 2].map(|axis| {
        let values = log.finite_rows().iter().map(|row| row.position[axis]);
        (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)).max(0.0)
    })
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
    let is_late = (last - first) * lowest_rate > LATE_FRAMES;
    is_late.then(|| Note::new(text).suggest(Setting::SkipIdle, ""))
}

fn validate(logs: &[Log], tolerance: Option<f64>) -> Result<(), LogError> {
    let trouble = if logs.len() < 2 {
        "a comparison needs two logs or more".into()
    } else if let Some(short) = logs.iter().position(|log| log.rows.len() < 2) {
        format!("log {} has only one row", short + 1)
    } else if let Some(bad) = tolerance.filter(|it| !(0.0..f64::INFINITY).contains(it)) {
        format!("the tolerance must be a finite number, 0 or more, not {bad}")
    } else {
        return Ok(());
    };
    Err(LogError::new(trouble))
}

/// The two rates that are furthest apart tell most; but no bug is no bug only if all agree.
fn diagnose<'a>(parted: impl Iterator<Item = &'a Contest<'a>>) -> Option<Diagnosis> {
    let mut causes = parted.map(|it| compare::explain(it.measured, it.rates(), &it.gaps));
    match causes.next().flatten() {
        Some(bug) if bug.cause.is_bug() => Some(bug),
        first => causes.fold(first, |so_far, next| match (so_far, next) {
            (Some(bug), _) | (_, Some(bug)) if bug.cause.is_bug() => Some(bug),
            (so_far, next) => next.and(so_far),
        }),
    }
}

/// Compares logs of one game, with one start and the same buttons, at several frame rates.
///
/// Each log is judged against each other one as [`Check`](crate::Check) judges it against the exact
/// motion, with the same default tolerance. Logs that part by only their loop's truncation error get
/// [`Verdict::Bias`], unless a tolerance was given, or a jump's height or the top speed differs by 10%.
///
/// # Errors
///
/// If there are fewer than two logs, or two share no time or no axis.
pub fn diff(logs: &[Log], tolerance: Option<f64>) -> Result<Difference, StudyError> {
    validate(logs, tolerance)?;
    let rates: Vec<f64> = logs.iter().map(|log| Pace::of(log).hz).collect();
    let mut order: Vec<usize> = (0..logs.len()).collect();
    order.sort_by(|&a, &b| rates[a].total_cmp(&rates[b]));
    let mut measured: Vec<Measured> =
        logs.iter().map(|log| Measured::new(log, None, None)).collect();
    // A jump that is lost at one rate still shows which way is down at another.
    let down = order.iter().rev().filter_map(|&at| measured[at].down).max_by_key(|(axis, _)| *axis);
    measured.iter_mut().for_each(|each| each.down = down);
    let feels: Vec<LogFeel> =
        measured.iter().zip(&rates).map(|(it, &hz)| LogFeel::of(it, hz)).collect();

    let mut contests = Vec::new();
    for (at, &slow) in order.iter().enumerate() {
        for &fast in order[at + 1..].iter().rev() {
            contests.push(Contest::new([slow, fast], &measured, &feels, tolerance)?);
        }
    }
    let parted = || contests.iter().filter(|contest| contest.parting.is_some());
    let (mut diagnosis, mut warnings) = (diagnose(parted()), Vec::new());
    let mut parting = Parting::earliest(parted().filter_map(|contest| contest.parting));
    let (mut verdict, mut reason) = (parting.map_or(Verdict::Pass, |_| Verdict::Fail), None);

    if tolerance.is_none() && diagnosis.as_ref().is_some_and(|it| it.cause == Cause::RuleBias) {
        let beyond: Vec<_> = parted().map(Contest::beyond_bias).collect::<Result<_, _>>()?;
        reason = parted().find_map(Contest::felt_difference);
        if let Some(later) = Parting::earliest(beyond.into_iter().flatten()) {
            (parting, diagnosis, reason) = (Some(later), None, None);
        } else if reason.is_none() {
            verdict = Verdict::Bias;
        }
    }
    if verdict.passed() {
        let each = contests.iter().map(|contest| contest.parting_of_rates(&mut warnings));
        let each: Vec<_> = each.collect::<Result<_, _>>()?;
        if let Some(found) = Parting::earliest(each.into_iter().flatten()) {
            (verdict, parting, diagnosis) = (Verdict::Fail, Some(found), None);
        } else if let Some(doubt) = coverage::doubt(logs, &rates) {
            (verdict, reason) = (Verdict::Inconclusive, Some(doubt));
        }
    }
    warnings.extend(late_start(logs, rates[order[0]]).filter(|_| verdict == Verdict::Fail));
    let gaps = contests.iter().flat_map(|contest| &contest.gaps);
    Ok(Difference {
        verdict,
        passed: verdict.passed(),
        reason,
        not_judged: coverage::not_judged(logs, rates[order[0]]),
        max_position_difference: gaps.map(|gap| gap.distance).fold(0.0, f64::max),
        tolerance: contests.iter().map(|contest| contest.tolerance).fold(f64::MAX, f64::min),
        parting,
        diagnosis,
        phases: measured.iter().map(Measured::phases).collect(),
        warnings,
        logs: feels.clone(),
    })
}
