//! The result of a check, as data and as a message.

use std::fmt;

use serde::Serialize;
use truearc_message::note::Note;
use truearc_message::setting::Spelling;
use truearc_message::text::{serialize_number, significant};

use super::deviation::{Deviation, Quantity};
use super::standard::Limits;
use super::verdict::Verdict;
use crate::audit::Audit;
use crate::findings::{Diagnosis, Phase, phase_table};

/// An error under this share of the position's tolerance is rounding, and is not printed.
const NEGLIGIBLE: f64 = 1e-9;

/// How one of several bodies fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BodyReport {
    /// Its name.
    pub name: String,
    /// What its run shows.
    pub verdict: Verdict,
    /// Its largest position error.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_error: f64,
    /// Its largest orientation error, if it turns and that was observed.
    #[serde(serialize_with = "serialize_number")]
    pub max_orientation_error: Option<f64>,
}

/// What a [`Check`](crate::Check) found. Errors are Euclidean distances; one that comes from a
/// value that is not finite is infinite. It prints and serialises as `truearc check` does. In the
/// JSON, a number that is not finite is the string `inf`, `-inf` or `nan`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[must_use = "a report does nothing until it is read; call `assert_passed` in a test"]
pub struct Report {
    /// What the run shows. It is never [`Verdict::Bias`].
    pub verdict: Verdict,
    /// Whether that is a pass.
    pub passed: bool,
    /// Why it is inconclusive, or why it fails if no one row says so.
    pub reason: Option<String>,
    /// With `[[body]]` tables, the one that `reason`, `first_failure` and `worst` tell of: the first
    /// to fail, or else the worst. The largest errors are those of any.
    pub body: Option<String>,
    /// With `[[body]]` tables, each of them.
    pub bodies: Vec<BodyReport>,
    /// The parts of the motion that the run has nothing of.
    pub not_judged: Vec<String>,
    /// How many observations were compared.
    pub samples: usize,
    /// The position tolerance that was applied: the one given, or the default.
    pub tolerance: f64,
    /// The velocity tolerance, if one was given.
    pub velocity_tolerance: Option<f64>,
    /// The largest position error.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_error: f64,
    /// The largest velocity error, if any velocity was observed.
    #[serde(serialize_with = "serialize_number")]
    pub max_velocity_error: Option<f64>,
    /// The spin tolerance, if one was given.
    pub spin_tolerance: Option<f64>,
    /// The largest spin error, if the body spins and that was observed.
    #[serde(serialize_with = "serialize_number")]
    pub max_spin_error: Option<f64>,
    /// The orientation tolerance, if one was given.
    pub orientation_tolerance: Option<f64>,
    /// The largest angle from the exact orientation, if the body has one and that was observed.
    #[serde(serialize_with = "serialize_number")]
    pub max_orientation_error: Option<f64>,
    /// The largest error in the energy per unit mass, if positions and velocities were observed:
    /// that of motion, gravity and the spring, but not of spin.
    #[serde(serialize_with = "serialize_number")]
    pub max_energy_error: Option<f64>,
    /// The apex tolerance, if one was given.
    pub apex_tolerance: Option<f64>,
    /// The largest error in the height of an apex, if apexes were judged.
    #[serde(serialize_with = "serialize_number")]
    pub max_apex_error: Option<f64>,
    /// The impact time tolerance, if one was given.
    pub impact_time_tolerance: Option<f64>,
    /// The largest error in the time of a bounce, if those were judged. It is infinite if a bounce
    /// is missing.
    #[serde(serialize_with = "serialize_number")]
    pub max_impact_time_error: Option<f64>,
    /// The first observation out of tolerance.
    pub first_failure: Option<Deviation>,
    /// The observation with the largest position error.
    pub worst: Option<Deviation>,
    /// Each bounce beside the exact one, if the scenario has surfaces. A fault in it fails.
    pub audit: Option<Audit>,
    /// The cause of a failure, if one reproduces the run. This and the fields below are filled in by
    /// `study::check` and `study::check_step`.
    pub diagnosis: Option<Diagnosis>,
    /// For a failure that is not wholly explained, the first line that no correct loop reproduces.
    pub departure: Option<usize>,
    /// What was measured in each phase.
    pub phases: Vec<Phase>,
    /// How the log was understood.
    pub log: Option<String>,
    /// The log's warnings, and the check's own.
    pub warnings: Vec<Note>,
    /// Whether the position was held to `tolerance`, and not only its parts along surfaces.
    #[serde(skip)]
    pub(crate) judges_position: bool,
}

