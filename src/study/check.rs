//! A log against a scenario: the verdict, and the cause of a failure.

use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::json;

use super::StudyError;
use super::diagnosis::{self, Case, Diagnosis};
use super::digits::brief;
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::audit::{Audit, Auditor, Sample};
use crate::log::{Log, LogError, Motion, Note};
use crate::{Axis, Check, Deviation, Observation, Quantity, Report, Scenario, Trajectory, Vector};

/// What [`check`] found. It serialises as the JSON that `truearc check` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "a check does nothing until it is read"]
pub struct Checked {
    /// Whether the report passed and, for a log that was read strictly, the audit has no fault.
    pub passed: bool,
    /// The errors. A deviation's `step` is an index into the rows; see [`Checked::line_of`].
    pub report: Report,
    /// The cause of a failure, if one reproduces the log.
    pub diagnosis: Option<Diagnosis>,
    /// For a failure that is not wholly explained, the first line that no correct loop reproduces.
    pub(crate) departure: Option<usize>,
    /// What was measured in each phase.
    pub phases: Vec<Phase>,
    /// Each bounce beside the exact one, if the scenario has surfaces.
    pub audit: Option<Audit>,
    /// The times of the first row and the last.
    pub(crate) times: [f64; 2],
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
    let observations = || log.rows.iter().map(|row| observation(log, row.time, row.motion()));
    let mut reports =
        at_each_rate(check, log).into_iter().map(|it| Ok((it, it.observations(observations())?)));
    let first: Result<_, crate::Error> = reports.next().expect("there is a rate");
    let (check, report) = reports.flatten().fold(first?, |best, other| {
        if other.1.max_position_error < best.1.max_position_error { other } else { best }
    });
    if let Some(reason) = report.unjudged() {
        return Err(LogError::new(reason.replace("the run", "the log")).into());
    }
    let mut checked = Checked {
        passed: report.passed(),
        report,
        diagnosis: None,
        departure: None,
        phases: Vec::new(),
        audit: None,
        times: [log.rows[0].time, log.end()],
        warnings: log.warnings().to_vec(),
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
    checked.audit = audit(scenario, log)?;
    let fault = checked
        .audit
        .as_ref()
        .filter(|_| log.is_strict)
        .and_then(|audit| audit.faults().first().copied());
    checked.passed &= fault.is_none();
    let failure = checked
        .report
        .first_failure
        .filter(|it| it.got.is_finite() || it.quantity == Quantity::ImpactTime);
    if let Some(failure) = failure {
        checked.explain(check, scenario, &measured, &failure)?;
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
        checked.passed = false;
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

fn observation(log: &Log, time: f64, [position, velocity]: Motion) -> Observation {
    let seen = Observation::at(time)
        .time_precision(log.time_error)
        .position_precision(log.position.print_error(position))
        .velocity_precision(log.velocity.print_error(velocity));
    let seen = log
        .position
        .axes()
        .fold(seen, |seen, axis| seen.position_on(Axis::ALL[axis], position[axis]));
    log.velocity.axes().fold(seen, |seen, axis| seen.velocity_on(Axis::ALL[axis], velocity[axis]))
}

fn audit(scenario: &Scenario, log: &Log) -> Result<Option<Audit>, crate::Error> {
    let Some(auditor) = Auditor::new(scenario, log.end())? else { return Ok(None) };
    let finite = log.states().zip(&log.rows).take_while(|(_, row)| row.is_finite());
    let samples: Vec<Sample> = finite.map(|(state, _)| Sample::from(&state)).collect();
    let precision =
        log.rows.iter().map(|row| log.position.print_error(row.position)).fold(0.0, f64::max);
    (samples.len() > 1).then(|| auditor.audit(&samples, precision)).transpose()
}

impl Checked {
    /// The line of the log that a deviation is on.
    pub fn line_of(&self, deviation: &Deviation) -> usize {
        self.lines.get(deviation.step).copied().unwrap_or_default()
    }

    /// From now on, prints each suggested setting this way.
    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: crate::note::Spelling) {
        self.warnings.iter_mut().for_each(|warning| warning.spell_with(spelling));
        self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.spell_with(spelling));
    }

    fn explain(
        &mut self,
        check: Check,
        scenario: &Scenario,
        measured: &Measured,
        failure: &Deviation,
    ) -> Result<(), crate::Error> {
        let log = measured.log;
        let trajectory = Trajectory::until(scenario, log.end())?;
        let finite = log.rows.iter().take_while(|row| row.is_finite());
        let exact =
            finite.map(|row| trajectory.state_at(row.time).map(|it| [it.position, it.velocity]));
        let exact: Vec<Motion> = exact.collect::<Result<_, _>>()?;
        // With nothing for printing to excuse, and under the tolerance that this log was given.
        let passes = |run: &[(f64, Motion)]| {
            let seen = |&(time, motion): &(f64, Motion)| {
                observation(log, time, motion)
                    .time_precision(0.0)
                    .position_precision(0.0)
                    .velocity_precision(0.0)
            };
            check.observations(run.iter().map(seen)).is_ok_and(|report| report.passed())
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
            "audit": self.audit,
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
