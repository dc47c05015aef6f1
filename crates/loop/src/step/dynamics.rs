//! What a step reads, and the body that it moves.

use truearc_model::rule::{Float, Scheme};
use truearc_model::scenario::{Axis, FallCap, Law, Spring};

use crate::drag::RuleDrag;

/// The simulated body.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mover {
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// In 2D it lies along z.
    pub spin: [f64; 3],
    /// Whether the rule's speed clamp has ever acted.
    pub was_clamped: bool,
}

/// A control's pull on the velocity along one axis. One of its two constants is zero.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    /// The control's place in the scenario.
    pub control: usize,
    pub axis: usize,
    pub target: f64,
    /// As `move_toward`.
    pub acceleration: f64,
    /// As `lerp`.
    pub rate: f64,
}

/// A spring's constants on each axis.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tether {
    pub anchor: [f64; 3],
    pub velocity: [f64; 3],
    pub stiffness: [f64; 3],
    pub damping: [f64; 3],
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
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Dynamics {
    pub scheme: Scheme,
    pub float: Float,
    pub stores_single_velocity: bool,
    pub substeps: u32,
    pub drag: RuleDrag,
    pub gravity: [f64; 3],
    pub launch_velocity: [f64; 3],
    pub cap: Option<FallCap>,
    pub spring: Option<Tether>,
    pub lift: f64,
    /// The air that lift is reckoned against, which the drag's law may not feel.
    pub wind: [f64; 3],
    pub angular_drag: f64,
    /// The buttons set this and what follows at the start of every frame.
    pub gravity_scale: [f64; 3],
    pub thrust: [f64; 3],
    pub held: [Option<f64>; 3],
    pub steering: Vec<Steering>,
    /// This frame starts a jump, which under `Leapfrog` has half a
    /// step of gravity more.
    pub is_leaping: bool,
}

impl Dynamics {
    /// Whether only gravity, thrust and drag act.
    pub(crate) fn is_bare(&self) -> bool {
        self.spring.is_none()
            && self.cap.is_none()
            && !self.is_leaping
            && self.steering.is_empty()
            && self.held.iter().all(Option::is_none)
            && (self.lift, self.angular_drag) == (0.0, 0.0)
            && self.drag.law != Law::Brake
    }

    pub(super) fn lerp_rate(&self, axis: usize) -> f64 {
        let on_axis = self.steering.iter().filter(|steering| steering.axis == axis);
        on_axis.map(|steering| steering.rate).sum()
    }
}
