//! What the steps of every rule share: their constants, and the forces and limits beside drag.

use std::array::from_fn;

use truearc_model::rule::{Factor, Float, Formula, Scheme, Sequence};
use truearc_model::scenario::FallCap;
use truearc_model::vector::{Scalar, add_scaled, cross, difference, dot};

use super::adjustments::{Adjustments, settled};
use super::dynamics::{Body, Dynamics};
use crate::exact_step::Weights;
use crate::truncation::Truncated;

/// A position and a velocity in the rule's own float type.
#[derive(Clone, Copy)]
pub(super) struct Narrowed<F> {
    pub(super) position: [F; 3],
    pub(super) velocity: [F; 3],
    pub(super) was_clamped: bool,
}

/// Steps of one length, with what is the same in each worked out once. If `BARE`, the dynamics are
/// known to be [`Dynamics::is_bare`], and the tests for all else are compiled away.
pub(super) struct Stride<'a, F, const BARE: bool> {
    pub(super) dynamics: &'a Dynamics,
    /// Gravity and thrust.
    pub(super) acceleration: [F; 3],
    pub(super) whole: F,
    pub(super) substep: F,
    /// What damping keeps of the velocity in a substep, and in a whole step.
    pub(super) kept: [[F; 3]; 2],
    /// For the formulas that follow a closed form over a substep.
    pub(super) weights: [Weights; 3],
    /// The step's start, and the spin then.
    pub(super) time: f64,
    pub(super) spin: [f64; 3],
}

impl<F: Scalar> Narrowed<F> {
    pub(super) fn of(body: &Body) -> Self {
        let (position, velocity) = (body.position.map(F::nearest), body.velocity.map(F::nearest));
        Self { position, velocity, was_clamped: body.was_clamped }
    }

    pub(super) fn widened(self, spin: [f64; 3]) -> Body {
        let (position, velocity) = (self.position.map(Into::into), self.velocity.map(Into::into));
        Body { position, velocity, spin, was_clamped: self.was_clamped }
    }
}

/// `value` of each axis's constants, worked out only once where those are the same.
fn per_axis<K: PartialEq + Copy, V: Copy>(constants: [K; 3], value: impl Fn(K) -> V) -> [V; 3] {
    let mut values = [value(constants[0]); 3];
    for axis in 1..3 {
        let is_same = constants[axis] == constants[axis - 1];
        values[axis] = if is_same { values[axis - 1] } else { value(constants[axis]) };
    }
    values
}

impl<'a, F: Scalar, const BARE: bool> Stride<'a, F, BARE> {
    #[inline(always)]
    pub(super) fn new(dynamics: &'a Dynamics, time: f64, spin: [f64; 3], h: f64) -> Self {
        let acceleration = from_fn(|axis| {
            F::nearest(
                dynamics.gravity[axis] * dynamics.gravity_scale[axis] + dynamics.thrust[axis],
            )
        });
        let (whole, damping) = (F::nearest(h), dynamics.drag.damping);
        let substep = whole / F::nearest(dynamics.substeps.into());
        let kept_by =
            |factor: Factor, h: F| per_axis(damping, |c| factor.evaluate(F::nearest(c), h));
        let (mut kept, mut weights) = ([[F::nearest(1.0); 3]; 2], [Weights::default(); 3]);
        match dynamics.scheme {
            Scheme::Sequence(Sequence { factor, afterwards, .. }) => {
                kept[0] = kept_by(factor, substep);
                if !afterwards.is_empty() {
                    kept[1] = kept_by(factor, whole);
                }
            }
            Scheme::Formula(Formula::KinematicDecay) => {
                kept[0] = kept_by(Factor::KeptPerSecond, substep)
            }
            Scheme::Formula(Formula::KinematicExact) => {
                weights = per_axis(damping, |rate| Weights::new(rate, substep.into()));
            }
            // Drag, a spring and lerps add up to one damped spring on each axis.
            Scheme::Formula(Formula::Exact) => {
                let spring = dynamics.spring.unwrap_or_default();
                let rate =
                    |axis: usize| damping[axis] + spring.damping[axis] + dynamics.lerp_rate(axis);
                weights = per_axis(
                    from_fn(|axis| (spring.stiffness[axis], rate(axis))),
                    |(stiffness, rate)| Weights::of_spring(stiffness, rate, substep.into()),
                );
            }
            Scheme::Formula(_) => {}
        }
        Self { dynamics, acceleration, whole, substep, kept, weights, time, spin }
    }

    #[inline(always)]
    pub(super) fn take(&self, scheme: &Scheme, start: Narrowed<F>) -> Narrowed<F> {
        let mut point = Narrowed { velocity: self.held_and_capped(start.velocity), ..start };
        match scheme {
            Scheme::Sequence(sequence) => point = self.by_sequence(sequence, point),
            Scheme::Formula(formula) => {
                for index in 0..self.dynamics.substeps {
                    let time = self.time + f64::from(index) * self.substep.into();
                    point = self.by_formula(*formula, point, time);
                }
            }
        }
        if self.dynamics.stores_single_velocity {
            point.velocity = Float::F32.round(point.velocity.map(Into::into)).map(F::nearest);
        }
        point
    }

    /// The velocity after every limit has had its say.
    #[inline(always)]
    pub(super) fn limited(&self, velocity: [F; 3]) -> [F; 3] {
        let velocity = self.held_and_capped(velocity);
        match &self.dynamics.adjustments {
            Some(own) if !BARE => own.limited(velocity.map(Into::into)).map(F::nearest),
            _ => velocity,
        }
    }

