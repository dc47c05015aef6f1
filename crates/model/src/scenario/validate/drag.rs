//! From a `[drag]` table to a law and its constants.

use truearc_message::error::{Error, Result};

use super::require::{each_axis, require, require_not_negative, require_positive};
use crate::rule::{FixedDrag, Rate, Rule};
use crate::scenario::drag::{DragTable, Law, Resistance};
use crate::scenario::table::ScenarioTable;

const MOST_ROWS: usize = 1000;

#[cold]
fn refuse(key: &str, message: impl std::fmt::Display) -> Error {
    Error::invalid(message).at_key(format_args!("drag.{key}"))
}

#[inline(always)]
pub(super) fn resolve(drag: &DragTable, table: &ScenarioTable) -> Result<Resistance> {
    match (drag.law, drag.engine) {
        (Some(law), None) => resolve_law(law, drag, table.position.len),
        (None, Some(engine)) => resolve_engine(engine, drag, table),
        (Some(_), Some(_)) => Err(refuse("engine", "give `law` or `engine`, not both")),
        (None, None) => {
            Err(refuse("law", "[drag] needs a `law`, or an `engine` and its `damping`"))
        }
    }
}

pub(super) fn validate_by_speed(rows: &[[f64; 2]]) -> Result<()> {
    if !(1..=MOST_ROWS).contains(&rows.len()) {
        let message = format!("a table of drag has 1 to {MOST_ROWS} rows, not {}", rows.len());
        return Err(refuse("coefficient", message));
    }
    rows.as_flattened().iter().try_for_each(|&it| require_not_negative("drag.coefficient", it))?;
    match rows.windows(2).position(|pair| pair[0][0] >= pair[1][0]) {
        None => Ok(()),
        Some(row) => Err(refuse(
            &format!("coefficient.{}", row + 1),
            "the airspeeds in a table of drag must rise from row to row",
        )),
    }
}

/// Refuses a key that would otherwise be ignored.
#[inline(always)]
fn refuse_keys_other_than(
    used: &[&str],
    drag: &DragTable,
    user: impl std::fmt::Display,
) -> Result<()> {
    let keys = [
        ("retain", drag.retain.is_some()),
        ("rate", drag.rate.is_some()),
        ("coefficient", drag.coefficient.is_some()),
        ("deceleration", drag.deceleration.is_some()),
        ("damping", drag.damping.is_some()),
        ("engine_hz", drag.engine_hz.is_some()),
    ];
    match keys.iter().find(|(key, given)| *given && !used.contains(key)) {
        None => Ok(()),
        Some((key, _)) if used.is_empty() => Err(refuse(key, format!("`{user}` takes no `{key}`"))),
        Some((key, _)) => Err(refuse(
            key,
            format!("`{user}` takes no `{key}`; its keys are `{}`", used.join("`, `")),
        )),
    }
}

#[inline(always)]
fn rates(drag: &DragTable, dimensions: usize) -> Result<Option<[Rate; 3]>> {
    match (drag.retain, drag.rate) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(refuse("rate", "give `retain` or `rate`, not both")),
        (Some(retain), None) => {
            let shares = each_axis("drag.retain", retain, dimensions)?;
            for share in shares {
                require(
                    "drag.retain",
                    share,
                    share > 0.0 && share <= 1.0,
                    "more than 0 and at most 1",
                )?;
            }
            Ok(Some(shares.map(|share| Rate::Kept { share, times: 1.0 })))
        }
        (None, Some(rate)) => {
            let values = each_axis("drag.rate", rate, dimensions)?;
            values.iter().try_for_each(|&value| require_not_negative("drag.rate", value))?;
            Ok(Some(values.map(|value| Rate::Direct { value, times: 1.0 })))
        }
    }
}

#[inline(always)]
fn resolve_law(law: Law, drag: &DragTable, dimensions: usize) -> Result<Resistance> {
    let missing = |keys: &str| refuse("law", format!("the `{law}` law needs {keys}"));
    let mut resistance = Resistance { law, ..Resistance::NONE };
    match law {
        Law::None => refuse_keys_other_than(&[], drag, law)?,
        Law::Linear | Law::Fading | Law::Launch => {
            refuse_keys_other_than(&["retain", "rate"], drag, law)?;
            resistance.rates =
                rates(drag, dimensions)?.ok_or_else(|| missing("`retain` or `rate`"))?;
        }
        Law::Quadratic => {
            refuse_keys_other_than(&["coefficient", "retain", "rate"], drag, law)?;
            resistance.coefficient = drag.coefficient.ok_or_else(|| missing("`coefficient`"))?;
            require_not_negative("drag.coefficient", resistance.coefficient)?;
            resistance.rates = rates(drag, dimensions)?.unwrap_or(resistance.rates);
            if resistance.common_rate().is_none() {
                let message =
                    "the `quadratic` law with per-axis drag is not implemented; give one number";
                let key = if drag.rate.is_some() { "drag.rate" } else { "drag.retain" };
                return Err(Error::unsupported(message).at_key(key));
            }
        }
        Law::Brake => {
            refuse_keys_other_than(&["deceleration"], drag, law)?;
            let given = drag.deceleration.ok_or_else(|| missing("`deceleration`"))?;
            resistance.deceleration = each_axis("drag.deceleration", given, dimensions)?;
            for deceleration in resistance.deceleration {
                require_not_negative("drag.deceleration", deceleration)?;
            }
        }
    }
    Ok(resistance)
}

fn resolve_engine(engine: Rule, drag: &DragTable, table: &ScenarioTable) -> Result<Resistance> {
    if engine.scheme().is_friction() {
        let message = format!(
            "`{engine}` takes its friction off the speed, which no law does; along one axis it is law = \"brake\""
        );
        return Err(refuse("engine", message));
    }
    if let Some(fixed) = engine.fixed_drag() {
        refuse_keys_other_than(&[], drag, engine)?;
        return fixed_drag(engine, fixed, table);
    }
    let factor = engine.scheme().factor();
    refuse_keys_other_than(&["damping", "engine_hz"], drag, engine)?;
    let damping =
        drag.damping.ok_or_else(|| refuse("engine", format!("`{engine}` needs its `damping`")))?;
    engine.validate_damping(damping).map_err(|error| error.at_key("drag.damping"))?;
    if drag.engine_hz.is_none() && factor.is_per_step() {
        let message = format!(
            "`{engine}` damps once a step, so it needs `engine_hz`, the frame rate that the number was tuned at"
        );
        return Err(refuse("engine", message));
    }
    let tuned_hz = drag.engine_hz.unwrap_or(1.0);
    require_positive("drag.engine_hz", tuned_hz)?;
    let rate = factor.limit(damping, tuned_hz);
    if rate.approximate().is_infinite() {
        let message =
            format!("`{engine}` with damping {damping} stops a body at once, which no law does");
        return Err(refuse("damping", message));
    }
    let (law, coefficient) =
        if engine.is_quadratic() { (Law::Quadratic, damping) } else { (Law::Linear, 0.0) };
    Ok(Resistance { law, rates: [rate; 3], coefficient, ..Resistance::NONE })
}

fn fixed_drag(engine: Rule, fixed: FixedDrag, table: &ScenarioTable) -> Result<Resistance> {
    let shares = fixed.shares(table.gravity.values).ok_or_else(|| {
        refuse("engine", format!("`{engine}` needs a `gravity` that lies along one axis"))
    })?;
    let rates = shares.map(|share| Rate::Kept { share, times: fixed.hz });
    Ok(Resistance { law: Law::Linear, rates, ..Resistance::NONE })
}
