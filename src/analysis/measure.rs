//! Measures shared by the assertions and the comparison of rules.

use crate::state::State;
use crate::vector::length;

/// The signed order p in error ∝ step^p, from two (frame rate, error) pairs.
pub(super) fn observed_order(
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
