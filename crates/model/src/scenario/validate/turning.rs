//! Reasons to refuse a body's mass, moments, orientation or forces.

use truearc_message::error::{Error, Result};

use super::require::{
    require, require_at_most, require_not_negative, require_positive, require_vector,
};
use crate::scenario::force::{Force, Orientation};
use crate::scenario::table::ScenarioTable;
use crate::scenario::values::PerAxis;

const MOST_FORCES: usize = 1000;
/// An angle's cosine loses as many bits as the angle has before its point.
const LARGEST_ANGLE: f64 = 1e6;

pub(super) fn validate(table: &ScenarioTable) -> Result<()> {
    table.mass.into_iter().try_for_each(|mass| require_positive("mass", mass))?;
    if let Some(moments) = table.moments {
        if table.inertia.is_some() {
            let message = "give `moments` or `inertia`, not both";
            return Err(Error::invalid(message).at_key("inertia"));
        }
        require_axial("moments", moments, table.position.len)?;
        moments.as_slice().iter().try_for_each(|&moment| require_positive("moments", moment))?;
    }
    if let Some(orientation) = table.orientation {
        require_moments(table, "orientation")?;
        validate_orientation(orientation, table.position.len)?;
    }
    require_at_most(MOST_FORCES, table.force.len(), "force")?;
    let mut forces = table.force.iter().enumerate();
    forces.try_for_each(|(index, force)| validate_force(table, force, &format!("force.{index}")))
}

fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or_default()
}

/// What is about an axis: one number in 2D, and a vector in 3D.
pub(super) fn require_axial(key: &str, given: PerAxis, dimensions: usize) -> Result<()> {
    match (given, dimensions) {
        (_, 1) => Err(Error::unsupported("a body cannot spin in 1D").at_key(key)),
        (PerAxis::All(value), 2) => require(key, value, true, ""),
        (PerAxis::Each(vector), 3) => require_vector(key, &vector, 3),
        _ => {
            let message = format!("`{}` is one number in 2D, and a vector in 3D", last_part(key));
            Err(Error::invalid(message).at_key(key))
        }
    }
}

fn require_moments(table: &ScenarioTable, key: &str) -> Result<()> {
    if table.moments.is_some() {
        return Ok(());
    }
    let message = format!("`{}` is for a body that turns, so it needs `moments`", last_part(key));
    Err(Error::unsupported(message).at_key(key))
}

fn validate_orientation(orientation: Orientation, dimensions: usize) -> Result<()> {
    let refuse = |message: &str| Err(Error::invalid(message).at_key("orientation"));
    match (orientation, dimensions) {
        (Orientation::Angle(angle), 2) => {
            require("orientation", angle, angle.abs() <= LARGEST_ANGLE, "at most 1e6 in size")
        }
        (Orientation::Quaternion([0.0, 0.0, 0.0, 0.0]), 3) => {
            refuse("`orientation` must not be zero; with no turn it is [0, 0, 0, 1]")
        }
        (Orientation::Quaternion(parts), 3) => {
            parts.into_iter().try_for_each(|part| require("orientation", part, true, ""))
        }
        _ => refuse("`orientation` is an angle in 2D, and a quaternion [x, y, z, w] in 3D"),
    }
}

fn validate_force(table: &ScenarioTable, given: &Force, key: &str) -> Result<()> {
    let Force { at, until, force, point, torque, frame: _ } = *given;
    require_not_negative(format_args!("{key}.at"), at)?;
    if let Some(until) = until {
        require(format_args!("{key}.until"), until, until > at, "later than `at`")?;
    }
    if force.is_none() && (torque.is_none() || point.is_some()) {
        let message = "a [[force]] needs a `force`, or a `torque` with no `point`";
        return Err(Error::invalid(message).at_key(key));
    }
    if let Some(force) = &force {
        require_vector(format_args!("{key}.force"), force, table.position.len)?;
    }
    if let Some(point) = &point {
        require_moments(table, &format!("{key}.point"))?;
        require_vector(format_args!("{key}.point"), point, table.position.len)?;
    }
    if let Some(torque) = torque {
        if table.inertia.is_none() {
            require_moments(table, &format!("{key}.torque"))?;
        }
        require_axial(&format!("{key}.torque"), torque, table.position.len)?;
    }
    if given.is_in_body_frame() {
        require_moments(table, &format!("{key}.frame"))?;
    }
    Ok(())
}
