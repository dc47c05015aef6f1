//! How one row differs from the reference.

use std::fmt;

use serde::Serialize;
use truearc_message::text::{serialize_number, significant};
use truearc_model::scenario::Axis;
use truearc_model::state::State;
use truearc_model::vector::{AXIS_NAMES, length};

use super::observation::{Observation, Observed};

/// What was compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Quantity {
    /// The position.
    Position,
    /// The velocity.
    Velocity,
    /// The spin. In 2D it is about z.
    Spin,
    /// The orientation. Its values are the turn from the exact one, in radians.
    Orientation,
    /// The height of an apex, against gravity and from the origin.
    Apex,
    /// The time of a bounce.
    ImpactTime,
}

/// How one observation differs from the exact state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Deviation {
    /// The observation's index. For a step function, it is the number of steps taken.
    pub step: usize,
    /// Its line, if it came from a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The observation's time.
    #[serde(rename = "t")]
    pub time: f64,
    /// What differs.
    pub quantity: Quantity,
    /// The axis that is furthest off.
    pub axis: Axis,
    /// The exact value on that axis.
    pub expected: f64,
    /// The observed value on that axis.
    #[serde(serialize_with = "serialize_number")]
    pub got: f64,
    /// The distance over all the axes that were compared.
    #[serde(serialize_with = "serialize_number")]
    pub error: f64,
    /// The tolerance, with the allowance for print precision.
    pub allowed: f64,
}

impl Quantity {
    pub(super) fn of(self, state: &State) -> [f64; 3] {
        match self {
            Self::Velocity => state.velocity,
            Self::Spin => state.spin.unwrap_or_default(),
            _ => state.position,
        }
    }

    pub(super) fn in_row(self, seen: &Observation) -> &Observed {
        match self {
            Self::Velocity => &seen.velocity,
            Self::Spin => &seen.spin,
            _ => &seen.position,
        }
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Velocity => "velocity",
            Self::Spin => "spin",
            Self::Orientation => "orientation",
            Self::Apex => "an apex",
            Self::ImpactTime => "an impact's time",
        }
    }
}

impl Deviation {
    /// `None` if the reading is empty.
    pub(super) fn measure(
        step: usize,
        quantity: Quantity,
        reading: &Observed,
        exact: &State,
        limit: f64,
    ) -> Option<Self> {
        let expected = quantity.of(exact);
        let offset = reading
            .offset_from(expected)
            .map(|offset| if offset.is_nan() { f64::INFINITY } else { offset });
        let given = (0..3).rev().filter_map(|axis| Some((axis, reading.values[axis]?)));
        let (axis, got) = given.max_by(|a, b| offset[a.0].abs().total_cmp(&offset[b.0].abs()))?;
        Some(Self {
            step,
            line: None,
            time: exact.time,
            quantity,
            axis: Axis::ALL[axis],
            expected: expected[axis],
            got,
            error: length(offset),
            allowed: (limit + reading.precision).min(f64::MAX),
        })
    }

    pub(super) fn is_failure(&self) -> bool {
        self.error > self.allowed
    }

    /// Its line, or else its step.
    pub(super) fn place(&self) -> String {
        self.line.map_or(format!("step {}", self.step), |line| format!("line {line}"))
    }

    /// What went wrong, and where.
    pub(crate) fn finding(&self) -> String {
        let place = self.place();
        if self.is_missing_bounce() {
            return format!("a bounce is missing at {place} (t = {} s)", significant(self.time, 6));
        }
        let trouble = if self.got.is_finite() { "first leaves tolerance" } else { "is not finite" };
        format!(
            "{} {trouble} at {place} (t = {} s)",
            self.quantity.name(),
            significant(self.time, 6)
        )
    }

    /// The values expected and got, on a line of their own.
    pub(crate) fn values(&self) -> String {
        let axis = AXIS_NAMES[self.axis as usize];
        let name = match self.quantity {
            Quantity::ImpactTime if self.is_missing_bounce() => return String::new(),
            Quantity::Position => axis.to_owned(),
            Quantity::Velocity => format!("v{axis}"),
            Quantity::Spin => format!("spin about {axis}"),
            Quantity::Orientation => format!("turn from the exact one about {axis}"),
            Quantity::Apex => "height".to_owned(),
            Quantity::ImpactTime => "t".to_owned(),
        };
        // Enough digits to show each pair differing.
        let both = |a: f64, b: f64, least: usize| {
            let differ = |&digits: &usize| significant(a, digits - 1) != significant(b, digits - 1);
            [a, b].map(|value| significant(value, (least..17).find(differ).unwrap_or(17)))
        };
        let [expected, got] = both(self.expected, self.got, 6);
        let text = format!("\n  expected {name} = {expected}, got {got}");
        if !self.got.is_finite() {
            return text;
        }
        let [error, allowed] = both(self.error, self.allowed, 3);
        format!("{text}: off by {error}, allowed {allowed}")
    }

    fn is_missing_bounce(&self) -> bool {
        self.quantity == Quantity::ImpactTime && !self.got.is_finite()
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.finding(), self.values())
    }
}
