//! What a step reads, and the body that it moves.

use truearc_model::rule::{Float, Scheme};
use truearc_model::scenario::{FallCap, Law};

use super::adjustments::Adjustments;
use crate::drag::RuleDrag;
use crate::integrator::Integrator;

/// The simulated body.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// In 2D it lies along z.
    pub spin: [f64; 3],
    /// Whether the rule's speed clamp has ever acted.
    pub was_clamped: bool,
}

/// A statement's pull on the velocity along one axis. One of its two constants is zero.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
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
pub struct LinearSpring {
    pub anchor: [f64; 3],
    pub velocity: [f64; 3],
    pub stiffness: [f64; 3],
    pub damping: [f64; 3],
}

/// Everything that a step reads: a loop's statements in force, folded into constants.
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
    pub spring: Option<LinearSpring>,
    pub lift: f64,
    /// The air that lift is reckoned against, which the drag's law may not feel.
    pub wind: [f64; 3],
    pub angular_drag: f64,
    pub gravity_scale: [f64; 3],
    pub thrust: [f64; 3],
    pub held: [Option<f64>; 3],
    pub steering: Vec<Steering>,
    /// This frame starts a jump, which under `Leapfrog` has half a
    /// step of gravity more.
    pub is_leaping: bool,
    pub adjustments: Option<Adjustments>,
}

impl Dynamics {
    /// Before any statement is folded in.
    pub(crate) fn empty(integrator: Integrator, launch_velocity: [f64; 3], wind: [f64; 3]) -> Self {
        let Integrator { scheme, float, stores_single_velocity, substeps, .. } = integrator;
        Self {
            scheme,
            float,
            stores_single_velocity,
            substeps,
            drag: RuleDrag::NONE,
            gravity: [0.0; 3],
            launch_velocity,
            cap: None,
            spring: None,
            lift: 0.0,
            wind,
            angular_drag: 0.0,
            gravity_scale: [1.0; 3],
            thrust: [0.0; 3],
            held: [None; 3],
            steering: Vec::new(),
            is_leaping: false,
            adjustments: None,
        }
    }

    /// Whether only gravity, thrust and drag act.
    pub(crate) fn is_bare(&self) -> bool {
        self.spring.is_none()
            && self.cap.is_none()
            && self.adjustments.is_none()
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
