//! Judges each log against each other one.

use truearc_log::Log;
use truearc_measure::findings::Diagnosis;
use truearc_measure::{Quantity, Verdict};
use truearc_message::error::Error;
use truearc_message::note::Note;

use super::coverage;
use super::difference::Difference;
use super::feel::LogFeel;
use super::long_steps;
use super::options::DiffOptions;
use super::outcome::{Finding, Outcome, outcome};
use super::pair::Pair;
use super::parting::{Contest, Parting};
use crate::joined::joined;
use crate::observations::with_positions;
use crate::segments::Segments;

/// Where a long log parts late, it is cut again from this many rows of the faster log before.
const LEAD_ROWS: usize = 2000;

/// The verdict on two logs.
struct Ruling {
    verdict: Verdict,
    reason: Option<String>,
    parting: Option<Parting>,
    diagnosis: Option<Diagnosis>,
}

/// [`diff_with`], with a tolerance or none.
///
/// # Errors
///
/// As for [`diff_with`].
pub fn diff(logs: &[Log], tolerance: Option<f64>) -> Result<Difference, Error> {
    diff_with(logs, &tolerance.into_iter().fold(DiffOptions::default(), DiffOptions::tolerance))
}

/// Compares logs of one game, with the same moves, at several frame rates.
///
/// Each may have its own wait and key times. They fail if a constant per second depends on the rate. Logs
/// that part by only their loop's truncation error get [`Verdict::Bias`], unless a tolerance was given, or
/// a jump's height or the top speed differs by 10%.
///
/// # Errors
///
/// If there are fewer than two logs, two share no time or no axis, or an option is out of range.
pub fn diff_with(logs: &[Log], options: &DiffOptions) -> Result<Difference, Error> {
    options.validate()?;
    if logs.len() < 2 {
        return Err(Error::invalid("a comparison needs two logs or more"));
    } else if let Some(short) = logs.iter().position(|log| log.rows.len() < 2) {
        return Err(Error::invalid(format!("log {} has only one row", short + 1)));
    }
    let summed: Vec<Log>;
    let mut logs = logs;
    if logs.iter().any(|log| log.position.is_empty()) {
        summed = logs.iter().map(|log| with_positions(log).into_owned()).collect();
        logs = &summed;
    }
    let mut cuts: Vec<Segments> = logs.iter().map(|log| Segments::new(log, None, None)).collect();
    let rates: Vec<f64> = cuts.iter().map(|cut| cut.frames.drawn_hz).collect();
    let mut order: Vec<usize> = (0..logs.len()).collect();
    order.sort_by(|&a, &b| rates[a].total_cmp(&rates[b]));
    // A jump that is lost at one rate still shows which way is down at another.
    let down = order.iter().rev().filter_map(|&at| cuts[at].down).max_by_key(|(axis, _)| *axis);
    cuts.iter_mut().for_each(|each| each.down = down);
    let feels: Vec<LogFeel> = cuts.iter().map(LogFeel::of).collect();

    // The two rates that are furthest apart come first, since they tell most.
    let (mut contests, mut outcomes, mut rulings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut delays, mut warnings) = (vec![0.0; logs.len()], Vec::new());
    for (at, &slow) in order.iter().enumerate() {
        for &fast in order[at + 1..].iter().rev() {
            let contest = Contest::new([slow, fast], &cuts, &feels, options.tolerance)?;
            let pair = Pair::new(contest.cuts);
            let outcome = outcome(&pair, options.tuned_hz);
            rulings.push(rule(&contest, &pair, &outcome, options, &mut warnings)?);
            if at == 0 && contest.parting.is_some() {
                delays[fast] = outcome.delay;
            }
            contests.push(contest);
            outcomes.push(outcome);
        }
    }
    let gravity = |it: &Ruling| match it.verdict {
        Verdict::Fail => {
            it.diagnosis.as_ref().map_or(4, |it| if it.cause.is_bug() { 5 } else { 3 })
        }
        Verdict::Inconclusive => 2,
        verdict => i32::from(verdict == Verdict::Bias),
    };
    let worst = rulings.into_iter().rev().max_by_key(gravity);
    let Ruling { mut verdict, mut reason, parting, diagnosis } = worst.expect("there are two logs");

    let aligned = coverage::aligned(logs, &delays);
    if let Some(doubt) = coverage::doubt(&aligned, &rates).filter(|_| verdict.passed()) {
        (verdict, reason) = (Verdict::Inconclusive, Some(doubt));
    }
    let is_by_hand = !outcomes[0].is_scripted && contests[0].parting.is_some();
    let mut not_judged = coverage::not_judged(&aligned, rates[order[0]]);
    // Past what was cut, only positions are compared, and those say nothing of a person's logs.
    let cut_short = cuts.iter().filter_map(Segments::cut_short_at).reduce(f64::min);
    not_judged.extend(cut_short.filter(|_| is_by_hand).map(|it| format!("from t = {it:.1} on")));
    let gaps = contests.iter().flat_map(|contest| &contest.gaps);
    Ok(Difference {
        verdict,
        passed: verdict.passed(),
        reason,
        not_judged,
        max_position_difference: gaps.map(|gap| gap.distance).fold(0.0, f64::max),
        tolerance: contests.iter().map(|contest| contest.tolerance).fold(f64::MAX, f64::min),
        parting,
        delay: is_by_hand.then_some(outcomes[0].delay),
        explained: outcomes.iter().map(|it| it.explained).reduce(f64::min),
        diagnosis,
        phases: cuts.iter().map(Segments::phases).collect(),
        warnings,
        logs: feels.clone(),
        down,
    })
}

