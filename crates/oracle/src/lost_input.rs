//! Inputs that did nothing, because their conditions were false.

use std::fmt;

use serde::Serialize;
use truearc_model::name::Name;
use truearc_model::scenario::Conditions;

use crate::scenario::Scenario;

/// An input whose `when` was false at its time. It prints as a sentence.
///
/// ```
/// use truearc::{Axis, Condition, Input, Scenario, Wall};
///
/// let jump = Input::at(0.75).when(Condition::Grounded).velocity(Axis::Y, 5.0);
/// let fall = Scenario::builder().position([0.0, 5.0]).gravity([0.0, -10.0]).duration(2.0);
/// let early = fall.wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0)).input(jump).build()?;
/// assert_eq!(early.lost_inputs()?[0].early_by(), Some(0.25));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "An input whose `when` was false.")
)]
pub struct LostInput {
    /// The name of the body, if it is a `[[body]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    body: Option<Name>,
    #[serde(rename = "input")]
    index: usize,
    #[serde(rename = "t")]
    time: f64,
    #[cfg_attr(feature = "schema", schemars(with = "truearc_model::scenario::ConditionNames"))]
    when: Conditions,
    early_by: Option<f64>,
}

impl LostInput {
    /// A scenario's input, which missed by so many seconds.
    pub(super) fn new(scenario: &Scenario, index: usize, wait: Option<f64>) -> Self {
        let three_digits = |wait: f64| format!("{wait:.2e}").parse().unwrap_or(wait) + 0.0;
        let input = &scenario.inputs()[index];
        Self {
            body: scenario.name,
            index,
            time: input.start(),
            when: input.when,
            early_by: wait.map(three_digits),
        }
    }

    /// The name of its body, if that is a `[[body]]`.
    pub fn body(&self) -> Option<&str> {
        self.body.as_ref().map(Name::as_str)
    }

    /// Its index in [`Scenario::inputs`].
    pub fn input(&self) -> usize {
        self.index
    }

    /// When it was to act.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The seconds from it to the nearest moment at which its conditions hold, to three digits:
    /// negative if it came late, and `None` if they hold at no time within the duration.
    pub fn early_by(&self) -> Option<f64> {
        self.early_by
    }
}

impl fmt::Display for LostInput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions: Vec<String> = self.when.iter().map(|it| it.to_string()).collect();
        let (index, time, conditions) = (self.index, self.time(), conditions.join(" and "));
        let body = self.body().map_or("the body".into(), |name| format!("`{name}`"));
        write!(formatter, "input {index} at t = {time:?} is lost: {body} is ")?;
        match self.early_by {
            None => write!(formatter, "never {conditions}"),
            Some(0.0) => write!(formatter, "{conditions} only up to, or from, that very instant"),
            Some(wait) if wait > 0.0 => write!(formatter, "{conditions} only {wait:?} s later"),
            Some(wait) => write!(formatter, "last {conditions} {:?} s earlier", -wait),
        }
    }
}
