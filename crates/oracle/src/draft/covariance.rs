//! How the errors of a draft's panels add up and grow, to first order, as in the solver's
//! `uncertainty`. A draft loses few bits, so the covariance itself can be kept.

use truearc_math::num::cpu::fastest;

pub(super) type Square<const N: usize> = [[f64; N]; N];

pub(super) struct Covariance<const N: usize> {
    matrix: Square<N>,
    panels: f64,
}

#[inline(always)]
fn product<const N: usize>(a: &Square<N>, b: &Square<N>) -> Square<N> {
    let mut result = [[0.0; N]; N];
    for (sums, row) in result.iter_mut().zip(a) {
        for (weight, other) in row.iter().zip(b) {
            for column in 0..N {
                sums[column] += weight * other[column];
            }
        }
    }
    result
}

/// I + `scale` × `matrix`.
#[inline(always)]
fn identity_plus<const N: usize>(scale: f64, mut matrix: Square<N>) -> Square<N> {
    for (row, entries) in matrix.iter_mut().enumerate() {
        for (column, entry) in entries.iter_mut().enumerate() {
            *entry = *entry * scale + f64::from(row == column);
        }
    }
    matrix
}

impl<const N: usize> Covariance<N> {
    pub(super) fn new(errors: &[f64; N]) -> Self {
        let mut covariance = Self { matrix: [[0.0; N]; N], panels: 1.0 };
        covariance.add(errors);
        covariance
    }

    #[inline(always)]
    fn add(&mut self, errors: &[f64; N]) {
        for (index, error) in errors.iter().enumerate() {
            self.matrix[index][index] += error * error;
        }
    }

    /// Crosses a panel that lasts `time` and adds its own `errors`. The Jacobian of the rates is
    /// taken as the mean of those at its ends. Returns each variable's error after it.
    #[inline(never)]
    pub(super) fn cross(
        &mut self,
        ends: [&Square<N>; 2],
        time: f64,
        errors: &[f64; N],
    ) -> [f64; N] {
        fastest(
            #[inline(always)]
            || {
                let mut field = *ends[0];
                for (mean, end) in field.as_flattened_mut().iter_mut().zip(ends[1].as_flattened()) {
                    *mean = (*mean + end) * (0.5 * time);
                }
                // The exponential, to the fourth order: a panel is short beside the motion's rates.
                let mut transition = identity_plus(1.0 / 4.0, field);
                for inverse in [1.0 / 3.0, 1.0 / 2.0, 1.0] {
                    transition = identity_plus(inverse, product(&field, &transition));
                }
                let mut transposed = transition;
                for (row, entries) in transposed.iter_mut().enumerate() {
                    for (column, entry) in entries.iter_mut().enumerate() {
                        *entry = transition[column][row];
                    }
                }
                self.matrix = product(&product(&transition, &self.matrix), &transposed);
                self.add(errors);
                // Errors may all have one sign, so n of them count √n times more (Cauchy-Schwarz).
                self.panels += 1.0;
                let mut deviations = [0.0; N];
                for (index, deviation) in deviations.iter_mut().enumerate() {
                    *deviation = (self.panels * self.matrix[index][index]).sqrt();
                }
                deviations
            },
        )
    }
}
