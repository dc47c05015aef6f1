//! Every reason to refuse a scenario. Each error carries the key at fault.

mod drag;
mod input;

use std::fmt::Display;

use super::{Law, Resistance, ScenarioTable, Wall};
use crate::error::{Error, Result};
use crate::num::expansion::exact_sign_of_gap;
use crate::vector::{Components, only_axis};

/// The largest size of any input: gravity times a duration squared then still fits an `f64`.
pub(crate) const LARGEST: f64 = 1e100;
/// Up to here every sample's index, and its neighbours', is an exact `f64`.
const MOST_SAMPLES: f64 = 1e15;
const MOST_WALLS: usize = 64;

#[cold]
fn out_of_range(key: &dyn Display, wanted: &str, value: f64) -> Error {
    let key = key.to_string();
    let name = key.rsplit('.').next().unwrap_or_default();
    Error::invalid(format!("`{name}` must be {wanted}, not {value:?}")).at_key(&key)
}

#[inline(always)]
fn require(key: impl Display, value: f64, holds: bool, wanted: &str) -> Result<()> {
    match (value.abs() <= LARGEST, holds) {
        (true, true) => Ok(()),
        (true, false) => Err(out_of_range(&key, wanted, value)),
        (false, _) => Err(out_of_range(&key, "a finite number, at most 1e100 in size", value)),
    }
}

#[inline]
pub(crate) fn require_positive(key: impl Display, value: f64) -> Result<()> {
    require(key, value, value > 0.0, "more than 0")
}

#[inline]
fn require_not_negative(key: impl Display, value: f64) -> Result<()> {
    require(key, value, value >= 0.0, "0 or more")
}

#[inline(always)]
fn require_vector(key: impl Display, vector: &Components, dimensions: usize) -> Result<()> {
    if vector.len != dimensions {
        let (key, len) = (key.to_string(), vector.len);
        let name = key.rsplit('.').next().unwrap_or_default();
        let message =
            format!("`{name}` needs {dimensions} components, as `position` has, not {len}");
        return Err(Error::invalid(message).at_key(&key));
    }
    match vector.values.into_iter().find(|value| value.is_nan() || value.abs() > LARGEST) {
        Some(value) => require(key, value, true, ""),
        None => Ok(()),
    }
}

pub(super) fn validate(table: &ScenarioTable) -> Result<Resistance> {
    let dimensions = table.position.len;
    if dimensions == 0 {
        return Err(Error::invalid("a scenario needs a `position`, `velocity` or `gravity`"));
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
        Some(drag) => drag::resolve(drag, table)?,
        None => Resistance::NONE,
    };
    if let Some(speed) = table.max_fall_speed {
        validate_fall_cap(table, speed, resistance.law)?;
    }
    if !table.wall.is_empty() {
        validate_walls(table, resistance.law)?;
    }
    if !table.input.is_empty() {
        input::validate(table, resistance.law)?;
    }
    Ok(resistance)
}

/// `launch` remembers the first velocity, so anything that replaces the velocity is undefined.
fn refuse_under_launch(law: Law, what: &str, key: impl Display) -> Result<()> {
    if law != Law::Launch {
        return Ok(());
    }
    let message = format!(
        "the `launch` law with {what} has no defined meaning: it decays the first velocity, \
         which would no longer be the body's"
    );
    Err(Error::unsupported(message).at_key(key))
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

fn require_under_cap(
    table: &ScenarioTable,
    axis: usize,
    velocity: f64,
    key: impl Display,
) -> Result<()> {
    match table.fall_cap() {
        Some(cap) if cap.axis == axis && velocity * cap.down > cap.speed => {
            let (falling, most) = (velocity.abs(), cap.speed);
            let message =
                format!("`velocity` falls at {falling:?}, above `max_fall_speed` ({most:?})");
            Err(Error::unsupported(message).at_key(key))
        }
        _ => Ok(()),
    }
}

fn validate_walls(table: &ScenarioTable, law: Law) -> Result<()> {
    refuse_under_launch(law, "walls", "wall.0")?;
    if table.wall.len() > MOST_WALLS {
        let message = format!("{} walls are past the limit of {MOST_WALLS}", table.wall.len());
        return Err(Error::invalid(message).at_key(format_args!("wall.{MOST_WALLS}")));
    }
    for (index, Wall(wall)) in table.wall.iter().enumerate() {
        let key = |name: &str| format!("wall.{index}.{name}");
        require_vector(key("point"), &wall.point, table.position.len)?;
        require_vector(key("normal"), &wall.normal, table.position.len)?;
        let restitution = wall.restitution;
        require(
            key("restitution"),
            restitution,
            (0.0..=1.0).contains(&restitution),
            "from 0 to 1",
        )?;
        if wall.normal.values == [0.0; 3] {
            return Err(Error::invalid("a wall's `normal` must not be zero").at_key(key("normal")));
        }
        let gap = exact_sign_of_gap(
            table.position.values,
            wall.point.values,
            wall.normal.values,
            table.radius,
        );
        if gap < 0.0 {
            return Err(behind_wall(table, index));
        }
    }
    Ok(())
}

fn behind_wall(table: &ScenarioTable, index: usize) -> Error {
    let wall = &table.wall[index];
    let depth = -wall.gap(table.position.values, table.radius);
    let size = crate::vector::largest_component(table.position.values).max(table.radius);
    let detail = if depth > 1e-12 * size {
        format!(
            "by {depth:?}; it lives on the side that `normal` points to, at least `radius` away"
        )
    } else {
        let example =
            only_axis(wall.0.normal.values).map_or("", |_| ", or use numbers such as 0.5 and 0.25");
        format!(
            "by a rounding error: decimals become the nearest f64; move it out a little{example}"
        )
    };
    Error::invalid(format!("the body starts behind wall {} {detail}", index + 1))
        .at_key(format_args!("wall.{index}"))
}
