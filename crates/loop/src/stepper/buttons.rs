//! A scenario's inputs and controls, and which of them are in force.

use std::sync::Arc;

use truearc_model::scenario::{Control, Input, Schedule};
use truearc_model::vector::direction;
use truearc_oracle::Scenario;

#[derive(Clone, Debug)]
pub(super) struct Buttons {
    pub(super) schedule: Schedule,
    pub(super) inputs: Arc<[Input]>,
    pub(super) controls: Arc<[Control]>,
    /// The inputs that hold a velocity or add an acceleration, and the controls whose time it is.
    pub(super) lasting: Vec<usize>,
    pub(super) timely: Vec<usize>,
    pub(super) down: [f64; 3],
}

impl Buttons {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self {
            schedule: scenario.schedule(),
            inputs: scenario.inputs().into(),
            controls: scenario.controls().into(),
            lasting: Vec::new(),
            timely: Vec::new(),
            down: direction(scenario.table.gravity.values).unwrap_or_default(),
        }
    }
}
