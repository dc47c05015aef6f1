//! Running a rule on a scenario, frame by frame, as a game would.
//!
//! This is a part of the crate `truearc`, which has the API.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod bodies;
mod collision;
mod drag;
mod exact_step;
mod frames;
mod game_loop;
mod integrator;
mod room;
mod simulation;
mod statement;
mod step;
mod stepper;
mod steps;
mod truncation;
mod when;

pub use bodies::StepRows;
pub use collision::Collision;
pub use drag::RuleDrag;
pub use exact_step::{exact_lerp, exact_spring_step, exact_step};
pub use frames::Frames;
pub use game_loop::GameLoop;
pub use integrator::{Displacement, FACTORS, Integrator};
pub use room::{Impact, Mistakes, Resolution, Room, Rub};
pub use simulation::Simulation;
pub use statement::{Forces, Operation, Statement};
pub use step::{Body, Dynamics, LinearSpring, Steering};
pub use stepper::Stepper;
pub use steps::Steps;
pub use truncation::{Rounding, Truncated};
pub use when::When;
