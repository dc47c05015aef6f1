//! Engines' steps: gravity, damping and a move, in each engine's own order and roundings.

use super::{Body, World, speed_of};
use crate::rule::{Clamp, MINECRAFT, Operation, Sequence};
use crate::vector::{Scalar, add_scaled};

impl<F: Scalar> World<F> {
    pub(super) fn sequence_step(
        &self,
        sequence: &Sequence,
        start: Body<F>,
        h: F,
        substep: F,
    ) -> Body<F> {
        let mut body = start;
        if sequence.sums_moves {
            body.position = [F::nearest(0.0); 3];
        }
        for _ in 0..self.substeps {
            self.apply(sequence, sequence.each_substep, &mut body, substep);
        }
        self.apply(sequence, sequence.afterwards, &mut body, h);
        if sequence.sums_moves {
            body.position = add_scaled(start.position, F::nearest(1.0), body.position);
        }
        Body { velocity: self.limited(body.velocity), ..body }
    }

    fn apply(&self, sequence: &Sequence, operations: &[Operation], body: &mut Body<F>, h: F) {
        let scaled = |velocity: [F; 3], factor: F| velocity.map(|component| component * factor);
        for operation in operations {
            match *operation {
                Operation::Gravity => {
                    body.velocity = add_scaled(body.velocity, h, self.acceleration)
                }
                Operation::Damp => {
                    let factor = sequence.factor.evaluate(F::nearest(self.forces.damping[0]), h);
                    body.velocity = scaled(body.velocity, factor);
                }
                Operation::Move => {
                    body.velocity = self.limited(body.velocity);
                    body.position = add_scaled(body.position, h, body.velocity);
                }
                Operation::Limit(clamp) => {
                    let (size, most) = match clamp {
                        Clamp::Speed(most) => (speed_of(body.velocity), F::nearest(most)),
                        Clamp::Move(most) => (speed_of(scaled(body.velocity, h)), F::nearest(most)),
                    };
                    if size > most {
                        body.velocity = scaled(body.velocity, most / size);
                    }
                }
            }
        }
    }

    pub(super) fn minecraft_tick(&self, body: Body<F>, h: F) -> Body<F> {
        let pulled = add_scaled(body.velocity, h, self.acceleration);
        let velocity = std::array::from_fn(|axis| {
            let damped = pulled[axis] * F::nearest(self.forces.damping[axis]);
            if (damped * h).into().abs() < MINECRAFT.least_move { F::nearest(0.0) } else { damped }
        });
        Body {
            position: add_scaled(body.position, h, body.velocity),
            velocity: self.limited(velocity),
        }
    }
}
