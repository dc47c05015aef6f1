//! Engines' steps: gravity, damping and a move, in each engine's own order and roundings.

use std::array::from_fn;

use truearc_model::rule::{Clamp, Factor, Operation, Sequence};
use truearc_model::scenario::Law;
use truearc_model::vector::{Scalar, add_scaled, difference};

use super::stride::{Narrowed, Stride, move_toward, speed_of};

fn scaled<F: Scalar>(velocity: [F; 3], factor: F) -> [F; 3] {
    velocity.map(|component| component * factor)
}

impl<F: Scalar, const BARE: bool> Stride<'_, F, BARE> {
    #[inline(always)]
    pub(super) fn by_sequence(&self, sequence: &Sequence, start: Narrowed<F>) -> Narrowed<F> {
        // A game works out its forces once a frame, before the engine steps.
        let pull = self.with_forces(
            self.acceleration,
            [start.position, start.velocity],
            self.time,
            self.whole.into(),
        );
        let mut point = start;
        if sequence.sums_moves {
            point.position = [F::nearest(0.0); 3];
        }
        for _ in 0..self.dynamics.substeps {
            for &operation in sequence.each_substep {
                self.apply(
                    operation,
                    sequence.factor,
                    pull,
                    &mut point,
                    (self.substep, &self.kept[0]),
                );
            }
        }
        for &operation in sequence.afterwards {
            self.apply(operation, sequence.factor, pull, &mut point, (self.whole, &self.kept[1]));
        }
        if sequence.sums_moves {
            point.position = add_scaled(start.position, F::nearest(1.0), point.position);
        }
        Narrowed { velocity: self.limited(point.velocity), ..point }
    }

    /// `span` is the time that the operation covers, and what damping keeps over that time.
    #[inline(always)]
    fn apply(
        &self,
        operation: Operation,
        factor: Factor,
        pull: [F; 3],
        point: &mut Narrowed<F>,
        span: (F, &[F; 3]),
    ) {
        let (zero, velocity, h) = (F::nearest(0.0), point.velocity, span.0);
        match operation {
            Operation::Gravity => point.velocity = self.steered(add_scaled(velocity, h, pull), h),
            Operation::Damp => point.velocity = self.damped(velocity, factor, span),
            Operation::Move => {
                point.velocity = self.limited(velocity);
                point.position = add_scaled(point.position, h, point.velocity);
            }
            Operation::DampedMove => {
                let damped = self.limited(self.damped(velocity, factor, span));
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
                let is_level = self.dynamics.gravity.map(|pull| pull == 0.0);
                let speed = |level: bool| {
                    speed_of(from_fn(|i| if is_level[i] == level { velocity[i] } else { zero }))
                };
                let stops = |axis: usize| (speed(is_level[axis]) * h).into() < least;
                point.velocity = from_fn(|axis| if stops(axis) { zero } else { velocity[axis] });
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
    #[inline(always)]
    fn damped(&self, velocity: [F; 3], factor: Factor, (h, kept): (F, &[F; 3])) -> [F; 3] {
        let drag = &self.dynamics.drag;
        if !BARE && drag.law == Law::Brake {
            let stop = |axis: usize| F::nearest(drag.deceleration[axis]) * h;
            return from_fn(|axis| move_toward(velocity[axis], F::nearest(0.0), stop(axis)));
        }
        let wind = drag.wind.map(F::nearest);
        let airspeed = difference(velocity, wind);
        let kept = if drag.coefficient == 0.0 { *kept } else { self.kept_at(airspeed, factor, h) };
        from_fn(|axis| wind[axis] + airspeed[axis] * kept[axis])
    }

    /// What is kept of the velocity where the damping grows with the speed.
    #[cold]
    fn kept_at(&self, airspeed: [F; 3], factor: Factor, h: F) -> [F; 3] {
        let drag = &self.dynamics.drag;
        let extra = drag.coefficient * speed_of(airspeed).into();
        drag.damping.map(|damping| factor.evaluate(F::nearest(damping + extra), h))
    }
}
