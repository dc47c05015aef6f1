//! Nonlinear least squares, for every fit that a study makes.

use nalgebra::{DMatrix, DVector};

/// The values that leave the least sum of squared misses.
#[derive(Clone, Debug)]
pub struct Solution {
    pub values: Vec<f64>,
    pub misses: DVector<f64>,
    /// Each value's standard deviation, if each miss has one of 1. Infinite if it has no effect.
    pub deviations: Vec<f64>,
    /// The correlations between the values.
    correlations: DMatrix<f64>,
}

impl Solution {
    /// The standard deviation of a weighted sum of the values.
    pub fn deviation_of(&self, weights: &[f64]) -> f64 {
        let each = weights.iter().zip(&self.deviations);
        let each = each.map(|(&weight, it)| if weight == 0.0 { 0.0 } else { weight * it });
        let each = DVector::from_iterator(weights.len(), each);
        let variance = each.dot(&(&self.correlations * &each));
        if variance.is_nan() { f64::INFINITY } else { variance.abs().sqrt() }
    }
}

/// Gauss-Newton steps from `start`, each halved until it helps. `nudges` are changes that are small
/// for each value. The Jacobian is by forward differences: its error slows the descent a little,
/// and does not move the minimum of a model that fits.
pub fn solve(
    start: &[f64],
    nudges: &[f64],
    iterations: usize,
    mut model: impl FnMut(&[f64]) -> Option<Vec<f64>>,
) -> Option<Solution> {
    let mut misses_at = |values: &[f64]| {
        model(values).map(DVector::from).filter(|misses| misses.norm_squared().is_finite())
    };
    let count = start.len();
    let misses = misses_at(start)?;
    let (deviations, correlations) = (vec![0.0; count], DMatrix::identity(count, count));
    let mut best = Solution { values: start.to_vec(), misses, deviations, correlations };
    for _ in 0..iterations {
        let mut jacobian = DMatrix::zeros(best.misses.len(), count);
        let mut units = vec![0.0; count];
        for (column, &nudge) in nudges.iter().enumerate() {
            let mut nudged = best.values.clone();
            nudged[column] += nudge;
            let change = misses_at(&nudged)? - &best.misses;
            // Columns of length 1 keep the normal equations well conditioned.
            let length = change.norm();
            if length > 0.0 {
                jacobian.set_column(column, &(change / length));
                units[column] = nudge / length;
            }
        }
        let normal = jacobian.tr_mul(&jacobian) + DMatrix::identity(count, count) * 1e-13;
        let covariance = normal.cholesky()?.inverse();
        let step = -(&covariance * jacobian.tr_mul(&best.misses));
        for (column, &unit) in units.iter().enumerate() {
            best.deviations[column] = if unit == 0.0 {
                f64::INFINITY
            } else {
                covariance[(column, column)].sqrt() * unit
            };
        }
        best.correlations = covariance
            .map_with_location(|i, j, it| it / (covariance[(i, i)] * covariance[(j, j)]).sqrt());
        let before = best.misses.norm_squared();
        let negligible = 1e-4 * (1.0 + before);
        if (&jacobian * &step).norm_squared() < negligible / 100.0 {
            break;
        }
        let better = (0..6).find_map(|halvings| {
            let moved =
                |at: usize| best.values[at] + step[at] * units[at] / f64::from(1 << halvings);
            let values: Vec<f64> = (0..count).map(moved).collect();
            let misses = misses_at(&values).filter(|misses| misses.norm_squared() < before)?;
            Some((values, misses))
        });
        let Some(better) = better else { break };
        (best.values, best.misses) = better;
        if before - best.misses.norm_squared() < negligible {
            break;
        }
    }
    Some(best)
}
