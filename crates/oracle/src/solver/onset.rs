//! A grip that gives way gradually, while the force on it turns.
//!
//! The slip u then grows as t², and friction pulls its direction θ after that of the force at the
//! rate 1/|u|. So t² θ' = f(t, θ), which is an irregular singular point: θ has a series, but term n
//! grows as n!. That series is still asymptotic, and its terms fall to any precision over a stretch
//! that is short enough. At its end the slip has a direction of its own, and swerves as any other.

use std::sync::Arc;

use truearc_math::expression::vector::{balls, cross, dot};
use truearc_math::expression::{ENDLESS, Expr, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::mode::{Friction, Heading, Mode};
use super::world::World;
use crate::judge::Judge;
use crate::law::{Body, order};
use crate::margins::{FORMULA, TAIL_BITS};

/// The mode in which the slide of one support turns as it sets in.
///
/// The slip must have no part across the heading. Term n + 1 of that part is linear in term n of the
/// lean, with a slope that falls as 1 / (n + 1), and has no later term in it.
pub(super) fn turning<A: Kernels>(
    mode: &Mode<A>,
    place: usize,
    world: &World<A>,
    body: &Body<A>,
    judge: &Judge,
) -> Option<Mode<A>> {
    let (support, now) = (&mode.supports[place], body.constants(&[0.0; VARIABLES]));
    let first = support.heading(world, &now)?;
    let (binormal, start) = (cross(&support.contact.normal(&now), &first), now.time.ball());
    let with = |lean: &[Ball<A>], exponent: i32, reach: f64| {
        let (first, binormal, start) = (balls(&first), balls(&binormal), start.clone());
        let heading = Heading { first, binormal, lean: lean.to_vec(), start, exponent, reach };
        let mut mode = mode.clone();
        mode.supports[place].friction = Friction::Onset(Arc::new(heading));
        mode
    };
    let stray = |lean: &[Ball<A>], exponent: i32, order: usize| {
        let (mode, phase) =
            (with(lean, exponent, 1.0), body.variables(world.freedom, &[0.0; VARIABLES], ENDLESS));
        let accelerations = mode.balance(world, &phase, judge)?.accelerations;
        phase.opening(accelerations, exponent).extend_to(order);
        let (support, contact) = (&mode.supports[place], &support.contact);
        let across = cross(&contact.normal(&phase), &support.heading(world, &phase)?);
        let stray: Expr<A> = dot(&across, &contact.slip(&phase, world.roller));
        Some(stray.term(order).value)
    };

    // In a unit of time over which the heading turns by an eighth or so, the terms stay in range.
    let slope_in = |exponent: i32| {
        let unleaned = stray(&[], exponent, 2)?;
        Some((&unleaned - stray(&[Ball::exact(1.0)], exponent, 2)?, unleaned))
    };
    let (slope, unleaned) = slope_in(0)?;
    let pace = (unleaned / slope).bits().max(0.0);
    pace.is_finite().then_some(())?;
    let exponent = -(pace as i32) - 3;
    let slope = slope_in(exponent)?.0;

    let mut lean: Vec<Ball<A>> = Vec::new();
    for n in 1..order::<A>() {
        let value = stray(&lean, exponent, n + 1)? * (n + 1) as f64 / (&slope * 2.0);
        value.is_finite().then_some(())?;
        lean.push(Ball { radius: FORMULA * value.size(), value });
    }
    let last_terms = lean.iter().enumerate().rev().take(2);
    let reaches = last_terms.map(|(place, term)| {
        (f64::from(-TAIL_BITS - A::precision()) - term.value.bits()) / (place + 1) as f64
    });
    Some(with(&lean, exponent, libm::exp2(reaches.fold(0.0, f64::min))))
}
