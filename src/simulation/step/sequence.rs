//! Engines' steps: gravity, damping and a move, in each engine's own order and roundings.

use std::array::from_fn;

use super::{Narrowed, Stride, move_toward, speed_of};
use crate::rule::{Clamp, Factor, Operation, Sequence};
use crate::scenario::Law;
use crate::vector::{Scalar, add_scaled, difference};

fn scaled<F: Scalar>(velocity: [F; 3], factor: F) -> [F; 3] {
    velocity.map(|component| component * factor)
}

impl<F: Scalar> Stride<'_, F> {
    pub(super) fn by_sequence(
        &self,
        sequence: &Sequence,
        start: Narrowed<F>,
        h: F,
        substep: F,
    ) -> Narrowed<F> {
        // A game works out its forces once a frame, before the engine steps.
        let pull = self.with_forces(
            self.acceleration,
            [start.position, start.velocity],
            self.time,
            h.into(),
        );
        let mut point = start;
        if sequence.sums_moves {
            point.position = [F::nearest(0.0); 3];
        }
        for _ in 0..self.dynamics.substeps {
            for &operation in sequence.each_substep {
                self.apply(operation, sequence.factor, pull, &mut point, substep);
            }
        }
        for &operation in sequence.afterwards {
            self.apply(operation, sequence.factor, pull, &mut point, h);
        }
        if sequence.sums_moves {
            point.position = add_scaled(start.position, F::nearest(1.0), point.position);
        }
        Narrowed { velocity: self.limited(point.velocity), ..point }
    }

    fn apply(
        &self,
        operation: Operation,
        factor: Factor,
        pull: [F; 3],
        point: &mut Narrowed<F>,
        h: F,
    ) {
        let (zero, velocity) = (F::nearest(0.0), point.velocity);
        match operation {
            Operation::Gravity => point.velocity = self.steered(add_scaled(velocity, h, pull), h),
            Operation::Damp => point.velocity = self.damped(velocity, factor, h),
            Operation::Move => {
                point.velocity = self.limited(velocity);
                point.position = add_scaled(point.position, h, point.velocity);
            }
            Operation::DampedMove => {
                let damped = self.limited(self.damped(velocity, factor, h));
                point.position = add_scaled(point.position, h, damped);
            }
            Operation::Friction => {
                // The rule's own number is a distance a step, per step.
                let drag = &self.dynamics.drag;
                let loss = F::nearest(drag.deceleration[0]) * h + F::nearest(drag.damping[0]) / h;
                let speed = speed_of(velocity);
                point.velocity =
                    if speed > loss { scaled(velocity, (speed - loss) / speed) } else { [zero; 3] };
            }
            Operation::Snap(least) => {
                let snap = |part: F| if (part * h).into().abs() < least { zero } else { part };
                point.velocity = velocity.map(snap);
            }
            Operation::Limit(clamp) => {
                let (size, most) = match clamp {
                    Clamp::Speed(most) => (speed_of(velocity), F::nearest(most)),
                    Clamp::Move(most) => (speed_of(scaled(velocity, h)), F::nearest(most)),
                };
                if size > most {
                    (point.velocity, point.was_clamped) = (scaled(velocity, most / size), true);
                }
            }
        }
    }

    /// No engine has more than one number and still air, but a hand-written loop may.
    fn damped(&self, velocity: [F; 3], factor: Factor, h: F) -> [F; 3] {
        let drag = &self.dynamics.drag;
        if drag.law == Law::Brake {
            let stop = |axis: usize| F::nearest(drag.deceleration[axis]) * h;
            return from_fn(|axis| move_toward(velocity[axis], F::nearest(0.0), stop(axis)));
        }
        let wind = drag.wind.map(F::nearest);
        let airspeed = difference(velocity, wind);
        let extra = match drag.coefficient {
            0.0 => 0.0,
            coefficient => coefficient * speed_of(airspeed).into(),
        };
        let kept = |axis: usize| factor.evaluate(F::nearest(drag.damping[axis] + extra), h);
        let first = kept(0);
        from_fn(|axis| {
            let kept = if drag.damping[axis] == drag.damping[0] { first } else { kept(axis) };
            wind[axis] + airspeed[axis] * kept
        })
    }
}
