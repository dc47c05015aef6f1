//! The exact motion of a body under gravity and drag.

mod analysis;
mod error;
mod format;
mod law;
#[cfg(feature = "mpfr")]
pub mod mpfr;
mod num;
mod oracle;
mod rule;
mod scenario;
mod simulation;
mod special;
mod state;
mod vector;

pub use analysis::{
    Aim, Check, Comparison, Damping, Deviation, Feel, Jump, Observation, Quantity, Reach, Report,
    Run, Shot, Stability, StepRatio, Sweep, assert_follows, assert_frame_rate_independent,
    assert_order,
};
pub use error::{Error, ErrorKind};
pub use format::Golden;
pub use oracle::{Event, EventKind, Samples, Trajectory, VelocityFunction};
pub use rule::{Basis, Float, Rule};
pub use scenario::{Axis, Drag, Input, Law, Scenario, ScenarioBuilder, Wall};
pub use simulation::{Collision, Frames, Simulation, Steps, exact_step};
pub use special::ei;
pub use state::State;
pub use vector::{Scalar, Vector};
