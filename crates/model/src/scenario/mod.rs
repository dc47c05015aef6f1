//! The parts of a scenario, and every reason to refuse one.

mod body;
mod condition;
mod control;
mod drag;
mod force;
mod input;
mod link;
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

pub use body::BodyTable;
pub use condition::{Condition, ConditionNames, Conditions, Stance};
pub use control::Control;
pub use drag::{Coefficient, Drag, Law, Resistance};
pub use force::{Force, Orientation};
pub use input::Input;
pub use link::{Collisions, End, Link, LinkKind};
pub use obstacle::Obstacle;
pub use sampling::sample_count;
pub use schedule::{Cue, Schedule};
pub use spring::Spring;
pub use surface::Surface;
pub use table::{FallCap, ScenarioTable};
pub use units::{Dimension, visit_numbers};
pub use validate::{
    LARGEST, refuse_keys_of_a_lone_body, require_positive, start_excess, validate, validate_joins,
    validate_roster,
};
pub use values::{Axis, PerAxis};
pub use wall::Wall;
