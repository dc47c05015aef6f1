//! Running a rule on a scenario, frame by frame, as a game would.
//!
//! This is a part of the crate `truearc`, which has the API.

mod collision;
mod drag;
mod exact_step;
mod frames;
mod room;
mod simulation;
mod statement;
mod step;
mod stepper;
mod steps;

pub use collision::Collision;
pub use drag::RuleDrag;
pub use exact_step::{exact_lerp, exact_spring_step, exact_step};
pub use frames::Frames;
pub use room::{Mistakes, Room};
pub use simulation::Simulation;
pub use statement::{Operation, Statement};
pub use step::{Dynamics, Mover, Steering, Tether};
pub use stepper::Stepper;
pub use steps::Steps;