fn rule(
    contest: &Contest,
    pair: &Pair,
    outcome: &Outcome,
    options: &DiffOptions,
    warnings: &mut Vec<Note>,
) -> Result<Ruling, Error> {
    let ruling = |verdict, parting, diagnosis| Ruling { verdict, reason: None, parting, diagnosis };
    let failed = |parting, diagnosis| Ok(ruling(Verdict::Fail, parting, diagnosis));
    let bias = || over_whole(pair, vec![long_steps::bias(pair)]);
    let (parting, is_limited) = (contest.parting, options.tolerance.is_some());
    let found = match &outcome.finding {
        Finding::Bugs(bugs) => {
            let reason = "a constant of the loop depends on the frame rate".to_owned();
            let reason = (parting.is_none() || !outcome.is_scripted).then_some(reason);
            return Ok(Ruling {
                reason,
                ..ruling(Verdict::Fail, parting, over_whole(pair, bugs.clone()))
            });
        }
        _ if parting.is_none() => ruling(Verdict::Pass, None, None),
        Finding::Differs(_) if outcome.is_scripted => return failed(parting, None),
        Finding::Differs(time) => {
            let reason =
                format!("the body moves by other numbers in each log, from t = {time:.2} s");
            let parting = contest.parting_at(*time, Quantity::Velocity, f64::NAN);
            return Ok(Ruling {
                reason: Some(reason),
                ..ruling(Verdict::Fail, Some(parting), None)
            });
        }
        Finding::Sound if is_limited && outcome.is_scripted => return failed(parting, bias()),
        _ if is_limited => return failed(parting, None),
        Finding::Unsure(doubt) => {
            return Ok(Ruling {
                reason: Some(doubt.clone()),
                ..ruling(Verdict::Inconclusive, parting, None)
            });
        }
        Finding::Sound => {
            if let Some(later) = contest.beyond_bias()?.filter(|_| outcome.is_scripted) {
                return failed(Some(later), cause_around(contest, later.time, options));
            } else if let Some((reason, is_bias)) = contest.felt_difference(outcome) {
                let bias = || bias().filter(|_| is_bias);
                return Ok(Ruling {
                    reason: Some(reason),
                    ..ruling(Verdict::Fail, parting, bias())
                });
            } else if !outcome.is_scripted {
                return Ok(ruling(Verdict::Pass, None, None));
            }
            ruling(Verdict::Bias, parting, bias())
        }
    };
    contest.parting_of_rates(warnings)?.map_or(Ok(found), |parting| failed(Some(parting), None))
}

/// The cause of a parting that is past what was first cut of a long log.
fn cause_around(contest: &Contest, time: f64, options: &DiffOptions) -> Option<Diagnosis> {
    let from = time - LEAD_ROWS as f64 / contest.rates()[1];
    let cuts = contest.cuts.map(|Segments { log, .. }| {
        Segments::of(
            Segments::frames_from(log, log.rows.partition_point(|row| row.time < from)),
            None,
        )
    });
    let pair = Pair::new(cuts.each_ref());
    let Finding::Bugs(bugs) = outcome(&pair, options.tuned_hz).finding else { return None };
    over_whole(&pair, bugs)
}

/// Some causes as one diagnosis, of the lines of the faster log that were cut.
fn over_whole(pair: &Pair, causes: Vec<Diagnosis>) -> Option<Diagnosis> {
    let cut = pair.logs[1];
    let rows = &cut.log.rows[*cut.frames.rows.first()?..=cut.frames.rows[cut.last_frame()]];
    joined(causes, rows, rows.len())
}
