//! When a plain double-double is not enough: extreme sizes, and one cancellation.

use crate::error::{Error, Result};
use crate::law::{Body, Medium, Motion};
use crate::num::dd::Dd;
use crate::num::real::Real;
use crate::num::triple;
use crate::rule::Rate;
use crate::scenario::{Law, Scenario};
use crate::vector::largest_component;

/// Products of several such numbers, and their low words, stay far inside the range of `f64`.
#[inline(always)]
pub(super) fn is_moderate(value: f64) -> bool {
    value == 0.0 || (1e-30..=1e30).contains(&value.abs())
}

/// Calls `visit` with every number that enters the arithmetic.
pub(super) fn for_each_input(scenario: &Scenario, mut visit: impl FnMut(f64)) {
    let (table, drag) = (&scenario.table, &scenario.resistance);
    let vectors = [
        table.position.values,
        table.velocity.values,
        table.gravity.values,
        scenario.wind_vector(),
        drag.deceleration,
    ];
    vectors.as_flattened().iter().for_each(|&value| visit(value));
    [drag.coefficient, table.radius, table.rest_speed, table.max_fall_speed.unwrap_or(0.0)]
        .into_iter()
        .for_each(&mut visit);
    for rate in drag.rates {
        let (Rate::Direct { value, times }
        | Rate::Kept { share: value, times }
        | Rate::Lost { share: value, times }) = rate;
        visit(value);
        visit(times);
    }
    for wall in &table.wall {
        wall.point()
            .iter()
            .chain(wall.normal())
            .chain([&wall.restitution()])
            .for_each(|&value| visit(value));
    }
    for input in &table.input {
        let values =
            input.velocity.entries().chain(input.acceleration.entries()).map(|(_, value)| value);
        values.chain([input.at]).chain(input.until).for_each(&mut visit);
    }
}

pub(super) fn has_moderate_inputs(scenario: &Scenario) -> bool {
    let mut moderate = true;
    for_each_input(scenario, |value| moderate &= is_moderate(value));
    moderate
}

/// Whether, within `length`, the velocity decays to where its low word would underflow.
#[inline(always)]
pub(super) fn decays_out_of_range(motion: &Motion<Dd>, length: f64) -> bool {
    const FAINT_BITS: f64 = -700.0;
    let is_faint = |velocity: &Real<Dd>, decay: f64| {
        !velocity.is_zero() && velocity.bits() - decay < FAINT_BITS
    };
    match (motion, motion.exponential()) {
        (_, Some(linear)) => {
            linear.push.is_zero()
                && is_faint(
                    &linear.velocity,
                    linear.rate.rounded() * length * std::f64::consts::LOG2_E,
                )
        }
        (Motion::Panel(panel), _) => is_faint(&panel.velocity.0[0], 0.0),
        _ => false,
    }
}

/// Refuses a body that starts nearly still in a wind that all but cancels gravity. Its whole
/// velocity is then the rounding error's size times 2²⁰ or so, and the promise is relative to that.
#[inline(always)]
pub(super) fn refuse_hovering(scenario: &Scenario) -> Result<()> {
    if scenario.table.wind.is_none() { Ok(()) } else { refuse_hovering_in_wind(scenario) }
}

fn refuse_hovering_in_wind(scenario: &Scenario) -> Result<()> {
    const CANCELLED: f64 = 1.0 / (1 << 20) as f64;
    let (table, drag) = (&scenario.table, &scenario.resistance);
    // With a rate typed as such, a + k w is exact.
    let is_exact = drag.law != Law::Quadratic
        && drag.rates.iter().all(|rate| matches!(rate, Rate::Direct { .. }));
    let is_still = largest_component(table.velocity.values)
        < CANCELLED * largest_component(scenario.wind_vector());
    if is_exact || !is_still || !drag.law.feels_wind() {
        return Ok(());
    }
    let net = Medium::<Dd>::of(scenario)
        .acceleration(&Body::at_start(scenario), &triple::of(table.gravity.values));
    let net = largest_component(triple::rounded(&net));
    if net == 0.0 || net >= CANCELLED * largest_component(table.gravity.values) {
        return Ok(());
    }
    Err(Error::accuracy(format!(
        "the accuracy cannot be kept from t = 0.0: the wind cancels all but {net:.1e} of gravity, and the body \
         starts still, so its motion is lost in rounding; the `mpfr` feature computes it to any number of digits"
    )))
}
