//! A log against a scenario: the verdict, and the cause of a failure.

use std::cell::RefCell;

use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::json;

use super::StudyError;
use super::diagnosis::{self, Case, Diagnosis};
use super::digits::brief;
use super::observations::{Selection, from_degrees, per_second};
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::analysis::judge::Judge;
use crate::audit::Audit;
use crate::log::{Log, LogError, Motion, Note, Row};
use crate::{
    Check, Deviation, Observation, Quantity, Report, Scenario, Trajectory, Vector, Verdict,
};

/// What [`check`] found. It serialises as the JSON that `truearc check` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "a check does nothing until it is read"]
pub struct Checked {
    /// Whether the report's verdict is a pass.
    pub passed: bool,
    /// The verdict and the errors. A deviation's `step` is an index into the rows; see [`Checked::line_of`].
    pub report: Report,
    /// The cause of a failure, if one reproduces the log.
    pub diagnosis: Option<Diagnosis>,
    /// For a failure that is not wholly explained, the first line that no correct loop reproduces.
    pub(crate) departure: Option<usize>,
    /// What was measured in each phase.
    pub phases: Vec<Phase>,
    /// Each bounce beside the exact one, if the scenario has surfaces.
    pub audit: Option<Audit>,
    /// The log's warnings, and the check's own.
    pub warnings: Vec<Note>,
    summary: String,
    lines: Vec<usize>,
}

/// Measures a log as `check` is set up to, and explains a failure.
///
/// A check against a rule runs it at the log's own frame rate, unless that was set.
///
/// # Errors
///
/// If a tolerance has nothing in the log to judge, or the exact motion cannot be computed.
pub fn check(check: Check<'_>, log: &Log) -> Result<Checked, StudyError> {
    let check = if log.is_excerpt { check.excerpt() } else { check };
    let mut tried = at_each_rate(check, log).into_iter().map(|check| {
        let mut judge = check.judge(log.end())?;
        let report = judge.report(&observations(log))?;
        Ok((judge, report))
    });
    let first: Result<_, crate::Error> = tried.next().expect("there is a rate");
    let (mut judge, mut report) = tried.flatten().fold(first?, |best, other| {
        if other.1.max_position_error < best.1.max_position_error { other } else { best }
    });
    let mut warnings = log.warnings().to_vec();
    if !log.is_strict {
        report = in_engine_units(&mut judge, log, report, &mut warnings)?;
    }
    if let Some(idle) = report.idle_tolerance().filter(|&it| report.reason.as_deref() == Some(it)) {
        return Err(LogError::new(idle.replace("the run", "the log")).into());
    }
    let mut checked = Checked {
        passed: report.passed(),
        audit: report.audit.clone(),
        report,
        diagnosis: None,
        departure: None,
        phases: Vec::new(),
        warnings,
        summary: log.summary().to_owned(),
        lines: log.rows.iter().map(|row| row.line).collect(),
    };
    let measured = Measured::new(log, check.scenario().map(|it| it.table.gravity.values), None);
    checked.phases = measured.phases();
    let Some(scenario) = check.scenario() else { return Ok(checked) };
    if log.end() > 1.01 * scenario.duration() + 1.0 / scenario.hz() {
        let (end, duration) = (brief(log.end()), scenario.duration());
        let text = format!(
            "the log runs to t = {end}, past the scenario's duration of {duration}; all of it is checked"
        );
        checked.warnings.push(Note::new(text));
    }
    // A velocity or a spin that is wrong on a right path is no bug of the loop's steps.
    let is_of_the_path = |failure: &Deviation| match failure.quantity {
        Quantity::Spin => false,
        Quantity::Velocity => judge.limits.velocity.is_some() && failure.got.is_finite(),
        Quantity::ImpactTime => true,
        _ => failure.got.is_finite(),
    };
    if let Some(failure) = checked.report.first_failure.filter(is_of_the_path) {
        checked.explain(judge, scenario, &measured, &failure)?;
    }
    Ok(checked)
}

/// Runs a step function as [`Check::step`] does, and explains a failure.
///
/// # Errors
///
/// As for [`Check::step`].
pub fn check_step<A, V: Vector<A>>(
    settings: Check<'_>,
    mut step: impl FnMut(&mut V, &mut V, V::Scalar),
) -> Result<Checked, StudyError> {
    let states = settings.run(None, &mut step)?;
    let frames = states.iter().map(|state| (state.time(), state.position(), state.velocity()));
    let mut checked = check(settings, &Log::from_frames(frames)?)?;
    // With no step taken there is nothing to judge.
    if states.len() == 1 {
        checked.report = settings.observations([] as [Observation; 0])?;
        checked.passed = checked.report.passed();
    }
    Ok(checked)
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
) -> Result<Report, crate::Error> {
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

impl Checked {
    /// The line of the log that a deviation is on.
    pub fn line_of(&self, deviation: &Deviation) -> usize {
        self.line_at(deviation.step)
    }

    pub(crate) fn line_at(&self, row: usize) -> usize {
        self.lines.get(row).copied().unwrap_or_default()
    }

    /// From now on, prints each suggested setting this way.
    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: crate::note::Spelling) {
        self.warnings.iter_mut().for_each(|warning| warning.spell_with(spelling));
        self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.spell_with(spelling));
    }

    fn explain(
        &mut self,
        mut judge: Judge,
        scenario: &Scenario,
        measured: &Measured,
        failure: &Deviation,
    ) -> Result<(), crate::Error> {
        let log = measured.log;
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
            Quantity::Position | Quantity::Apex => failure.allowed.min(self.report.tolerance),
            _ => self.report.tolerance,
        };
        let velocity_tolerance =
            self.report.velocity_tolerance.filter(|_| failure.quantity == Quantity::Velocity);
        let case = Case {
            scenario,
            log,
            exact: &exact,
            failure: failure.step,
            tolerance,
            velocity_tolerance,
            passes: &passes,
        };
        let (diagnosis, departure) = diagnosis::diagnose(&case, measured);
        if diagnosis.as_ref().is_none_or(|diagnosis| diagnosis.unexplained.is_some()) {
            self.departure =
                log.rows.get(departure).filter(|_| exact.len() >= 4).map(|row| row.line);
        }
        self.diagnosis = diagnosis;
        Ok(())
    }
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut all = json!({ "passed": self.passed });
        let report = serde_json::to_value(&self.report).map_err(S::Error::custom)?;
        let more = json!({
            "diagnosis": self.diagnosis,
            "departure": self.departure,
            "phases": self.phases,
            "log": self.summary,
            "warnings": self.warnings,
        });
        for (key, value) in [report, more].iter().filter_map(|part| part.as_object()).flatten() {
            all[key] = value.clone();
        }
        for (key, deviation) in
            [("first_failure", self.report.first_failure), ("worst", self.report.worst)]
        {
            deviation
                .into_iter()
                .for_each(|deviation| all[key]["line"] = self.line_of(&deviation).into());
        }
        all.serialize(output)
    }
}
