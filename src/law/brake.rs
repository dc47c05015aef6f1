//! `brake`: on each axis v' = a - d sign(v), a parabola until the axis stops.

use super::Parabola;
use crate::num::real::{Arithmetic, Real};

/// A stopped axis stays stopped while |a| ≤ d, and otherwise moves off in the direction of a.
pub(super) fn acceleration<A: Arithmetic>(
    applied: &Real<A>,
    velocity: &Real<A>,
    deceleration: f64,
) -> Real<A> {
    if velocity.is_zero() && applied.abs() <= deceleration {
        return Real::zero();
    }
    let heading = if velocity.is_zero() { applied } else { velocity };
    if *heading > 0.0 { applied - deceleration } else { applied + deceleration }
}

pub(super) fn braked<A: Arithmetic>(free: Parabola<A>, deceleration: f64) -> Parabola<A> {
    Parabola {
        acceleration: acceleration(&free.acceleration, &free.velocity, deceleration),
        ..free
    }
}
