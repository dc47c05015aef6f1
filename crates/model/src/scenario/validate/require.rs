//! Checks on one number or vector. Each error carries the key at fault.

use std::fmt::Display;

use truearc_message::error::{Error, Result};

use crate::scenario::drag::Law;
use crate::scenario::table::ScenarioTable;
use crate::scenario::values::{ByAxis, PerAxis};
use crate::vector::{AXIS_NAMES, Components};

/// The largest size of any input: gravity times a duration squared then still fits an `f64`.
#[doc(hidden)]
pub const LARGEST: f64 = 1e100;

#[cold]
fn out_of_range(key: &dyn Display, wanted: &str, value: f64) -> Error {
    let key = key.to_string();
    let name = key.rsplit('.').next().unwrap_or_default();
    Error::invalid(format!("`{name}` must be {wanted}, not {value:?}")).at_key(&key)
}

#[inline(always)]
pub(super) fn require(key: impl Display, value: f64, holds: bool, wanted: &str) -> Result<()> {
    match (value.abs() <= LARGEST, holds) {
        (true, true) => Ok(()),
        (true, false) => Err(out_of_range(&key, wanted, value)),
        (false, _) => Err(out_of_range(&key, "a finite number, at most 1e100 in size", value)),
    }
}

#[doc(hidden)]
#[inline]
pub fn require_positive(key: impl Display, value: f64) -> Result<()> {
    require(key, value, value > 0.0, "more than 0")
}

#[inline]
pub(super) fn require_not_negative(key: impl Display, value: f64) -> Result<()> {
    require(key, value, value >= 0.0, "0 or more")
}

#[inline(always)]
pub(super) fn require_vector(
    key: impl Display,
    vector: &Components,
    dimensions: usize,
) -> Result<()> {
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

/// `launch` remembers the first velocity, so anything that replaces the velocity is undefined.
pub(super) fn refuse_under_launch(law: Law, what: &str, key: impl Display) -> Result<()> {
    if law != Law::Launch {
        return Ok(());
    }
    let message = format!(
        "the `launch` law with {what} has no defined meaning: it decays the first velocity, \
         which would no longer be the body's"
    );
    Err(Error::unsupported(message).at_key(key))
}

pub(super) fn require_under_cap(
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

#[inline(always)]
pub(super) fn each_axis(key: &str, values: PerAxis, dimensions: usize) -> Result<[f64; 3]> {
    if let PerAxis::Each(each) = &values {
        require_vector(key, each, dimensions)?;
    }
    Ok(values.values())
}

pub(super) fn require_axes(key: impl Display, values: ByAxis, dimensions: usize) -> Result<()> {
    values.entries().try_for_each(|(axis, value)| {
        let name = AXIS_NAMES[axis];
        if axis >= dimensions {
            let message = format!("a scenario in {dimensions}D has no `{name}` axis");
            return Err(Error::invalid(message).at_key(format_args!("{key}.{name}")));
        }
        require(format_args!("{key}.{name}"), value, true, "")
    })
}

pub(super) fn require_at_most(most: usize, count: usize, key: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    let error = Error::invalid(format!("{count} {key}s are past the limit of {most}"));
    Err(error.at_key(format_args!("{key}.{most}")))
}
