//! The parts of a scenario, and every reason to refuse one.

mod condition;
mod control;
mod drag;
mod input;
mod obstacle;
mod sampling;
mod schedule;
mod spring;
mod surface;
mod table;
mod units;
mod validate;
mod values;
mod wall;

pub use condition::{Condition, ConditionNames, Conditions, Stance};
pub use control::Control;
pub use drag::{Drag, Law, Resistance};
pub use input::Input;
pub use obstacle::Obstacle;
pub use sampling::sample_count;
pub use schedule::{Cue, Schedule};
pub use spring::Spring;
pub use surface::Surface;
pub use table::{FallCap, ScenarioTable};
pub use units::{Dimension, visit_numbers};
pub use validate::{LARGEST, require_positive, validate};
pub use values::{Axis, PerAxis};
pub use wall::Wall;
