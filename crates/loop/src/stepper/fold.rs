//! From the statements in force to the constants of a step.

use std::array::from_fn;

use truearc_model::rule::{Factor, Rate};
use truearc_model::scenario::{FallCap, Law};

use crate::drag::RuleDrag;
use crate::game_loop::GameLoop;
use crate::integrator::{Displacement, Integrator};
use crate::statement::{Operation, Statement};
use crate::step::{Adjustments, Dynamics, LinearSpring, Steering};

/// What statements read beside their own constants.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    pub(super) integrator: Integrator,
    law: Law,
    drag_wind: [f64; 3],
    slack_spring: LinearSpring,
    pub(super) down: [f64; 3],
    pub(super) tie: f64,
}

impl Context {
    pub(super) fn of(game: &GameLoop) -> Self {
        let GameLoop { integrator, law, drag_wind, anchor, down, tie, .. } = *game;
        let slack_spring =
            LinearSpring { anchor, velocity: game.anchor_velocity, ..LinearSpring::default() };
        Self { integrator, law, drag_wind, slack_spring, down, tie }
    }

    /// Whether a statement folds to constants that depend on the frame's length.
    pub(super) fn depends_on_frame(&self, statement: &Statement) -> bool {
        let Integrator { scheme, decay, .. } = self.integrator;
        statement.power != statement.operation.sound_power()
            || match statement.operation {
                Operation::Damp => scheme.factor().is_per_step(),
                Operation::LerpVelocity { .. } | Operation::DampSpin => decay.is_some(),
                operation => operation == Operation::Retain,
            }
    }

    /// Sets everything in `dynamics` that a statement can, for a frame of `h`.
    pub(super) fn fold<'a>(
        &self,
        dynamics: &mut Dynamics,
        statements: impl Iterator<Item = &'a Statement>,
        gravity_weights: [f64; 3],
        h: f64,
    ) {
        let Integrator { displacement, decay, .. } = self.integrator;
        dynamics.drag = RuleDrag { law: self.law, wind: self.drag_wind, ..RuleDrag::NONE };
        (dynamics.gravity, dynamics.gravity_scale) = ([0.0; 3], gravity_weights);
        (dynamics.thrust, dynamics.held) = ([0.0; 3], [None; 3]);
        (dynamics.cap, dynamics.spring) = (None, None);
        (dynamics.lift, dynamics.angular_drag) = (0.0, 0.0);
        dynamics.steering.clear();
        let is_by_hand = displacement != Displacement::ByScheme || decay.is_some();
        dynamics.adjustments = is_by_hand.then(|| self.adjustments());
        for statement in statements {
            self.add(dynamics, statement, h);
        }
    }

    fn adjustments(&self) -> Adjustments {
        Adjustments::new(self.integrator.displacement, self.tie)
    }

    fn add(&self, dynamics: &mut Dynamics, statement: &Statement, h: f64) {
        let (values, axes) = (statement.sound_constant(h), statement.each_axis());
        let value = values[axes.clone().next().unwrap_or(0)];
        let (drag, adjustments) = (&mut dynamics.drag, &mut dynamics.adjustments);
        let adjusted = || self.adjustments();
        match statement.operation {
            Operation::Gravity => dynamics.gravity = values,
            Operation::ScaleGravity => {
                dynamics.gravity_scale = dynamics.gravity_scale.map(|so_far| so_far * value)
            }
            Operation::Accelerate => axes.for_each(|axis| dynamics.thrust[axis] += values[axis]),
            Operation::Hold => axes.for_each(|axis| dynamics.held[axis] = Some(values[axis])),
            Operation::EngineDamping => drag.damping = values,
            Operation::Damp | Operation::Retain => {
                drag.damping = from_fn(|axis| self.damping_number(statement, axis, h));
                if drag.law == Law::None && values != [0.0; 3] {
                    drag.law = Law::Linear;
                }
            }
            Operation::QuadraticDrag => (drag.law, drag.coefficient) = (Law::Quadratic, value),
            Operation::Brake => drag.deceleration = values,
            Operation::Lift => dynamics.lift = value,
            Operation::DampSpin => {
                let loss = self.loss(statement, value, h);
                dynamics.angular_drag = loss.map_or(value, |loss| -libm::log1p(-loss) / h);
            }
            Operation::Spring => {
                dynamics.spring.get_or_insert(self.slack_spring).stiffness = values
            }
            Operation::DampSpring => {
                dynamics.spring.get_or_insert(self.slack_spring).damping = values
            }
            Operation::MoveToward { target } => {
                dynamics.steering.extend(axes.map(|axis| Steering {
                    axis,
                    target,
                    acceleration: values[axis],
                    rate: 0.0,
                }))
            }
            Operation::LerpVelocity { target } => {
                let loss = self.loss(statement, value, h);
                if loss.is_some() {
                    adjustments.get_or_insert_with(adjusted).lerps_overshoot = true;
                }
                let rate = loss.map_or(value, |loss| loss / h);
                (dynamics.steering).extend(axes.map(|axis| Steering {
                    axis,
                    target,
                    acceleration: 0.0,
                    rate,
                }));
            }
            Operation::LimitFall => {
                let cap = |axis| FallCap { axis, down: value.signum(), speed: value.abs() };
                dynamics.cap = axes.map(cap).next();
            }
            Operation::LimitAxes => {
                let most = &mut adjustments.get_or_insert_with(adjusted).most_on_axis;
                axes.for_each(|axis| most[axis] = values[axis].abs());
            }
            Operation::LimitSpeed => {
                adjustments.get_or_insert_with(adjusted).most_speed = value.abs()
            }
            Operation::Truncate(part, rounding) => {
                adjustments.get_or_insert_with(adjusted).truncate(part, rounding, statement.axes)
            }
            Operation::Move if value == 1.0 => {}
            Operation::Move => adjustments.get_or_insert_with(adjusted).move_scale = value,
            // These act at a press, or between frames.
            Operation::SetVelocity
            | Operation::ScaleVelocity
            | Operation::Impulse
            | Operation::KeepForce(_) => {}
            // These are only ever printed.
            Operation::LerpPosition { .. } | Operation::Turn => {}
        }
    }

    /// The share that a frame takes at this `rate`, unless that is left to the scheme.
    fn loss(&self, statement: &Statement, rate: f64, h: f64) -> Option<f64> {
        if statement.power == 0 {
            return Some(rate * h);
        }
        self.integrator.decay.map(|factor| 1.0 - factor.evaluate(rate, h))
    }

    /// The scheme's own number that damps as the statement does. It is NaN if there is none.
    fn damping_number(&self, statement: &Statement, axis: usize, h: f64) -> f64 {
        let Integrator { scheme, substeps, .. } = self.integrator;
        let (factor, value) = (scheme.factor(), statement.sound_constant(h)[axis]);
        let loss = match statement.operation {
            Operation::Retain if statement.axes[axis] => 1.0 - value,
            Operation::Damp if statement.power == 0 => value * h,
            _ => return factor.number_with_limit(Rate::Direct { value, times: 1.0 }, 1.0 / h),
        };
        match f64::from(scheme.dampings(substeps)) {
            // Only this one can take more than the whole velocity.
            1.0 if factor == Factor::Taylor(1) => loss / h,
            times => factor.number_for(-libm::log1p(-loss) / times, h / times).unwrap_or(f64::NAN),
        }
    }
}
