//! Measures shared by the checks, the audit and the comparison of rules.

use truearc_model::scenario::Axis;
use truearc_model::state::State;
use truearc_model::vector::{dot, length};
use truearc_oracle::{Event, EventKind, Scenario};

/// Unit vectors whose dot product is this near to 1 are parallel, and this near to 0 are square.
pub(super) const ALIGNED: f64 = 1e-9;

/// The signed order p in error ∝ step^p, from two (frame rate, error) pairs.
pub fn observed_order(
    (hz_before, error_before): (f64, f64),
    (hz, error): (f64, f64),
) -> Option<f64> {
    Some(libm::log(error_before / error) / libm::log(hz / hz_before))
        .filter(|order| order.is_finite())
}

/// The position error that rounding alone could cause: half an `epsilon` of the path's size at
/// every step, all one way.
pub(super) fn rounding_floor(states: &[State], epsilon: f64) -> f64 {
    let size = states
        .iter()
        .map(|state| length(state.position))
        .filter(|size| size.is_finite())
        .fold(0.0, f64::max);
    size * epsilon * (4.0 + states.len() as f64 / 2.0)
}

/// Whether the velocity jumps at an event.
pub(super) fn is_bounce(event: &Event) -> bool {
    matches!(event.kind, EventKind::Impact | EventKind::Rest)
}

/// Kinetic energy and that of gravity and the spring, per unit mass. Spin is left out.
pub(super) fn energy(scenario: &Scenario, state: &State) -> f64 {
    let stored = scenario.spring().map_or(0.0, |spring| {
        let on_axis = |axis: usize| {
            let anchor = spring.anchor()[axis] + spring.velocity()[axis] * state.time;
            spring.stiffness(Axis::ALL[axis]) * (state.position[axis] - anchor).powi(2) / 2.0
        };
        (0..scenario.dimensions()).map(on_axis).sum()
    });
    dot(state.velocity, state.velocity) / 2.0 - dot(scenario.table.gravity.values, state.position)
        + stored
}
