//! Judges each log against each other one.

use truearc_log::Log;
use truearc_measure::Verdict;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_message::error::Error;
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::difference::Difference;
use super::feel::LogFeel;
use super::parting::{Contest, Parting};
use super::{compare, coverage};
use crate::phases::Measured;
use crate::steps::Pace;

/// Logs whose first moves are this many frames apart had their buttons pressed at other times.
const LATE_FRAMES: f64 = 3.5;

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

fn validate(logs: &[Log], tolerance: Option<f64>) -> Result<(), Error> {
    let trouble = if logs.len() < 2 {
        "a comparison needs two logs or more".into()
    } else if let Some(short) = logs.iter().position(|log| log.rows.len() < 2) {
        format!("log {} has only one row", short + 1)
    } else if let Some(bad) = tolerance.filter(|it| !(0.0..f64::INFINITY).contains(it)) {
        format!("the tolerance must be a finite number, 0 or more, not {bad}")
    } else {
        return Ok(());
    };
    Err(Error::invalid(trouble))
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
/// Each log is judged against each other one as [`Check`](truearc_measure::Check) judges it against the exact
/// motion, with the same default tolerance. Logs that part by only their loop's truncation error get
/// [`Verdict::Bias`], unless a tolerance was given, or a jump's height or the top speed differs by 10%.
///
/// # Errors
///
/// If there are fewer than two logs, or two share no time or no axis.
pub fn diff(logs: &[Log], tolerance: Option<f64>) -> Result<Difference, Error> {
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
