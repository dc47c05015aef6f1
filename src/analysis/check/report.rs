//! The result of a check, as data and as a message.

use std::fmt;

use serde::Serialize;

use super::Check;
use crate::scenario::Axis;
use crate::state::State;
use crate::text::{serialize_number, significant};
use crate::vector::AXIS_NAMES;

/// What a [`Check`](crate::Check) found. Errors are Euclidean distances; one that comes from a
/// value that is not finite is infinite. Its `Display` is the message for a failed test.
/// When serialised, a number that is not finite is the string `inf`, `-inf` or `nan`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use = "a report does nothing until it is read; call `assert_passed` in a test"]
pub struct Report {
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
    #[serde(skip)]
    judges_position: bool,
}

/// What was compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Quantity {
    /// The position.
    Position,
    /// The velocity.
    Velocity,
    /// The height of an apex, against gravity and from the origin.
    Apex,
    /// The time of a bounce.
    ImpactTime,
}

/// How one observation differs from the exact state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Deviation {
    /// The observation's index. For a step function, it is the number of steps taken.
    pub step: usize,
    /// The observation's time.
    #[serde(rename = "t")]
    pub time: f64,
    /// What differs.
    pub quantity: Quantity,
    /// The axis that is furthest off.
    #[serde(serialize_with = "serialize_axis")]
    pub axis: Axis,
    /// The exact value on that axis.
    pub expected: f64,
    /// The observed value on that axis.
    #[serde(serialize_with = "serialize_number")]
    pub got: f64,
    /// The distance over all observed axes.
    #[serde(serialize_with = "serialize_number")]
    pub error: f64,
    /// The tolerance, with the allowance for print precision.
    pub allowed: f64,
}

impl Quantity {
    pub(super) fn of(self, state: &State) -> [f64; 3] {
        match self {
            Self::Velocity => state.velocity,
            _ => state.position,
        }
    }
}

fn serialize_axis<S: serde::Serializer>(axis: &Axis, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(AXIS_NAMES[*axis as usize])
}

impl Report {
    /// Whether there was something to compare, and all of it was within tolerance. A tolerance with
    /// nothing to judge, such as one on velocities that the run lacks, does not pass.
    pub fn passed(&self) -> bool {
        self.samples > 0 && self.first_failure.is_none() && self.unjudged().is_none()
    }

    /// # Panics
    ///
    /// Unless the check passed, with the first bad step, the values there, and the worst error.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    /// Why a tolerance that was given had nothing to judge, if one had not.
    pub(crate) fn unjudged(&self) -> Option<&'static str> {
        let all = [
            (
                self.velocity_tolerance,
                self.max_velocity_error,
                "a velocity tolerance was given, but the run has no velocity",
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

    /// Whether the position was held to [`Report::tolerance`]. It is not when only the bounces are
    /// judged.
    #[cfg(feature = "study")]
    pub(crate) fn judges_position(&self) -> bool {
        self.judges_position
    }

    pub(super) fn empty(check: &Check<'_>, tolerance: f64, judges_position: bool) -> Self {
        Self {
            samples: 0,
            tolerance,
            velocity_tolerance: check.velocity_tolerance,
            max_position_error: 0.0,
            max_velocity_error: None,
            max_energy_error: None,
            apex_tolerance: check.apex_tolerance,
            max_apex_error: None,
            impact_time_tolerance: check.impact_time_tolerance,
            max_impact_time_error: None,
            first_failure: None,
            worst: None,
            judges_position,
        }
    }

    pub(super) fn include(&mut self, deviation: Deviation) {
        let is_first = self.first_failure.is_none_or(|first| deviation.step < first.step);
        if deviation.error > deviation.allowed && is_first {
            self.first_failure = Some(deviation);
        }
        let largest = match deviation.quantity {
            Quantity::Velocity => &mut self.max_velocity_error,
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
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = AXIS_NAMES[self.axis as usize];
        let (quantity, name) = match self.quantity {
            Quantity::Position => ("position", axis.to_owned()),
            Quantity::Velocity => ("velocity", format!("v{axis}")),
            Quantity::Apex => ("an apex", "height".to_owned()),
            Quantity::ImpactTime if self.got.is_finite() => ("an impact's time", "t".to_owned()),
            Quantity::ImpactTime => {
                let time = significant(self.expected, 6);
                return write!(
                    formatter,
                    "a bounce is missing at step {} (t = {time} s)",
                    self.step
                );
            }
        };
        let trouble = if self.got.is_finite() { "first leaves tolerance" } else { "is not finite" };
        writeln!(
            formatter,
            "{quantity} {trouble} at step {} (t = {} s)",
            self.step,
            significant(self.time, 6)
        )?;
        // Enough digits to show each pair differing.
        let digits = |a: f64, b: f64, least: usize| {
            (least..17).find(|&n| significant(a, n - 1) != significant(b, n - 1)).unwrap_or(17)
        };
        let (values, errors) =
            (digits(self.expected, self.got, 6), digits(self.error, self.allowed, 3));
        write!(
            formatter,
            "  expected {name} = {}, got {}",
            significant(self.expected, values),
            significant(self.got, values)
        )?;
        if self.got.is_finite() {
            write!(
                formatter,
                ": off by {}, allowed {}",
                significant(self.error, errors),
                significant(self.allowed, errors)
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.first_failure {
            Some(failure) => write!(formatter, "{failure}")?,
            None if self.samples == 0 => {
                return write!(formatter, "the run is empty, so nothing was checked");
            }
            None if !self.passed() => formatter.write_str(self.unjudged().unwrap_or_default())?,
            None if !self.judges_position => {
                formatter.write_str("the bounces are within tolerance")?
            }
            None => write!(
                formatter,
                "all {} samples are within the tolerance of {}",
                self.samples,
                significant(self.tolerance, 3)
            )?,
        }
        for (name, error) in
            [("apex", self.max_apex_error), ("impact time", self.max_impact_time_error)]
        {
            if let Some(error) = error {
                write!(formatter, "\n  worst {name} error: {}", significant(error, 4))?;
            }
        }
        match &self.worst {
            Some(worst) => {
                let (error, time) = (significant(worst.error, 4), significant(worst.time, 6));
                write!(
                    formatter,
                    "\n  worst position error: {error} at step {} (t = {time} s)",
                    worst.step
                )
            }
            None => Ok(()),
        }
    }
}
