//! Every reason to refuse a scenario. Each error carries the key at fault.

mod bodies;
mod body;
mod drag;
mod input;
mod require;
mod surface;
mod turning;

use truearc_message::error::{Error, Result};

use super::drag::{Law, Resistance};
use super::table::ScenarioTable;
use require::{
    refuse_under_launch, require, require_not_negative, require_under_cap, require_vector,
};

pub use bodies::{refuse_keys_of_a_lone_body, start_excess, validate_joins, validate_roster};
pub use require::{LARGEST, require_positive};

/// Up to here every sample's index, and its neighbours', is an exact `f64`.
const MOST_SAMPLES: f64 = 1e15;

#[doc(hidden)]
pub fn validate(table: &ScenarioTable) -> Result<Resistance> {
    let dimensions = table.position.len;
    if dimensions == 0 {
        return Err(Error::invalid("a scenario needs a `position`, `velocity` or `gravity`"));
    }
    if dimensions > 3 {
        return Err(Error::invalid(format!("a vector has 1, 2 or 3 components, not {dimensions}")));
    }
    require_vector("position", &table.position, dimensions)?;
    require_vector("velocity", &table.velocity, dimensions)?;
    require_vector("gravity", &table.gravity, dimensions)?;
    if let Some(wind) = &table.wind {
        require_vector("wind", wind, dimensions)?;
    }
    if table.duration.is_nan() {
        return Err(Error::invalid("`duration` must be set to a number").at_key("duration"));
    }
    require_not_negative("duration", table.duration)?;
    require_positive("hz", table.hz)?;
    if table.duration * table.hz > MOST_SAMPLES {
        let message =
            format!("`duration` times `hz` is past the limit of {MOST_SAMPLES:e} samples");
        return Err(Error::invalid(message).at_key("duration"));
    }
    require_not_negative("radius", table.radius)?;
    let endless = "more than 0, or a ball would bounce without end";
    require("rest_speed", table.rest_speed, table.rest_speed > 0.0, endless)?;

    let resistance = match &table.drag {
        Some(drag) => drag::resolve(&drag.constant_part(), table)?,
        None => Resistance::NONE,
    };
    if let Some(rows) = table.drag_by_speed() {
        drag::validate_by_speed(rows)?;
    }
    let turns = table.moments.is_some() || table.orientation.is_some();
    if turns || table.mass.is_some() || !table.force.is_empty() {
        turning::validate(table)?;
    }
    if let Some(speed) = table.max_fall_speed {
        validate_fall_cap(table, speed, resistance.law)?;
    }
    if table.size.is_some() || table.has_spin() || table.lift != 0.0 || table.angular_drag != 0.0 {
        body::validate_size_and_spin(table)?;
    }
    if let Some(spring) = &table.spring {
        body::validate_spring(spring, dimensions)?;
    }
    if !(table.wall.is_empty() && table.obstacle.is_empty()) {
        surface::validate(table, resistance.law)?;
    }
    if !(table.input.is_empty() && table.control.is_empty()) {
        input::validate(table, resistance.law)?;
    }
    Ok(resistance)
}

fn validate_fall_cap(table: &ScenarioTable, speed: f64, law: Law) -> Result<()> {
    require_positive("max_fall_speed", speed)?;
    refuse_under_launch(law, "`max_fall_speed`", "max_fall_speed")?;
    let Some(cap) = table.fall_cap() else {
        let message = "`max_fall_speed` needs a `gravity` that lies along one axis";
        return Err(Error::unsupported(message).at_key("max_fall_speed"));
    };
    require_under_cap(table, cap.axis, table.velocity.values[cap.axis], "velocity")
}
