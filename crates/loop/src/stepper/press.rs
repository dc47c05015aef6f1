//! What the inputs and controls do at the start of a frame.

use truearc_model::rule::{Formula, Scheme};
use truearc_model::scenario::{Cue, Stance};
use truearc_model::vector::dot;

use super::buttons::Buttons;
use super::frame::Stepper;
use crate::step::{Mover, Steering};

impl Stepper {
    /// The time until which [`Stepper::press`] would change nothing for a body in the air.
    pub(super) fn idle_until(&self) -> f64 {
        let is_idle = self.buttons.timely.is_empty() && self.dynamics.gravity_scale == [1.0; 3];
        if is_idle { self.buttons.schedule.next_time().unwrap_or(f64::INFINITY) } else { 0.0 }
    }

    /// Reads the buttons and then the conditions at `now`, which must not go back. A press that
    /// fell between two frames acts now, even if it has been released.
    pub fn press(&mut self, now: f64) {
        // A character's gravity comes before its buttons, which then scale or replace it too. One
        // that starts on the floor already rising has just jumped.
        let is_character = matches!(self.dynamics.scheme, Scheme::Formula(Formula::Character));
        let standing = || Mover { velocity: [0.0; 3], ..self.body };
        let is_on_floor = self.grounded
            || (self.dynamics.scheme.has_own_jump()
                && now == 0.0
                && self.room.supports(&standing(), self.dynamics.gravity, 0.0, 0.0));
        self.dynamics.is_leaping =
            self.leaps() && now == 0.0 && is_on_floor && self.stance().fall_speed < 0.0;
        let mut before_buttons = [if is_on_floor { 0.0 } else { 1.0 }; 3];
        while let Some(cue) = self.buttons.schedule.take_by(now) {
            let Buttons { lasting, timely, .. } = &mut self.buttons;
            match cue {
                Cue::InputEnds(input) => lasting.retain(|&other| other != input),
                Cue::ControlEnds(control) => timely.retain(|&other| other != control),
                Cue::ControlStarts(control) => {
                    timely.insert(timely.partition_point(|&other| other < control), control)
                }
                Cue::InputStarts(input) => self.start(input, now, &mut before_buttons),
            }
        }

        let (stance, buttons, dynamics) = (self.stance(), &self.buttons, &mut self.dynamics);
        dynamics.gravity_scale = if is_character { before_buttons } else { [1.0; 3] };
        (dynamics.thrust, dynamics.held) = ([0.0; 3], [None; 3]);
        for input in buttons.lasting.iter().map(|&index| &buttons.inputs[index]) {
            input.acceleration.entries().for_each(|(axis, thrust)| dynamics.thrust[axis] += thrust);
            for (axis, velocity) in input.velocity.entries().filter(|_| input.until.is_some()) {
                dynamics.held[axis] = Some(velocity);
            }
        }
        dynamics.steering.clear();
        for &index in buttons.timely.iter().filter(|&&index| buttons.controls[index].holds(stance))
        {
            let control = &buttons.controls[index];
            let scale = control.gravity_scale.unwrap_or(1.0);
            dynamics.gravity_scale = dynamics.gravity_scale.map(|so_far| so_far * scale);
            dynamics.steering.extend(control.toward.entries().map(|(axis, target)| Steering {
                control: index,
                axis,
                target,
                acceleration: control.acceleration.unwrap_or(0.0),
                rate: control.rate.unwrap_or(0.0),
            }));
        }
    }

    fn leaps(&self) -> bool {
        matches!(self.dynamics.scheme, Scheme::Formula(Formula::Leapfrog))
    }

    fn stance(&self) -> Stance {
        Stance {
            is_grounded: self.grounded,
            fall_speed: dot(self.buttons.down, self.body.velocity),
        }
    }

    fn start(&mut self, index: usize, now: f64, before_buttons: &mut [f64; 3]) {
        let input = self.buttons.inputs[index];
        if !input.when.hold(self.stance()) {
            return;
        }
        if input.until.is_some() || !input.acceleration.is_empty() {
            self.buttons.lasting.push(index);
        }
        let mut pushes = input.velocity.entries().chain(input.impulse.entries());
        let is_jump = pushes.any(|(axis, push)| push * self.buttons.down[axis] < 0.0);
        self.dynamics.is_leaping |= is_jump && self.leaps();
        let velocity = &mut self.body.velocity;
        for (axis, value) in input.velocity.entries() {
            (velocity[axis], before_buttons[axis]) = (value, 0.0);
        }
        for (axis, factor) in input.scale.entries() {
            velocity[axis] *= factor;
            before_buttons[axis] *= factor;
        }
        input.impulse.entries().for_each(|(axis, change)| velocity[axis] += change);
        if let Some(cap) = self.dynamics.cap {
            velocity[cap.axis] = (velocity[cap.axis] * cap.down).min(cap.speed) * cap.down;
        }
        *velocity = self.dynamics.float.round(*velocity);
        self.grounded &= self.room.supports(&self.body, self.dynamics.gravity, now, self.last_step);
    }
}
