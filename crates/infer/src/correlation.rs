//! Misses that follow a pattern, and what that does to a fit's uncertainty.

use nalgebra::DVector;

/// How far each miss agrees with the one `stride` places on, from 0 to 0.99.
pub fn correlation(misses: &DVector<f64>, stride: usize) -> f64 {
    let alike: f64 = misses.iter().zip(misses.iter().skip(stride)).map(|(a, b)| a * b).sum();
    (alike / (misses.norm_squared() + f64::MIN_POSITIVE)).clamp(0.0, 0.99)
}

/// What a deviation grows by. Misses with a correlation r count for (1 - r) / (1 + r) as many.
pub fn widening(correlation: f64) -> f64 {
    ((1.0 + correlation) / (1.0 - correlation)).sqrt()
}
