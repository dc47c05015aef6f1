//! One step of a rule, with nothing in the way, in `f32` or `f64`.

mod coast;
mod formula;
mod sequence;
mod stride;

use std::array::from_fn;

use super::RuleDrag;
use crate::rule::{Float, Scheme};
use crate::scenario::{Axis, FallCap, Law, Spring};
use crate::vector::Scalar;
pub(super) use coast::Coast;
use stride::{Narrowed, Stride};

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
    /// This frame starts a jump, which under [`Leapfrog`](crate::rule::Formula::Leapfrog) has half a
    /// step of gravity more.
    pub(crate) is_leaping: bool,
}

impl Dynamics {
    /// The body after a step of `h` that starts at `time`.
    pub(crate) fn step(&self, body: Mover, time: f64, h: f64) -> Mover {
        match (self.float, self.is_bare()) {
            (Float::F32, false) => self.step_in::<f32, false>(body, time, h),
            (Float::F64, false) => self.step_in::<f64, false>(body, time, h),
            (Float::F32, true) => self.step_in::<f32, true>(body, time, h),
            (Float::F64, true) => self.step_in::<f64, true>(body, time, h),
        }
    }

    /// Whether only gravity, thrust and drag act.
    pub(super) fn is_bare(&self) -> bool {
        self.spring.is_none()
            && self.cap.is_none()
            && !self.is_leaping
            && self.steering.is_empty()
            && self.held.iter().all(Option::is_none)
            && (self.lift, self.angular_drag) == (0.0, 0.0)
            && self.drag.law != Law::Brake
    }

    fn lerp_rate(&self, axis: usize) -> f64 {
        let on_axis = self.steering.iter().filter(|steering| steering.axis == axis);
        on_axis.map(|steering| steering.rate).sum()
    }

    fn step_in<F: Scalar, const BARE: bool>(&self, body: Mover, time: f64, h: f64) -> Mover {
        let stride = Stride::<F, BARE>::new(self, time, body.spin, h);
        stride.take(&self.scheme, Narrowed::of(&body)).widened(stride.spin_at(time + h))
    }
}

pub(super) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}
