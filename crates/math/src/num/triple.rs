//! Vectors of three [`Real`].

use super::real::{Arithmetic, Real};

pub type Triple<A> = [Real<A>; 3];

#[inline(always)]
pub fn of<A: Arithmetic>([x, y, z]: [f64; 3]) -> Triple<A> {
    [Real::of(x), Real::of(y), Real::of(z)]
}

#[inline(always)]
pub fn approximate<A: Arithmetic>([x, y, z]: &Triple<A>) -> [f64; 3] {
    [x.approximate(), y.approximate(), z.approximate()]
}

#[inline(always)]
pub fn dot<A: Arithmetic>(a: &Triple<A>, b: &Triple<A>) -> Real<A> {
    &a[0] * &b[0] + &a[1] * &b[1] + &a[2] * &b[2]
}

#[inline(always)]
pub fn difference<A: Arithmetic>(a: &Triple<A>, b: &Triple<A>) -> Triple<A> {
    [&a[0] - &b[0], &a[1] - &b[1], &a[2] - &b[2]]
}

/// `a + scale * b`.
#[inline(always)]
pub fn add_scaled<A: Arithmetic>(a: &Triple<A>, scale: &Real<A>, b: &Triple<A>) -> Triple<A> {
    [&a[0] + scale * &b[0], &a[1] + scale * &b[1], &a[2] + scale * &b[2]]
}

/// The length and direction of a vector. Along an axis both are exact; zero has direction zero.
#[inline(always)]
pub fn polar<A: Arithmetic>(vector: &Triple<A>) -> (Real<A>, Triple<A>) {
    if vector.iter().filter(|component| !component.is_zero()).count() <= 1 {
        let sign = |x: &Real<A>| Real::of(f64::from(i8::from(*x > 0.0) - i8::from(*x < 0.0)));
        return ((&vector[0] + &vector[1] + &vector[2]).abs(), vector.each_ref().map(sign));
    }
    let length = dot(vector, vector).sqrt();
    let direction = [&vector[0] / &length, &vector[1] / &length, &vector[2] / &length];
    (length, direction)
}
