//! Many steps in a row, with the rule's choices made once and not in every step.

use truearc_model::rule::{Clamp, Float, Formula, Operation, Scheme, Sequence};
use truearc_model::vector::{Scalar, difference, dot, length};

use super::dynamics::{Body, Dynamics};
use super::stride::{Narrowed, Stride};

/// A run of frames that nothing interrupts.
pub(crate) struct Coast<'a> {
    /// The number of the frame that has just ended, and the frame rate.
    pub(crate) frame: u64,
    pub(crate) hz: f64,
    /// The body must stay within this distance of where it starts.
    pub(crate) clearance: f64,
    /// Room for the position after each frame.
    pub(crate) positions: &'a mut [[f64; 3]],
}

impl Dynamics {
    /// Takes the same steps as [`Dynamics::step`], for bare dynamics. Returns how many.
    pub(crate) fn coast(&self, body: &mut Body, coast: Coast) -> usize {
        match self.float {
            Float::F32 => self.coast_in::<f32>(body, coast),
            Float::F64 => self.coast_in::<f64>(body, coast),
        }
    }

    // Each arm compiles to a loop of its own, since its scheme is a constant.
    fn coast_in<F: Scalar>(&self, body: &mut Body, coast: Coast) -> usize {
        use Formula::*;
        use Operation::{Gravity, Move};
        let stride = Stride::<F, true>::new(self, 0.0, body.spin, 1.0 / coast.hz);
        macro_rules! with_own_loops {
            ($($formula:ident),*) => {
                match self.scheme {
                    $(Scheme::Formula($formula) => stride.coast(&Scheme::Formula($formula), body, coast),)*
                    Scheme::Sequence(sequence) if stride.only_falls(&sequence, body, &coast) => {
                        let falls = Sequence { each_substep: &[Gravity, Move], afterwards: &[], ..sequence };
                        stride.coast(&Scheme::Sequence(falls), body, coast)
                    }
                    Scheme::Sequence(sequence) => stride.coast(&Scheme::Sequence(sequence), body, coast),
                }
            };
        }
        with_own_loops! {
            Euler, SemiImplicit, Trapezoid, KinematicDecay, KinematicExact, VelocityVerlet,
            PositionVerlet, Midpoint, RungeKutta, Exact, Multibody, Falling, Leapfrog, Character
        }
    }
}

impl<F: Scalar> Stride<'_, F, true> {
    #[inline(always)]
    fn coast(mut self, scheme: &Scheme, body: &mut Body, coast: Coast) -> usize {
        let (mut point, mut taken) = (Narrowed::of(body), 0);
        let (start, most) = (body.position, coast.clearance * coast.clearance);
        for (frame, position) in (coast.frame as i64..).zip(coast.positions) {
            self.time = frame as f64 / coast.hz;
            let next = self.take(scheme, point);
            *position = next.position.map(Into::into);
            let moved = difference(*position, start);
            match dot(moved, moved) < most {
                true => (point, taken) = (next, taken + 1),
                false => break,
            }
        }
        if taken > 0 {
            *body = point.widened(body.spin);
        }
        taken
    }

    /// Whether all that a sequence does on this coast is to add gravity and then move.
    fn only_falls(&self, sequence: &Sequence, body: &Body, coast: &Coast) -> bool {
        let (drag, h) = (&self.dynamics.drag, 1.0 / coast.hz);
        let gained = length(self.acceleration.map(Into::into)) * h * coast.positions.len() as f64;
        // With room for rounding.
        let top_speed = 1.01 * (length(body.velocity) + gained);
        let is_idle = |operation: &Operation| match *operation {
            Operation::Damp => {
                let keeps_all = self.kept.as_flattened().iter().all(|&kept| kept.into() == 1.0);
                keeps_all && drag.wind == [0.0; 3] && drag.coefficient == 0.0
            }
            Operation::Limit(Clamp::Speed(most)) => top_speed < most,
            Operation::Limit(Clamp::Move(most)) => top_speed * h < most,
            _ => false,
        };
        let acting = sequence.each_substep.iter().filter(|operation| !is_idle(operation));
        acting.eq(&[Operation::Gravity, Operation::Move]) && sequence.afterwards.iter().all(is_idle)
    }
}
