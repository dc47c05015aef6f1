//! What a loop's bugs do to one step, beyond the numbers that the simulator takes.

use truearc_loop::{Dynamics, Mover, RuleDrag};
use truearc_model::scenario::Law;
use truearc_model::vector::{add_scaled, difference, length};

use super::game::{Game, Impact, TIE};
use super::knob::{Cut, Knob};
use super::style::{Response, Stepping};

/// 1 if the move is by the new velocity, 0 if by the old, and 1/2 if by their mean.
pub fn promptness(dynamics: &Dynamics) -> f64 {
    let drag = RuleDrag { law: Law::None, ..dynamics.drag };
    let plain =
        Dynamics { gravity: [1.0, 0.0, 0.0], cap: None, spring: None, drag, ..dynamics.clone() };
    let end = plain.step(Mover::default(), 0.0, 1e-6);
    Some((8e6 * end.position[0] / end.velocity[0]).round() / 8.0)
        .filter(|it| it.is_finite())
        .unwrap_or(1.0)
}

/// A frame's motion with nothing in the way.
pub struct Flight<'a> {
    pub game: &'a Game,
    pub dynamics: &'a Dynamics,
    pub promptness: f64,
    /// This frame's length over the usual one.
    pub stretch: f64,
}

impl Flight<'_> {
    pub fn step(&self, start: Mover, time: f64, h: f64) -> Mover {
        let mut end = self.dynamics.step(start, time, h);
        let mut velocity = end.velocity;
        // The simulator stops a lerp at its target; a game's goes past it.
        for lerp in self.dynamics.steering.iter().filter(|lerp| lerp.rate * h > 1.0) {
            velocity[lerp.axis] +=
                (lerp.rate * h - 1.0) * (lerp.target - start.velocity[lerp.axis]);
        }
        for fault in &self.game.faults {
            let most = fault.values[0].abs();
            match fault.knob {
                Knob::Clamp(Some(axis)) => velocity[axis] = velocity[axis].min(most).max(-most),
                Knob::Clamp(None) => {
                    velocity = velocity.map(|it| it / (length(velocity) / most).max(1.0))
                }
                _ => {}
            }
        }
        if velocity != end.velocity {
            end.position =
                add_scaled(end.position, self.promptness * h, difference(velocity, end.velocity));
            end.velocity = velocity;
        }
        if self.game.style.stepping.moves_by_mean() {
            end.position =
                add_scaled(start.position, h / 2.0, add_scaled(start.velocity, 1.0, velocity));
        } else if let Stepping::AlongGravity(_) = self.game.style.stepping {
            for axis in (0..3).filter(|&axis| self.dynamics.gravity[axis] == 0.0) {
                end.position[axis] = start.position[axis] + velocity[axis] * h;
            }
        }
        for fault in &self.game.faults {
            let (from, moved) = (start.position, difference(end.position, start.position));
            match fault.knob {
                Knob::Move => {
                    end.position =
                        add_scaled(from, fault.values[0] * self.stretch.powi(fault.power), moved)
                }
                Knob::Whole { cut, moves, axes } => {
                    let whole = |value: f64| match cut {
                        Cut::TowardsZero => (value * (1.0 + TIE * self.game.style.ties[1])).trunc(),
                        Cut::Down => (value
                            + 10.0
                                * TIE
                                * self.game.style.ties[1]
                                * f64::from(value.fract() != 0.0))
                        .floor(),
                        Cut::Nearest => (value * (1.0 + TIE * self.game.style.ties[1])).round(),
                    };
                    for axis in (0..3).filter(|&axis| axes[axis] && moved[axis] != 0.0) {
                        // A contact's tie leaves the body a hair off its whole number.
                        let is_whole = !moves || (from[axis] - from[axis].round()).abs() < 1e-5;
                        let from = if is_whole { from[axis].round() } else { from[axis] };
                        end.position[axis] = if moves {
                            from + whole(moved[axis])
                        } else {
                            whole(from + moved[axis])
                        };
                    }
                }
                _ => {}
            }
        }
        end
    }

    /// Takes a share of the speed along a surface. `push` is how far the contact moved the body.
    pub fn rubbed(&self, mut body: Mover, impact: &Impact, push: f64, h: f64) -> Mover {
        let [inward, outward] = impact.speeds;
        let is_resting = inward <= 1.5 * h * length(self.dynamics.gravity);
        let fault = self.game.fault(|it| matches!(it, Knob::Rub(always) if always || !is_resting));
        let Some(fault) = fault.filter(|_| inward > 0.0) else { return body };
        let along = add_scaled(body.velocity, -outward, impact.normal);
        // How long it has moved since, for the ways that move on after turning.
        let since = match self.game.style.bounce {
            Response::Ahead => h,
            Response::EXACT => push / (inward + outward),
            _ => 0.0,
        };
        body.velocity = add_scaled(body.velocity, fault.values[0] - 1.0, along);
        body.position = add_scaled(body.position, (fault.values[0] - 1.0) * since, along);
        body
    }
}
