//! What an impact does to the velocity and the spin.

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, across, add_scaled, dot, normalized, scaled};
use truearc_math::kernels::Kernels;

use super::constraint::{changed, slip_gradient, yielded};
use super::world::{Contact, Roller};
use crate::judge::Judge;
use crate::law::Phase;

/// The share of the slip that the impulse which stops it is, per unit of mass.
fn stopping_share<A: Kernels>(roller: Option<Roller>) -> Expr<A> {
    roller.map_or(Expr::of(1.0), |Roller { inertia, .. }| {
        Expr::of(inertia) / (Expr::of(inertia) + 1.0)
    })
}

/// The most that friction can give: its coefficient times the normal impulse.
fn most_friction<A: Kernels>(phase: &Phase<A>, contact: &Contact<A>, restitution: f64) -> Expr<A> {
    contact.departure(phase) * (Expr::of(restitution) + 1.0) * -contact.surface.friction
}

/// Whether friction stops the slip.
pub(super) fn grips<A: Kernels>(
    phase: &Phase<A>,
    contact: &Contact<A>,
    restitution: f64,
    roller: Option<Roller>,
    judge: &Judge,
) -> bool {
    contact.surface.friction > 0.0 && {
        let needed = Expr::norm(&contact.slip(phase, roller)) * stopping_share(roller);
        judge.sign(&(most_friction(phase, contact, restitution) - needed)).is_ge()
    }
}

/// The state just after an impact. Its Jacobian comes with it, curvature and all.
pub(super) fn impact<A: Kernels>(
    phase: &Phase<A>,
    contact: &Contact<A>,
    restitution: f64,
    grips: bool,
    roller: Option<Roller>,
) -> Phase<A> {
    let (normal, frame) = (contact.normal(phase), vector::of(contact.surface.velocity));
    let rebound = dot(&normal, &frame) + contact.departure(phase) * -restitution;
    // A block that grips takes the surface's own velocity, which then carries no error.
    let is_stuck = grips && roller.is_none();
    let velocity = add_scaled(
        &across(if is_stuck { &frame } else { &phase.velocity }, &normal),
        &rebound,
        &normal,
    );
    let bounced = Phase { velocity, ..phase.clone() };
    if contact.surface.friction == 0.0 || is_stuck {
        return bounced;
    }
    let slip = contact.slip(phase, roller);
    let impulse = match grips {
        true => scaled(&slip, &-stopping_share(roller)),
        false => scaled(&normalized(&slip), &-most_friction(phase, contact, restitution)),
    };
    bounced.with_rates(changed(
        &bounced.rates(),
        &yielded(&slip_gradient(&normal, impulse, roller), roller),
        roller,
    ))
}
