//! Reasons to refuse an `[[input]]`.

use super::{refuse_under_launch, require, require_not_negative, require_under_cap};
use crate::error::{Error, Result};
use crate::scenario::{InputTable, Law, ScenarioTable};
use crate::vector::AXIS_NAMES;

const MOST_INPUTS: usize = 10_000;

pub(super) fn validate(table: &ScenarioTable, law: Law) -> Result<()> {
    if table.input.len() > MOST_INPUTS {
        let message = format!("{} inputs are past the limit of {MOST_INPUTS}", table.input.len());
        return Err(Error::invalid(message).at_key(format_args!("input.{MOST_INPUTS}")));
    }
    for (index, input) in table.input.iter().enumerate() {
        validate_one(table, law, input, &format!("input.{index}"))?;
    }
    (0..3).try_for_each(|axis| refuse_overlaps(table, axis))
}

fn validate_one(table: &ScenarioTable, law: Law, input: &InputTable, key: &str) -> Result<()> {
    require_not_negative(format_args!("{key}.at"), input.at)?;
    if let Some(until) = input.until {
        require(format_args!("{key}.until"), until, until > input.at, "later than `at`")?;
    }
    if input.velocity.is_empty() && input.acceleration.is_empty() {
        return Err(Error::invalid("an input needs a `velocity` or an `acceleration`").at_key(key));
    }
    for (name, values) in [("velocity", input.velocity), ("acceleration", input.acceleration)] {
        for (axis, value) in values.entries() {
            let (axis_name, dimensions) = (AXIS_NAMES[axis], table.position.len);
            let key = format!("{key}.{name}.{axis_name}");
            if axis >= dimensions {
                let message = format!("a scenario in {dimensions}D has no `{axis_name}` axis");
                return Err(Error::invalid(message).at_key(key));
            }
            require(key, value, true, "")?;
        }
    }
    for (axis, velocity) in input.velocity.entries() {
        refuse_under_launch(law, "a velocity input", format_args!("{key}.velocity"))?;
        require_under_cap(table, axis, velocity, format_args!("{key}.velocity"))?;
    }
    Ok(())
}

/// At most one input may dictate an axis's velocity at a time.
fn refuse_overlaps(table: &ScenarioTable, axis: usize) -> Result<()> {
    let mut inputs: Vec<(usize, &InputTable)> = table.input.iter().enumerate().collect();
    inputs.retain(|(_, input)| input.velocity.entries().any(|(on, _)| on == axis));
    inputs.sort_by(|(_, a), (_, b)| (a.at + 0.0).total_cmp(&(b.at + 0.0)));
    for (&(first, earlier), &(second, later)) in inputs.iter().zip(inputs.iter().skip(1)) {
        if later.at == earlier.at || earlier.until.is_some_and(|until| later.at < until) {
            let held = earlier.until.is_some() && later.until.is_some();
            let message = format!(
                "two {}velocities on one axis at once: inputs {} and {} both set `{}` at t = {:?}",
                if held { "held " } else { "" },
                first + 1,
                second + 1,
                AXIS_NAMES[axis],
                later.at
            );
            return Err(Error::unsupported(message).at_key(format_args!("input.{second}")));
        }
    }
    Ok(())
}
