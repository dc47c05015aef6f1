//! The step of the `linear` law that is independent of the frame rate.

use crate::vector::Vector;
use crate::vector::sealed::Convert;

/// Advances a body by `dt` under `v' = gravity - rate v`, exactly but for rounding, at any frame
/// rate and for any `rate` down to 0. It does not allocate, and is fit to ship in a game.
///
/// For wind `w`, pass `gravity + rate w` as the gravity.
///
/// ```
/// let (mut position, mut velocity) = ([0.0_f32, 10.0], [12.0, 8.0]);
/// truearc::exact_step(&mut position, &mut velocity, [0.0, -9.81], 2.0_f32.ln(), 1.0);
/// assert_eq!(velocity[0], 6.0);
/// ```
pub fn exact_step<A, V: Vector<A>>(
    position: &mut V,
    velocity: &mut V,
    gravity: V,
    rate: V::Scalar,
    dt: V::Scalar,
) {
    let weights = Weights::new(rate.into(), dt.into());
    let (mut p, mut v, g) = (position.widen(), velocity.widen(), gravity.widen());
    for axis in 0..<V as Convert<A>>::DIMENSIONS {
        p[axis] += v[axis] * weights.once + g[axis] * weights.twice;
        v[axis] = v[axis] * weights.decay + g[axis] * weights.once;
    }
    (*position, *velocity) = (V::narrow(p), V::narrow(v));
}

/// e^(-kt), and its first and second integrals from 0 to `dt`.
pub(crate) struct Weights {
    pub(crate) decay: f64,
    pub(crate) once: f64,
    pub(crate) twice: f64,
}

impl Weights {
    // With z = k dt: once = dt (1 - e^-z) / z, and twice = dt² (e^-z - 1 + z) / z².
    // The second cancels for small z, so there it is summed as 1/2! - z/3! + z²/4! - ...
    pub(crate) fn new(rate: f64, dt: f64) -> Self {
        let z = rate * dt;
        let (first, second) = if z.abs() < 0.25 {
            let second = (3..=13).rev().fold(1.0, |tail, n| 1.0 - z * tail / f64::from(n)) / 2.0;
            (1.0 - z * second, second)
        } else {
            let first = -libm::expm1(-z) / z;
            (first, (1.0 - first) / z)
        };
        Self { decay: libm::exp(-z), once: dt * first, twice: dt * dt * second }
    }
}
