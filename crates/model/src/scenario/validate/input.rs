//! Reasons to refuse an `[[input]]` or a `[[control]]`.

use truearc_message::error::{Error, Result};

use super::require::{
    refuse_under_launch, require, require_at_most, require_axes, require_not_negative,
    require_positive, require_under_cap,
};
use crate::scenario::condition::Stance;
use crate::scenario::control::Control;
use crate::scenario::drag::Law;
use crate::scenario::input::Input;
use crate::scenario::table::ScenarioTable;
use crate::vector::AXIS_NAMES;

const MOST_INPUTS: usize = 10_000;
const MOST_CONTROLS: usize = 10_000;

pub(super) fn validate(table: &ScenarioTable, law: Law) -> Result<()> {
    require_at_most(MOST_INPUTS, table.input.len(), "input")?;
    require_at_most(MOST_CONTROLS, table.control.len(), "control")?;
    for (index, input) in table.input.iter().enumerate() {
        validate_input(table, law, input, &format!("input.{index}"))?;
    }
    for (index, control) in table.control.iter().enumerate() {
        validate_control(table, control, &format!("control.{index}"))?;
    }
    (0..3).try_for_each(|axis| refuse_overlaps(table, axis))
}

/// The times and conditions, which an input has as a control does.
fn validate_timing(table: &ScenarioTable, timing: &Control, key: &str) -> Result<()> {
    require_not_negative(format_args!("{key}.at"), timing.at)?;
    if let Some(until) = timing.until {
        require(format_args!("{key}.until"), until, until > timing.at, "later than `at`")?;
    }
    if let Some(speed) = timing.slower_than {
        require_positive(format_args!("{key}.slower_than"), speed)?;
    }
    if timing.when.is_empty() && timing.slower_than.is_none() {
        return Ok(());
    }
    let refuse =
        |message: &str| Err(Error::unsupported(message).at_key(format_args!("{key}.when")));
    if table.gravity.values == [0.0; 3] {
        return refuse("`when` and `slower_than` are measured along `gravity`, which is zero");
    }
    let slow = timing.slower_than.map_or(1.0, f64::next_down);
    let stances = [(true, 0.0), (false, -slow), (false, slow)];
    match stances
        .iter()
        .any(|&(is_grounded, fall_speed)| timing.holds(Stance { is_grounded, fall_speed }))
    {
        true => Ok(()),
        false => refuse(
            "these conditions can never hold together; `rising`, `falling` and `slower_than` hold only while airborne",
        ),
    }
}

fn validate_input(table: &ScenarioTable, law: Law, input: &Input, key: &str) -> Result<()> {
    let Input { at, until, when, velocity, acceleration, scale, impulse } = *input;
    validate_timing(table, &Control { at, until, when, ..Control::new() }, key)?;
    let effects = [
        ("velocity", velocity),
        ("acceleration", acceleration),
        ("scale", scale),
        ("impulse", impulse),
    ];
    if effects.iter().all(|(_, values)| values.is_empty()) {
        let message =
            "an input needs a `velocity` or an `acceleration`, or a `scale` or an `impulse`";
        return Err(Error::invalid(message).at_key(key));
    }
    for (name, values) in effects.into_iter().filter(|(_, values)| !values.is_empty()) {
        require_axes(format_args!("{key}.{name}"), values, table.position.len)?;
        if name != "acceleration" {
            refuse_under_launch(law, "a velocity input", format_args!("{key}.{name}"))?;
        }
    }
    if until.is_some() && !(when.is_empty() && scale.is_empty() && impulse.is_empty()) {
        let message = "an input with `when`, `scale` or `impulse` acts once, so it takes no `until`; \
            a [[control]] acts for as long as its conditions hold";
        return Err(Error::unsupported(message).at_key(format_args!("{key}.until")));
    }
    let changes =
        |axis: usize| [velocity, scale, impulse].iter().filter_map(|it| it.get(axis)).count();
    if let Some(axis) = (0..3).find(|&axis| changes(axis) > 1) {
        let message = format!(
            "an input has two of `velocity`, `scale` and `impulse` on `{}`; write two inputs, which act in the order listed",
            AXIS_NAMES[axis]
        );
        return Err(Error::unsupported(message).at_key(key));
    }
    velocity.entries().try_for_each(|(axis, velocity)| {
        require_under_cap(table, axis, velocity, format_args!("{key}.velocity"))
    })
}

fn validate_control(table: &ScenarioTable, control: &Control, key: &str) -> Result<()> {
    validate_timing(table, control, key)?;
    require_axes(format_args!("{key}.toward"), control.toward, table.position.len)?;
    let strengths = [
        ("gravity_scale", control.gravity_scale),
        ("acceleration", control.acceleration),
        ("rate", control.rate),
    ];
    let given = || strengths.iter().filter_map(|&(name, value)| Some((name, value?)));
    if given().count() != 1 || control.toward.is_empty() != control.gravity_scale.is_some() {
        let message = "a control has one effect: `gravity_scale`, or `toward` with one of `acceleration` and `rate`";
        return Err(Error::invalid(message).at_key(key));
    }
    given().try_for_each(|(name, value)| require_not_negative(format_args!("{key}.{name}"), value))
}

/// While an input holds an axis's velocity, no other may set it.
fn refuse_overlaps(table: &ScenarioTable, axis: usize) -> Result<()> {
    let mut inputs: Vec<(usize, &Input)> = table.input.iter().enumerate().collect();
    inputs.retain(|(_, input)| input.velocity.get(axis).is_some());
    inputs.sort_by(|(_, a), (_, b)| {
        (a.at + 0.0).total_cmp(&(b.at + 0.0)).then(a.until.is_none().cmp(&b.until.is_none()))
    });
    for (&(first, earlier), &(second, later)) in inputs.iter().zip(inputs.iter().skip(1)) {
        if earlier.until.is_some_and(|until| later.at < until) {
            let message = format!(
                "two {}velocities on one axis at once: inputs {} and {} both set `{}` at t = {:?}",
                if later.until.is_some() { "held " } else { "" },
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