impl Report {
    /// Whether the verdict is a pass.
    pub fn passed(&self) -> bool {
        self.verdict.passed()
    }

    /// # Panics
    ///
    /// Unless the check passed, with the first bad step, the values there, and the worst error.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    #[doc(hidden)]
    pub fn spell(&mut self, spelling: Spelling) {
        self.warnings.iter_mut().for_each(|warning| warning.spell(spelling));
        self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.spell(spelling));
    }

    /// Why a tolerance that was given had nothing to judge, if one had not.
    #[doc(hidden)]
    pub fn idle_tolerance(&self) -> Option<&'static str> {
        let all = [
            (
                self.velocity_tolerance,
                self.max_velocity_error,
                "a velocity tolerance was given, but the run has no velocity",
            ),
            (
                self.spin_tolerance,
                self.max_spin_error,
                "a spin tolerance was given, but the run or its scenario has no spin",
            ),
            (
                self.orientation_tolerance,
                self.max_orientation_error,
                "an orientation tolerance was given, but the run or its scenario has no orientation",
            ),
            (
                self.apex_tolerance,
                self.max_apex_error,
                "an apex tolerance was given, but the run covers no apex of the exact motion",
            ),
            (
                self.impact_time_tolerance,
                self.max_impact_time_error,
                "an impact time tolerance was given, but the run covers no impact of the exact motion",
            ),
        ];
        let lacking = all.into_iter().find(|(limit, error, _)| limit.is_some() && error.is_none());
        lacking.map(|(.., reason)| reason)
    }

    /// The finding and what was left out, with the errors under them.
    #[doc(hidden)]
    pub fn account(&self) -> String {
        Verdict::qualified(&self.finding(), &self.not_judged) + &self.errors()
    }

    /// What to say of a failure that has no cause.
    #[doc(hidden)]
    pub fn no_cause(&self) -> Option<String> {
        let line = self.departure.filter(|_| self.diagnosis.is_none())?;
        Some(format!(
            "no known cause reproduces the log; it departs from every correct loop by line {line}"
        ))
    }

    /// Why the verdict is what it is, in one line.
    pub(crate) fn finding(&self) -> String {
        match &self.body {
            Some(_) if self.passed && self.bodies.len() > 1 => {
                format!("for each of {} bodies, {}", self.bodies.len(), self.own_finding())
            }
            Some(name) if !self.passed => format!("`{name}`: {}", self.own_finding()),
            _ => self.own_finding(),
        }
    }

    /// The finding, with the values at a failure.
    pub(crate) fn in_one_line(&self) -> String {
        let values = self.first_failure.map_or(String::new(), |it| it.values());
        self.finding() + &values.replace("\n ", ":")
    }

    fn own_finding(&self) -> String {
        match (&self.first_failure, &self.reason) {
            (Some(failure), _) => failure.finding(),
            (None, Some(reason)) => reason.clone(),
            (None, None) if self.judges_position => {
                format!(
                    "all {} samples are within {}",
                    self.samples,
                    significant(self.tolerance, 4)
                )
            }
            (None, None) => {
                "the bounces, and the motion along surfaces, are within tolerance".into()
            }
        }
    }

    /// The lines under the finding.
    fn errors(&self) -> String {
        let mut text = self.first_failure.map_or(String::new(), |failure| failure.values());
        if let (Some(_), Some(reason)) = (self.first_failure, &self.reason) {
            text += &format!("\n  {reason}");
        }
        if let Some(worst) = &self.worst {
            let (error, time) = (significant(worst.error, 4), significant(worst.time, 6));
            let whose = self.body.as_ref().map_or(String::new(), |name| format!(" of `{name}`"));
            text += &format!(
                "\n  worst position error{whose}: {error} at {} (t = {time} s)",
                worst.place()
            );
            if self.passed() && self.judges_position && worst.error > self.tolerance {
                text += "\n  that is past the tolerance by no more than the print precision";
            }
        }
        let others = [
            ("velocity", self.max_velocity_error),
            ("spin", self.max_spin_error),
            ("orientation", self.max_orientation_error),
            ("apex", self.max_apex_error),
            ("impact time", self.max_impact_time_error),
        ];
        for (name, error) in others {
            if let Some(error) = error.filter(|&error| error > NEGLIGIBLE * self.tolerance) {
                text += &format!("\n  worst {name} error: {}", significant(error, 4));
            }
        }
        text
    }

    pub(super) fn empty(limits: &Limits, tolerance: f64) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            passed: false,
            reason: None,
            body: None,
            bodies: Vec::new(),
            not_judged: Vec::new(),
            samples: 0,
            tolerance,
            velocity_tolerance: limits.velocity,
            max_position_error: 0.0,
            max_velocity_error: None,
            spin_tolerance: limits.spin,
            max_spin_error: None,
            orientation_tolerance: limits.orientation,
            max_orientation_error: None,
            max_energy_error: None,
            apex_tolerance: limits.apex,
            max_apex_error: None,
            impact_time_tolerance: limits.impact_time,
            max_impact_time_error: None,
            first_failure: None,
            worst: None,
            audit: None,
            diagnosis: None,
            departure: None,
            phases: Vec::new(),
            log: None,
            warnings: Vec::new(),
            judges_position: limits.position.is_some() || !limits.judges_bounces(),
        }
    }

    /// Counts it among the errors, and as the first failure if it is.
    pub(super) fn include(&mut self, deviation: Deviation) {
        self.note_failure(deviation);
        let largest = match deviation.quantity {
            Quantity::Velocity => &mut self.max_velocity_error,
            Quantity::Spin => &mut self.max_spin_error,
            Quantity::Orientation => &mut self.max_orientation_error,
            Quantity::Apex => &mut self.max_apex_error,
            Quantity::ImpactTime => &mut self.max_impact_time_error,
            Quantity::Position => {
                if self.worst.is_none() || deviation.error > self.max_position_error {
                    (self.max_position_error, self.worst) = (deviation.error, Some(deviation));
                }
                return;
            }
        };
        *largest = Some(largest.unwrap_or(0.0).max(deviation.error));
    }

    pub(super) fn note_failure(&mut self, deviation: Deviation) {
        if deviation.is_failure() && self.is_clear_until(deviation.step) {
            self.first_failure = Some(deviation);
        }
    }

    /// Whether nothing has failed at or before a row.
    pub(super) fn is_clear_until(&self, step: usize) -> bool {
        self.first_failure.is_none_or(|first| step < first.step)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.verdict.headline(&self.account()))?;
        let cause = self.diagnosis.as_ref().map(Diagnosis::to_string).or(self.no_cause());
        cause.iter().try_for_each(|cause| write!(out, "\n{cause}"))?;
        if self.departure.is_some() && !self.phases.is_empty() {
            write!(out, "\nmeasured:\n{}", phase_table(&self.phases))?;
        }
        if let Some(audit) = &self.audit {
            write!(out, "\nbounces: {}", audit.verdict())?;
            if !audit.bounces.is_empty() {
                write!(out, "\n{}", audit.table())?;
            }
        }
        Ok(())
    }
}
