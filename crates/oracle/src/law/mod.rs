//! The laws of motion: from a state and its forces to the flight that follows.

mod body;
mod errors;
mod fading;
mod fading_form;
mod flight;
mod launch;
mod linear;
mod medium;
mod motion;
mod oscillator;
mod panel;
mod parabola;
mod quadratic;
mod transient;

pub(crate) use body::{Body, Freedom, Jacobian, Phase, SPIN, TIME, VELOCITY};
pub(crate) use errors::Errors;
pub use fading_form::fading_velocity;
pub(crate) use flight::{Flight, Forces, Span, Unsolved};
pub(crate) use linear::Linear;
pub(crate) use medium::{Load, Medium, decay_rate};
pub(crate) use motion::{Evaluated, Motion};
pub(crate) use panel::{Panel, order, reach_beside};
pub(crate) use parabola::{ExactParabola, Parabola};
pub(crate) use transient::Transient;
