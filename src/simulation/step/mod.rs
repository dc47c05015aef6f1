//! One step of a rule, with nothing in the way, in `f32` or `f64`.

mod formula;
mod sequence;

use std::array::from_fn;

use super::RuleDrag;
use crate::rule::{Float, Scheme};
use crate::scenario::{Axis, FallCap, Spring};
use crate::vector::{Scalar, difference, dot};

/// The simulated body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mover {
    pub(crate) position: [f64; 3],
    pub(crate) velocity: [f64; 3],
    /// In 2D it lies along z.
    pub(crate) spin: [f64; 3],
    /// Whether the rule's speed clamp has ever acted.
    pub(crate) was_clamped: bool,
}

/// A control's pull on the velocity along one axis. One of its two constants is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steering {
    /// The control's place in the scenario.
    pub(crate) control: usize,
    pub(crate) axis: usize,
    pub(crate) target: f64,
    /// As `move_toward`.
    pub(crate) acceleration: f64,
    /// As `lerp`.
    pub(crate) rate: f64,
}

/// A spring's constants on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tether {
    pub(crate) anchor: [f64; 3],
    pub(crate) velocity: [f64; 3],
    pub(crate) stiffness: [f64; 3],
    pub(crate) damping: [f64; 3],
}

impl From<Spring> for Tether {
    fn from(spring: Spring) -> Self {
        Self {
            anchor: spring.anchor.values,
            velocity: spring.velocity.unwrap_or_default().values,
            stiffness: Axis::ALL.map(|axis| spring.stiffness(axis)),
            damping: Axis::ALL.map(|axis| spring.damping(axis)),
        }
    }
}

/// Everything that a step reads. Nothing here is validated, so a caller may change any of it
/// between frames to play a loop with a bug.
#[derive(Clone, Debug)]
pub(crate) struct Dynamics {
    pub(crate) scheme: Scheme,
    pub(crate) float: Float,
    pub(crate) stores_single_velocity: bool,
    pub(crate) substeps: u32,
    pub(crate) drag: RuleDrag,
    pub(crate) gravity: [f64; 3],
    pub(crate) launch_velocity: [f64; 3],
    pub(crate) cap: Option<FallCap>,
    pub(crate) spring: Option<Tether>,
    pub(crate) lift: f64,
    /// The air that lift is reckoned against, which the drag's law may not feel.
    pub(crate) wind: [f64; 3],
    pub(crate) angular_drag: f64,
    /// The buttons set this and what follows at the start of every frame.
    pub(crate) gravity_scale: [f64; 3],
    pub(crate) thrust: [f64; 3],
    pub(crate) held: [Option<f64>; 3],
    pub(crate) steering: Vec<Steering>,
}

/// A position and a velocity in the rule's own float type.
#[derive(Clone, Copy)]
struct Narrowed<F> {
    position: [F; 3],
    velocity: [F; 3],
    was_clamped: bool,
}

/// One step in progress.
struct Stride<'a, F> {
    dynamics: &'a Dynamics,
    /// Gravity and thrust.
    acceleration: [F; 3],
    /// The step's start, and the spin then.
    time: f64,
    spin: [f64; 3],
}

impl Dynamics {
    /// The body after a step of `h` that starts at `time`.
    pub(crate) fn step(&self, body: Mover, time: f64, h: f64) -> Mover {
        let mut next = match self.float {
            Float::F32 => self.step_in::<f32>(body, time, h),
            Float::F64 => self.step_in::<f64>(body, time, h),
        };
        if self.stores_single_velocity {
            next.velocity = Float::F32.round(next.velocity);
        }
        next
    }

    fn step_in<F: Scalar>(&self, body: Mover, time: f64, h: f64) -> Mover {
        let acceleration = from_fn(|axis| {
            F::nearest(self.gravity[axis] * self.gravity_scale[axis] + self.thrust[axis])
        });
        let step = Stride { dynamics: self, acceleration, time, spin: body.spin };
        let start = Narrowed {
            position: body.position.map(F::nearest),
            velocity: step.limited(body.velocity.map(F::nearest)),
            was_clamped: body.was_clamped,
        };
        let whole = F::nearest(h);
        let substep = whole / F::nearest(self.substeps.into());
        let end = match &self.scheme {
            Scheme::Sequence(sequence) => step.by_sequence(sequence, start, whole, substep),
            Scheme::Formula(formula) => (0..self.substeps).fold(start, |point, index| {
                step.by_formula(*formula, point, time + f64::from(index) * substep.into(), substep)
            }),
        };
        Mover {
            position: end.position.map(Into::into),
            velocity: end.velocity.map(Into::into),
            spin: step.spin_at(time + h),
            was_clamped: end.was_clamped,
        }
    }
}

impl<F: Scalar> Stride<'_, F> {
    /// The velocity after held buttons and `max_fall_speed` have had their say.
    fn limited(&self, mut velocity: [F; 3]) -> [F; 3] {
        for (component, held) in velocity.iter_mut().zip(self.dynamics.held) {
            *component = held.map_or(*component, F::nearest);
        }
        let is_past = |cap: &FallCap| velocity[cap.axis].into() * cap.down > cap.speed;
        if let Some(cap) = self.dynamics.cap.filter(is_past) {
            velocity[cap.axis] = F::nearest(cap.speed * cap.down);
        }
        velocity
    }

    fn spin_at(&self, time: f64) -> [f64; 3] {
        match self.dynamics.angular_drag {
            0.0 => self.spin,
            rate => self.spin.map(|spin| spin * libm::exp(-rate * (time - self.time))),
        }
    }

    /// `acceleration` with the spring, the lerps and lift added. In a step of `h` a lerp goes no
    /// further than its target.
    fn with_forces(
        &self,
        mut acceleration: [F; 3],
        [position, velocity]: [[F; 3]; 2],
        time: f64,
        h: f64,
    ) -> [F; 3] {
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
            let rate = lerp.rate / (self.lerp_rate(lerp.axis) * h).max(1.0);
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

    fn lerp_rate(&self, axis: usize) -> f64 {
        let on_axis = self.dynamics.steering.iter().filter(|steering| steering.axis == axis);
        on_axis.map(|steering| steering.rate).sum()
    }

    /// The velocity after `span` of every `move_toward`.
    fn steered(&self, mut velocity: [F; 3], span: F) -> [F; 3] {
        for run in self.dynamics.steering.iter().filter(|steering| steering.acceleration != 0.0) {
            let most = F::nearest(run.acceleration) * span;
            velocity[run.axis] = move_toward(velocity[run.axis], F::nearest(run.target), most);
        }
        velocity
    }
}

fn move_toward<F: Scalar>(value: F, target: F, most: F) -> F {
    match target - value {
        gap if gap > most => value + most,
        gap if gap < -most => value - most,
        _ => target,
    }
}

fn speed_of<F: Scalar>(velocity: [F; 3]) -> F {
    F::nearest(dot(velocity, velocity).into().sqrt())
}

pub(super) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}
