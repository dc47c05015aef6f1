//! Gauss-Newton within a ball: the unknowns, at most a given length, that bring a residual nearest
//! to zero.

use nalgebra::{Matrix3, Vector3};
use truearc_math::bisection::bisect;
use truearc_message::error::Result;

pub(super) struct Nearest {
    pub(super) unknowns: Vector3<f64>,
    pub(super) miss: f64,
    /// Whether the limit on the length is what keeps the miss from zero.
    pub(super) is_limited: bool,
}

/// Only the first `count` unknowns vary; `scale` is their typical size.
pub(super) fn fit(
    residual: impl Fn(Vector3<f64>) -> Result<Vector3<f64>>,
    guess: Vector3<f64>,
    count: usize,
    scale: f64,
    limit: f64,
) -> Result<Nearest> {
    let unknowns = guess.cap_magnitude(limit);
    let mut offset = residual(unknowns)?;
    let mut best = Nearest { unknowns, miss: offset.norm(), is_limited: false };
    for _ in 0..200 {
        let nudge = 1e-7 * best.unknowns.norm().max(scale);
        let mut jacobian = Matrix3::zeros();
        for column in 0..count {
            jacobian.set_column(
                column,
                &((residual(best.unknowns + Vector3::ith(column, nudge))? - offset) / nudge),
            );
        }
        let Some((goal, is_limited)) =
            nearest_in_ball(jacobian, jacobian * best.unknowns - offset, limit)
        else {
            break;
        };
        best.is_limited = is_limited;
        // Halve a step that overshoots. One that still does not help has reached the rounding.
        let tries = (0..12)
            .map(|halvings| best.unknowns + (goal - best.unknowns) * libm::scalbn(1.0, -halvings));
        let worthwhile =
            tries.take_while(|trial| (trial - best.unknowns).norm() > 1e-15 * trial.norm());
        let Some((trial, trial_offset)) = worthwhile
            .filter_map(|trial| Some((trial, residual(trial).ok()?)))
            .find(|(_, offset)| offset.norm() < best.miss)
        else {
            break;
        };
        let has_stalled = trial_offset.norm() > best.miss * (1.0 - 1e-9);
        (best.unknowns, best.miss, offset) = (trial, trial_offset.norm(), trial_offset);
        if has_stalled {
            break;
        }
    }
    Ok(best)
}

/// The x with |x| ≤ `limit` that brings `matrix` x nearest to `wanted`, and whether the limit binds.
// In the singular basis x[i] = σ[i] b[i] / (σ[i]² + μ), and |x| falls as μ rises from 0.
fn nearest_in_ball(
    matrix: Matrix3<f64>,
    wanted: Vector3<f64>,
    limit: f64,
) -> Option<(Vector3<f64>, bool)> {
    let is_finite = matrix.iter().chain(&wanted).all(|value| value.is_finite());
    let svd = is_finite.then(|| matrix.try_svd(true, true, f64::EPSILON, 200))??;
    let (sigma, wanted) = (svd.singular_values, svd.u?.transpose() * wanted);
    let solve = |mu: f64| {
        sigma.zip_map(
            &wanted,
            |s, b| if s > 1e-14 * sigma.max() { s * b / (s * s + mu) } else { 0.0 },
        )
    };
    let back = svd.v_t?.transpose();
    if solve(0.0).norm() <= limit {
        return Some((back * solve(0.0), false));
    }
    let most = sigma.component_mul(&wanted).norm() / limit;
    let [_, mu] = bisect([0.0, most], 1e-36 * most, |mu| solve(mu).norm() <= limit);
    Some((back * solve(mu), true))
}
