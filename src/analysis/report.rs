//! The result of a check, as data and as a message.

use std::fmt;

use crate::scenario::Axis;
use crate::state::State;
use crate::vector::AXIS_NAMES;

/// What a [`Check`](crate::Check) found. Errors are Euclidean distances; one that comes from a
/// value that is not finite is infinite. Its `Display` is the message for a failed test.
#[derive(Clone, Debug, PartialEq)]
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
    pub max_position_error: f64,
    /// The largest velocity error, if any velocity was observed.
    pub max_velocity_error: Option<f64>,
    /// The first observation out of tolerance.
    pub first_failure: Option<Deviation>,
    /// The observation with the largest position error.
    pub worst: Option<Deviation>,
}

/// Which of a state's two vectors is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The position.
    Position,
    /// The velocity.
    Velocity,
}

/// How one observation differs from the exact state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// The observation's index. For a step function, it is the number of steps taken.
    pub step: usize,
    /// The observation's time.
    pub time: f64,
    /// Position or velocity.
    pub quantity: Quantity,
    /// The axis that is furthest off.
    pub axis: Axis,
    /// The exact value on that axis.
    pub expected: f64,
    /// The observed value on that axis.
    pub got: f64,
    /// The distance over all observed axes.
    pub error: f64,
    /// The tolerance, with the allowance for print precision.
    pub allowed: f64,
}

impl Quantity {
    pub(super) fn of(self, state: &State) -> [f64; 3] {
        match self {
            Self::Position => state.position,
            Self::Velocity => state.velocity,
        }
    }
}

impl Report {
    /// Whether there was something to compare, and all of it was within tolerance. A velocity
    /// tolerance with no velocity to judge does not pass.
    pub fn passed(&self) -> bool {
        self.samples > 0 && self.first_failure.is_none() && !self.lacks_velocity()
    }

    /// # Panics
    ///
    /// Unless the check passed, with the first bad step, the values there, and the worst error.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    fn lacks_velocity(&self) -> bool {
        self.velocity_tolerance.is_some() && self.max_velocity_error.is_none()
    }

    pub(super) fn empty(tolerance: f64, velocity_tolerance: Option<f64>) -> Self {
        Self {
            samples: 0,
            tolerance,
            velocity_tolerance,
            max_position_error: 0.0,
            max_velocity_error: None,
            first_failure: None,
            worst: None,
        }
    }

    pub(super) fn include(&mut self, deviation: Deviation) {
        if deviation.error > deviation.allowed {
            self.first_failure.get_or_insert(deviation);
        }
        match deviation.quantity {
            Quantity::Velocity => {
                self.max_velocity_error =
                    Some(self.max_velocity_error.unwrap_or(0.0).max(deviation.error))
            }
            Quantity::Position
                if self.worst.is_none() || deviation.error > self.max_position_error =>
            {
                (self.max_position_error, self.worst) = (deviation.error, Some(deviation));
            }
            Quantity::Position => {}
        }
    }
}

/// A number to so many significant digits, without trailing zeros.
pub(super) fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    format!("{rounded:?}").trim_end_matches(".0").to_owned()
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (quantity, prefix) = match self.quantity {
            Quantity::Position => ("position", ""),
            Quantity::Velocity => ("velocity", "v"),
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
        let axis = AXIS_NAMES[self.axis as usize];
        write!(
            formatter,
            "  expected {prefix}{axis} = {}, got {}",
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
            None if self.lacks_velocity() => {
                write!(formatter, "a velocity tolerance was given, but the run has no velocity")?
            }
            None => write!(
                formatter,
                "all {} samples are within the tolerance of {}",
                self.samples,
                significant(self.tolerance, 3)
            )?,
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
