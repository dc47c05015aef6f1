//! A log of several bodies, or of one that turns, against its scenario.

use truearc_log::{Log, LogOptions};
use truearc_measure::{Check, Report, Verdict};
use truearc_message::error::Error;

use crate::reading::bodies::{has_unread_orientation, read_bodies, runs_of};

/// Reads a log of all of a scenario's bodies, and measures each with its orientation. Returns the
/// report, and what was read of each body. No cause of a failure is looked for.
///
/// # Errors
///
/// If the text cannot be read, a tolerance has nothing to judge, or the exact motion cannot be
/// computed.
pub fn check_bodies(
    check: Check<'_>,
    text: &str,
    options: &LogOptions,
) -> Result<(Report, Vec<Option<Log>>), Error> {
    let scenario = check.scenario().ok_or_else(|| Error::unsupported("bodies need a scenario"))?;
    let read = read_bodies(scenario, text, options)?;
    let runs = runs_of(&read);
    let is_unread = has_unread_orientation(scenario, text, &read);
    let logs: Vec<Option<Log>> = read.into_iter().map(|it| it.map(|it| it.log)).collect();
    let mut check =
        if logs.iter().flatten().any(|log| log.is_excerpt) { check.excerpt() } else { check };
    let rate = logs
        .iter()
        .flatten()
        .next()
        .filter(|log| log.rows.len() > 1)
        .map(|log| crate::steps::Pace::of(log).hz);
    if let Some((simulation, hz)) = check.unpaced_simulation().zip(rate) {
        check = check.simulation(simulation.hz(hz));
    }
    let mut report = check.bodies(&runs)?;
    if let Some(idle) = report.idle_tolerance().filter(|&it| report.reason.as_deref() == Some(it)) {
        return Err(Error::invalid(idle.replace("the run", "the log")));
    }
    let told = report.body.as_deref().and_then(|name| scenario.table.body_named(name)).unwrap_or(0);
    if let Some(log) = &logs[told] {
        for deviation in [&mut report.first_failure, &mut report.worst].into_iter().flatten() {
            deviation.line = log.rows.get(deviation.step).map(|row| row.line);
        }
        report.log = Some(log.summary().to_owned());
    } else {
        let wanted = scenario
            .columns()
            .into_iter()
            .filter(|it| it.rsplit_once('.').map(|it| it.0) == report.body.as_deref());
        let wanted: Vec<String> = wanted.filter(|it| it != "t").collect();
        report.reason = Some(format!(
            "the log has nothing of this body; give it the columns `{}`",
            wanted.join(",")
        ));
    }
    if report.passed() && is_unread {
        (report.verdict, report.passed) = (Verdict::Inconclusive, false);
        report.reason = Some(format!(
            "the log has an orientation that was not read; give it as a table with the headings `{}`, and choose no columns or axes",
            scenario.columns().join(",")
        ));
    }
    for warning in logs.iter().flatten().flat_map(Log::warnings) {
        report.warnings.extend((!report.warnings.contains(warning)).then(|| warning.clone()));
    }
    Ok((report, logs))
}
