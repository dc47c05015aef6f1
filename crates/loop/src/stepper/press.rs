//! What the statements do at the start of a frame.

use truearc_model::rule::{Formula, Scheme};
use truearc_model::scenario::Stance;
use truearc_model::vector::{dot, length};

use super::frame::Stepper;
use crate::statement::Operation;
use crate::step::Body;

impl Stepper {
    /// The time until which [`Stepper::press`] would change nothing for a body in the air.
    pub(super) fn idle_until(&self) -> f64 {
        let is_idle = !self.agenda.reads_the_body && self.gravity_weights == [1.0; 3];
        if is_idle && self.uncleared.is_none() { self.agenda.next_time() } else { 0.0 }
    }

    /// Reads the buttons and then the conditions at `now`, which must not go back, for a frame of
    /// `h`. A press that fell between two frames acts now, even if it has been released.
    pub fn press(&mut self, now: f64, h: f64) {
        // A character's gravity comes before its buttons, which then scale or replace it too. One
        // that starts on the floor already rising has just jumped.
        let is_character = matches!(self.dynamics.scheme, Scheme::Formula(Formula::Character));
        let standing = || Body { velocity: [0.0; 3], ..self.body };
        let is_on_floor = self.grounded
            || (self.dynamics.scheme.has_own_jump()
                && now == 0.0
                && self.room.supports(&standing(), self.dynamics.gravity, 0.0, 0.0));
        self.dynamics.is_leaping =
            self.leaps() && now == 0.0 && is_on_floor && self.stance(h).fall_speed < 0.0;
        let mut weights = [if is_character && is_on_floor { 0.0 } else { 1.0 }; 3];
        while let Some(first) = self.agenda.next_press(now) {
            self.answer(first, now, h, &mut weights);
        }
        if !is_character && !self.context.integrator.gravity_first {
            weights = [1.0; 3];
        }
        if self.agenda.reads_the_body {
            self.agenda.read(self.stance(h));
        }
        let is_stale = self.folded_for.is_some_and(|length| length != h);
        if self.agenda.has_changed || is_stale || weights != self.gravity_weights {
            self.context.fold(&mut self.dynamics, self.agenda.in_force(), weights, h);
            (self.agenda.has_changed, self.gravity_weights) = (false, weights);
            self.folded_for = self.folded_for.and(Some(h));
        }
    }

    fn leaps(&self) -> bool {
        matches!(self.dynamics.scheme, Scheme::Formula(Formula::Leapfrog))
    }

    fn stance(&self, h: f64) -> Stance {
        let mut fall_speed = dot(self.context.down, self.body.velocity);
        if self.context.tie != 0.0 {
            fall_speed += self.context.tie * h * length(self.dynamics.gravity);
        }
        Stance { is_grounded: self.grounded, fall_speed }
    }

    /// Runs the statements of one press. `weights` are the shares left of gravity added before it.
    fn answer(&mut self, first: usize, now: f64, h: f64, weights: &mut [f64; 3]) {
        let (statements, leaps) = (self.agenda.statements.clone(), self.leaps());
        let condition = statements[first].condition;
        if !condition.holds(self.stance(h)) {
            return;
        }
        let velocity = &mut self.body.velocity;
        let own = statements[first..].iter().take_while(|it| it.condition.press == condition.press);
        for (index, statement) in (first..).zip(own) {
            let (operation, values) = (statement.operation, statement.sound_constant(h));
            if matches!(operation, Operation::Hold | Operation::Accelerate) {
                self.agenda.hold_down(index);
            }
            for axis in statement.each_axis() {
                let value = values[axis];
                match operation {
                    Operation::SetVelocity | Operation::Hold => {
                        (velocity[axis], weights[axis]) = (value, 0.0)
                    }
                    Operation::Impulse => velocity[axis] += value,
                    Operation::ScaleVelocity => {
                        velocity[axis] *= value;
                        weights[axis] *= value;
                        continue;
                    }
                    _ => continue,
                }
                self.dynamics.is_leaping |= leaps && value * self.context.down[axis] < 0.0;
            }
        }
        if let Some(cap) = self.dynamics.cap {
            velocity[cap.axis] = (velocity[cap.axis] * cap.down).min(cap.speed) * cap.down;
        }
        *velocity = self.dynamics.float.round(*velocity);
        self.grounded &= self.room.supports(&self.body, self.dynamics.gravity, now, self.last_step);
    }
}
