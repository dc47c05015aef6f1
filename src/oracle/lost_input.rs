//! Inputs that did nothing, because their conditions were false.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::judge::Halt;
use super::ladder::climb_from_plain;
use super::problem::Problem;
use super::timeline::{Pieces, Request};
use crate::error::Result;
use crate::margins::MOST_WORK;
use crate::num::dd::Dd;
use crate::num::unbounded::Unbounded;
use crate::scenario::{Input, Scenario};
use crate::special::Kernels;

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LostInput {
    index: usize,
    input: Input,
    early_by: Option<f64>,
}

impl LostInput {
    /// Its index in [`Scenario::inputs`].
    pub fn input(&self) -> usize {
        self.index
    }

    /// When it was to act.
    pub fn time(&self) -> f64 {
        self.input.start()
    }

    /// The seconds from it to the nearest moment at which its conditions hold, to three digits:
    /// negative if it came late, and `None` if they hold at no time within the duration.
    pub fn early_by(&self) -> Option<f64> {
        self.early_by
    }
}

impl fmt::Display for LostInput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions: Vec<String> = self.input.conditions().map(|it| it.to_string()).collect();
        let (index, time, conditions) = (self.index, self.time(), conditions.join(" and "));
        write!(formatter, "input {index} at t = {time:?} is lost: the body is ")?;
        match self.early_by {
            None => write!(formatter, "never {conditions}"),
            Some(0.0) => write!(formatter, "{conditions} only up to, or from, that very instant"),
            Some(wait) if wait > 0.0 => write!(formatter, "{conditions} only {wait:?} s later"),
            Some(wait) => write!(formatter, "last {conditions} {:?} s earlier", -wait),
        }
    }
}

impl Serialize for LostInput {
    fn serialize<S: Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        let mut fields = output.serialize_map(None)?;
        fields.serialize_entry("input", &self.index)?;
        fields.serialize_entry("t", &self.time())?;
        fields.serialize_entry("when", &self.input.when)?;
        fields.serialize_entry("early_by", &self.early_by)?;
        fields.end()
    }
}

/// Every input that is lost within the scenario's duration.
pub(super) fn lost_inputs(scenario: &Scenario) -> Result<Vec<LostInput>> {
    if !scenario.has_conditional_inputs() {
        return Ok(Vec::new());
    }
    let problem = Problem::new(scenario, scenario.duration())?;
    let (lost, _) =
        climb_from_plain(&problem, || attempt::<Dd>(&problem), || attempt::<Unbounded>(&problem))?;
    let three_digits = |wait: f64| format!("{wait:.2e}").parse().unwrap_or(wait) + 0.0;
    let describe = |(index, wait): (usize, Option<f64>)| LostInput {
        index,
        input: scenario.inputs()[index],
        early_by: wait.map(three_digits),
    };
    Ok(lost.into_iter().map(describe).collect())
}

fn attempt<A: Kernels>(
    problem: &std::sync::Arc<Problem>,
) -> std::result::Result<Vec<(usize, Option<f64>)>, Halt> {
    let mut pieces =
        Pieces::<A>::new(problem, Request { with_events: true, most_work: MOST_WORK })?;
    while pieces.next()?.is_some() {}
    Ok(pieces.lost_inputs())
}
