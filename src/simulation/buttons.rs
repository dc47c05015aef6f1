//! What the inputs and controls do at the start of a frame.

use super::Stepper;
use crate::scenario::{Pressed, Scenario};

#[derive(Clone, Debug)]
pub(super) struct Buttons {
    scenario: Scenario,
    since: f64,
    next: f64,
    thrust: [f64; 3],
}

impl Buttons {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self { scenario: scenario.clone(), since: f64::NEG_INFINITY, next: 0.0, thrust: [0.0; 3] }
    }
}

impl Stepper {
    /// Reads the buttons and conditions at `now`, which must not go back.
    pub(crate) fn press(&mut self, now: f64) {
        let buttons = &mut self.buttons;
        if now >= buttons.next {
            buttons.next = buttons.scenario.next_input_after(now).unwrap_or(f64::INFINITY);
            let controls: Pressed = buttons.scenario.buttons(buttons.since, now);
            buttons.thrust = [0.0; 3];
            for &(axis, thrust) in &controls.thrusts {
                buttons.thrust[axis] += thrust;
            }
            self.dynamics.held = controls.held;
            for axis in 0..3 {
                if let Some(velocity) = controls.held[axis].or(controls.set[axis]) {
                    self.body.velocity[axis] = velocity;
                }
            }
            self.body.velocity = self.dynamics.float.round(self.body.velocity);
        }
        (buttons.since, self.dynamics.thrust) = (now, buttons.thrust);
        self.dynamics.gravity_scale = [1.0; 3];
    }
}