    /// The velocity after held buttons and `max_fall_speed`.
    #[inline(always)]
    fn held_and_capped(&self, mut velocity: [F; 3]) -> [F; 3] {
        if BARE {
            return velocity;
        }
        for (component, held) in velocity.iter_mut().zip(self.dynamics.held) {
            *component = held.map_or(*component, F::nearest);
        }
        let is_past = |cap: &FallCap| velocity[cap.axis].into() * cap.down > cap.speed;
        if let Some(cap) = self.dynamics.cap.filter(is_past) {
            velocity[cap.axis] = F::nearest(cap.speed * cap.down);
        }
        velocity
    }

    pub(super) fn spin_at(&self, time: f64) -> [f64; 3] {
        match self.dynamics.angular_drag {
            0.0 => self.spin,
            rate => self.spin.map(|spin| spin * libm::exp(-rate * (time - self.time))),
        }
    }

    /// `acceleration` with the spring, the lerps and lift added. In a step of `h` a lerp goes no
    /// further than its target.
    #[inline]
    pub(super) fn with_forces(
        &self,
        mut acceleration: [F; 3],
        [position, velocity]: [[F; 3]; 2],
        time: f64,
        h: f64,
    ) -> [F; 3] {
        if BARE {
            return acceleration;
        }
        let dynamics = self.dynamics;
        if let Some(spring) = &dynamics.spring {
            for axis in 0..3 {
                let anchor = F::nearest(spring.anchor[axis] + spring.velocity[axis] * time);
                let slip = velocity[axis] - F::nearest(spring.velocity[axis]);
                acceleration[axis] += -F::nearest(spring.stiffness[axis])
                    * (position[axis] - anchor)
                    - F::nearest(spring.damping[axis]) * slip;
            }
        }
        for lerp in dynamics.steering.iter().filter(|steering| steering.rate != 0.0) {
            let overshoots = dynamics.adjustments.as_ref().is_some_and(|it| it.lerps_overshoot);
            let weight = if overshoots { 1.0 } else { dynamics.lerp_rate(lerp.axis) * h };
            let rate = lerp.rate / weight.max(1.0);
            acceleration[lerp.axis] +=
                F::nearest(rate) * (F::nearest(lerp.target) - velocity[lerp.axis]);
        }
        if dynamics.lift != 0.0 {
            let airspeed = difference(velocity.map(Into::into), dynamics.wind);
            let lift = cross(self.spin_at(time), airspeed);
            acceleration = from_fn(|i| acceleration[i] + F::nearest(dynamics.lift * lift[i]));
        }
        acceleration
    }

    /// The velocity after `span` of every `move_toward`.
    #[inline]
    pub(super) fn steered(&self, mut velocity: [F; 3], span: F) -> [F; 3] {
        if BARE {
            return velocity;
        }
        for run in self.dynamics.steering.iter().filter(|steering| steering.acceleration != 0.0) {
            let most = F::nearest(run.acceleration) * span;
            velocity[run.axis] = move_toward(velocity[run.axis], F::nearest(run.target), most);
        }
        velocity
    }
}

pub(super) fn move_toward<F: Scalar>(value: F, target: F, most: F) -> F {
    match target - value {
        gap if gap > most => value + most,
        gap if gap < -most => value - most,
        _ => target,
    }
}

#[inline]
pub(super) fn speed_of<F: Scalar>(velocity: [F; 3]) -> F {
    F::nearest(dot(velocity, velocity).into().sqrt())
}

impl Dynamics {
    /// The body after a step of `h` that starts at `time`.
    #[inline]
    pub fn step(&self, body: Body, time: f64, h: f64) -> Body {
        match &self.adjustments {
            None => self.by_scheme(body, time, h),
            Some(adjustments) => self.adjusted(adjustments, body, time, h),
        }
    }

    #[inline(never)]
    fn adjusted(&self, adjustments: &Adjustments, body: Body, time: f64, h: f64) -> Body {
        // From the origin, a move has the bits that the game's own has. Only a spring minds.
        let truncates_move = adjustments.truncates(Truncated::Move);
        let from = if truncates_move && self.spring.is_none() { [0.0; 3] } else { body.position };
        let end = self.by_scheme(Body { position: from, ..body }, time, h);
        let mean = add_scaled(body.velocity, 1.0, end.velocity).map(|sum| sum * (h / 2.0));
        let mut position = adjustments.destination([from, end.position], mean, self.gravity);
        if truncates_move {
            let moved = adjustments.truncated(Truncated::Move, difference(position, from));
            position = add_scaled(settled(body.position), 1.0, moved);
        } else if adjustments.truncates(Truncated::Position) {
            let drift = difference(settled(from), from);
            position = adjustments.truncated(Truncated::Position, add_scaled(position, 1.0, drift));
        }
        let velocity = adjustments.truncated(Truncated::StoredVelocity, end.velocity);
        Body { position, velocity, ..end }
    }

    fn by_scheme(&self, body: Body, time: f64, h: f64) -> Body {
        match (self.float, self.is_bare()) {
            (Float::F32, false) => self.step_in::<f32, false>(body, time, h),
            (Float::F64, false) => self.step_in::<f64, false>(body, time, h),
            (Float::F32, true) => self.step_in::<f32, true>(body, time, h),
            (Float::F64, true) => self.step_in::<f64, true>(body, time, h),
        }
    }

    fn step_in<F: Scalar, const BARE: bool>(&self, body: Body, time: f64, h: f64) -> Body {
        let stride = Stride::<F, BARE>::new(self, time, body.spin, h);
        stride.take(&self.scheme, Narrowed::of(&body)).widened(stride.spin_at(time + h))
    }
}
