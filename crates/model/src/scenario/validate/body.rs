//! Reasons to refuse a body's size or spin, or its spring.

use truearc_message::error::{Error, Result};

use super::require::{each_axis, require, require_not_negative, require_positive, require_vector};
use super::turning::require_axial;
use crate::scenario::spring::Spring;
use crate::scenario::table::ScenarioTable;

pub(super) fn validate_size_and_spin(table: &ScenarioTable) -> Result<()> {
    let dimensions = table.position.len;
    let refuse = |key: &str, message: &str| Err(Error::unsupported(message).at_key(key));
    if let Some(size) = &table.size {
        require_vector("size", size, dimensions)?;
        size.as_slice().iter().try_for_each(|&side| require_not_negative("size", side))?;
        if table.radius != 0.0 {
            return refuse("size", "give `size` for a box or `radius` for a ball, not both");
        }
        if table.has_spin() && table.moments.is_none() {
            return refuse(
                "size",
                "a body with a `size` stays upright, so it takes no `spin` or `inertia`, unless it has `moments`",
            );
        }
    }
    if let Some(inertia) = table.inertia {
        require_positive("inertia", inertia)?;
        if table.radius == 0.0 {
            return refuse(
                "inertia",
                "`inertia` is a share of mass times radius squared, so it needs a `radius`",
            );
        }
    }
    require_not_negative("angular_drag", table.angular_drag)?;
    require("lift", table.lift, true, "")?;
    let key = if table.spin.is_some() { "spin" } else { "inertia" };
    match (table.spin, dimensions) {
        (None, _) if !table.has_spin() => match (table.lift, table.angular_drag) {
            (0.0, 0.0) => Ok(()),
            (0.0, _) => {
                refuse("angular_drag", "`angular_drag` has no effect without `spin` or `inertia`")
            }
            _ => refuse("lift", "`lift` has no effect without `spin` or `inertia`"),
        },
        (_, 1) => refuse(key, "a body cannot spin in 1D"),
        (None, _) => Ok(()),
        (Some(spin), _) => require_axial("spin", spin, dimensions),
    }
}

pub(super) fn validate_spring(spring: &Spring, dimensions: usize) -> Result<()> {
    require_vector("spring.anchor", &spring.anchor, dimensions)?;
    if let Some(velocity) = &spring.velocity {
        require_vector("spring.velocity", velocity, dimensions)?;
    }
    let damping = spring.damping.map(|damping| ("spring.damping", damping));
    for (key, given) in [("spring.stiffness", spring.stiffness)].into_iter().chain(damping) {
        let values = each_axis(key, given, dimensions)?;
        values.into_iter().try_for_each(|value| require_not_negative(key, value))?;
    }
    Ok(())
}
