//! A log against a scenario: the verdict, and the cause of a failure.

use std::cell::RefCell;

use truearc_log::{Log, Motion, Row};
use truearc_measure::judge::Judge;
use truearc_measure::{Check, Deviation, Observation, Quantity, Report, Verdict};
use truearc_message::digits::brief;
use truearc_message::error::Error;
use truearc_message::note::Note;
use truearc_model::state::State;
use truearc_model::vector::Vector;
use truearc_oracle::{Scenario, Trajectory};

use crate::observations::{Selection, from_degrees, per_second};
use crate::replay::{self, Case};
use crate::segments::Segments;
use crate::steps::Pace;

/// Measures a log as `check` is set up to, and explains a failure.
///
/// A check against a rule runs it at the log's own frame rate, unless that was set.
///
/// # Errors
///
/// If a tolerance has nothing in the log to judge, or the exact motion cannot be computed.
pub fn check(check: Check<'_>, log: &Log) -> Result<Report, Error> {
    let check = if log.is_excerpt { check.excerpt() } else { check };
    let mut tried = at_each_rate(check, log).into_iter().map(|check| {
        let mut judge = check.judge(log.end())?;
        let report = judge.report(&observations(log))?;
        Ok((judge, report))
    });
    let first: Result<_, Error> = tried.next().expect("there is a rate");
    let (mut judge, mut report) = tried.flatten().fold(first?, |best, other| {
        if other.1.max_position_error < best.1.max_position_error { other } else { best }
    });
    let mut warnings = log.warnings().to_vec();
    if !log.is_strict {
        report = in_engine_units(&mut judge, log, report, &mut warnings)?;
    }
    if let Some(idle) = report.idle_tolerance().filter(|&it| report.reason.as_deref() == Some(it)) {
        return Err(Error::invalid(idle.replace("the run", "the log")));
    }
    let is_outrun = |it: &&Scenario| log.end() > 1.01 * it.duration() + 1.0 / it.hz();
    if let Some(scenario) = check.scenario().filter(is_outrun) {
        let (end, duration) = (brief(log.end()), scenario.duration());
        warnings.push(Note::new(format!(
            "the log runs to t = {end}, past the scenario's duration of {duration}; all of it is checked"
        )));
    }
    for deviation in [&mut report.first_failure, &mut report.worst].into_iter().flatten() {
        deviation.line = log.rows.get(deviation.step).map(|row| row.line);
    }
    (report.log, report.warnings) = (Some(log.summary().to_owned()), warnings);
    explain(&mut report, judge, check.scenario(), log)?;
    Ok(report)
}

/// Runs a step function as [`Check::step`] does, and explains a failure. The lines that the
/// explanation gives are frames, counted from 1 at the start.
///
/// # Errors
///
/// As for [`Check::step`].
pub fn check_step<A, V: Vector<A>>(
    check: Check<'_>,
    mut step: impl FnMut(&mut V, &mut V, V::Scalar),
) -> Result<Report, Error> {
    check_states(check, &check.run(None, &mut step)?)
}

fn check_states(check: Check<'_>, states: &[State]) -> Result<Report, Error> {
    let mut report = check.frames(states)?;
    if report.verdict == Verdict::Fail && check.scenario().is_none_or(Scenario::is_lone_body) {
        let frames = states.iter().map(|it| (it.time(), it.position(), it.velocity()));
        let log = Log::from_frames(frames)?;
        explain(&mut report, check.judge(log.end())?, check.scenario(), &log)?;
    }
    Ok(report)
}

/// The check, with its rule if any at each rate that the loop may have run at.
fn at_each_rate<'a>(check: Check<'a>, log: &Log) -> Vec<Check<'a>> {
    match (check.unpaced_simulation(), check.scenario()) {
        (Some(simulation), Some(scenario)) if log.rows.len() > 1 => {
            let rates = Pace::rates(log, scenario.hz()).into_iter();
            rates.map(|hz| check.simulation(simulation.hz(hz))).collect()
        }
        _ => vec![check],
    }
}

fn observations(log: &Log) -> Vec<Observation> {
    let all = Selection::all_of(log);
    log.rows.iter().map(|row| all.observe(row)).collect()
}

/// If only the velocity or the spin fails, and does not in a unit that engines log it in, the report
/// in that unit.
fn in_engine_units(
    judge: &mut Judge,
    log: &Log,
    report: Report,
    warnings: &mut Vec<Note>,
) -> Result<Report, Error> {
    let failing = |report: &Report| report.first_failure.map(|failure| failure.quantity);
    let mut notes = Vec::new();
    let converted = match failing(&report) {
        Some(Quantity::Velocity) if log.rows.len() > 1 => {
            per_second(log, Pace::of(log).hz, &mut notes)
        }
        Some(Quantity::Spin) => std::borrow::Cow::Owned(from_degrees(log, &mut notes)),
        _ => return Ok(report),
    };
    let retried = judge.report(&observations(&converted))?;
    if notes.is_empty() || retried.verdict == Verdict::Fail {
        return Ok(report);
    }
    warnings.append(&mut notes);
    Ok(retried)
}

/// Adds the log's phases to its report, and the cause of a failure.
fn explain(
    report: &mut Report,
    mut judge: Judge,
    scenario: Option<&Scenario>,
    log: &Log,
) -> Result<(), Error> {
    let segments = &Segments::new(log, scenario.map(|it| it.table.gravity.values), None);
    report.phases = segments.phases();
    // A velocity or a spin that is wrong on a right path is no bug of the loop's steps.
    let is_of_the_path = |failure: &Deviation| match failure.quantity {
        Quantity::Spin => false,
        Quantity::Velocity => judge.limits.velocity.is_some() && failure.got.is_finite(),
        Quantity::ImpactTime => true,
        _ => failure.got.is_finite(),
    };
    let Some((scenario, failure)) = scenario.zip(report.first_failure.filter(is_of_the_path))
    else {
        return Ok(());
    };
    let trajectory = Trajectory::until(scenario, log.end())?;
    let finite = log.finite_rows().iter();
    let exact =
        finite.map(|row| trajectory.state_at(row.time).map(|it| [it.position, it.velocity]));
    let exact: Vec<Motion> = exact.collect::<Result<_, _>>()?;
    // With nothing for printing to excuse, and under the tolerance that this log was given.
    judge.limits.spin = None;
    let (judge, selection) = (RefCell::new(judge), Selection::all_of(log).without_spin());
    let passes = |run: &[(f64, Motion)]| {
        let seen = |&(time, [position, velocity]): &(f64, Motion)| {
            selection.observe_unprinted(&Row { time, position, velocity, ..log.rows[0] })
        };
        let seen: Vec<Observation> = run.iter().map(seen).collect();
        judge.borrow_mut().report(&seen).is_ok_and(|report| report.verdict != Verdict::Fail)
    };
    let tolerance = match failure.quantity {
        Quantity::Position | Quantity::Apex => failure.allowed.min(report.tolerance),
        _ => report.tolerance,
    };
    let velocity_tolerance =
        report.velocity_tolerance.filter(|_| failure.quantity == Quantity::Velocity);
    let case = Case {
        scenario,
        log,
        exact: &exact,
        failure: failure.step,
        tolerance,
        velocity_tolerance,
        passes: &passes,
    };
    let (diagnosis, departure) = replay::diagnose(&case, segments);
    if diagnosis.as_ref().is_none_or(|diagnosis| diagnosis.unexplained.is_some()) {
        report.departure = log.rows.get(departure).filter(|_| exact.len() >= 4).map(|row| row.line);
    }
    report.diagnosis = diagnosis;
    Ok(())
}
