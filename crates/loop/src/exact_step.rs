//! Steps that are independent of the frame rate: of the `linear` law, a spring and a lerp.

use truearc_model::vector::sealed::Convert;
use truearc_model::vector::{Vector, add_scaled, difference};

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

/// Advances a body by `dt` on a spring, `v' = -stiffness (p - anchor) - damping v`, exactly but
/// for rounding, at any frame rate and however weakly or strongly it is damped. It does not
/// allocate. A damping of `2 sqrt(stiffness)` is critical: the quickest with no overshoot.
///
/// ```
/// // Half a period of an undamped spring, in one step.
/// let (mut position, mut velocity) = ([3.0_f64], [0.0]);
/// truearc::exact_spring_step(&mut position, &mut velocity, [1.0], 1.0, 0.0, std::f64::consts::PI);
/// assert!((position[0] + 1.0).abs() < 1e-14);
/// ```
pub fn exact_spring_step<A, V: Vector<A>>(
    position: &mut V,
    velocity: &mut V,
    anchor: V,
    stiffness: V::Scalar,
    damping: V::Scalar,
    dt: V::Scalar,
) {
    let weights = Weights::of_spring(stiffness.into(), damping.into(), dt.into());
    let (mut p, mut v, anchor) = (position.widen(), velocity.widen(), anchor.widen());
    for axis in 0..<V as Convert<A>>::DIMENSIONS {
        let force = stiffness.into() * (anchor[axis] - p[axis]);
        p[axis] += v[axis] * weights.once + force * weights.twice;
        v[axis] = v[axis] * weights.decay + force * weights.once;
    }
    (*position, *velocity) = (V::narrow(p), V::narrow(v));
}

/// `value` after `dt` of `value' = rate (target - value)`: the lerp by `1 - e^(-rate dt)`, which is
/// the same at every frame rate.
///
/// To lerp a velocity and move the body exactly too, call [`exact_step`] with `rate × target` as
/// the gravity.
///
/// ```
/// assert_eq!(truearc::exact_lerp([0.0_f32], [8.0], 2.0_f32.ln(), 1.0), [4.0]);
/// ```
#[must_use]
pub fn exact_lerp<A, V: Vector<A>>(value: V, target: V, rate: V::Scalar, dt: V::Scalar) -> V {
    let (share, value) = (-libm::expm1(-rate.into() * dt.into()), value.widen());
    V::narrow(add_scaled(value, share, difference(target.widen(), value)))
}

/// The velocity at `dt` of a body that starts with a velocity of 1 and no force on it but drag,
/// which is e^(-kt) without a spring, and its first and second integrals. A body that starts with
/// the velocity v and the force F moves by `v once + F twice`, and ends at `v decay + F once`.
#[derive(Clone, Copy, Default)]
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

    // `once` is G(dt), where G'' = -c G' - K G, G(0) = 0 and G'(0) = 1. Its series is summed for a
    // short step, which is then taken twice, again and again. No root of c² - 4K appears, so
    // critical damping is no special case.
    pub(crate) fn of_spring(stiffness: f64, damping: f64, dt: f64) -> Self {
        if stiffness == 0.0 {
            return Self::new(damping, dt);
        }
        let size = (damping.abs() + stiffness.abs().sqrt()) * dt.abs();
        let doublings = libm::frexp(size).1.saturating_add(1).max(0);
        let t = libm::scalbn(dt, -doublings);
        // Term n of G' is G⁽ⁿ⁺¹⁾(0) tⁿ / n!, and t `before` is the one a derivative lower.
        let (mut before, mut term) = (0.0, 1.0);
        let (mut decay, mut once, mut twice) = (0.0, 0.0, 0.0);
        for n in (1..=16).map(f64::from) {
            decay += term;
            once += term * t / n;
            twice += term * t * t / (n * (n + 1.0));
            (before, term) = (term / n, -(damping * term + stiffness * t * before) * t / n);
        }
        for _ in 0..doublings {
            let force_left = 1.0 - stiffness * twice;
            (decay, once, twice) = (
                decay * decay - stiffness * once * once,
                once * (decay + force_left),
                twice * (1.0 + force_left) + once * once,
            );
        }
        Self { decay, once, twice }
    }
}
