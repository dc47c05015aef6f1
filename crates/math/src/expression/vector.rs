//! Vectors of three [`Expr`].

use std::array::from_fn;

use super::graph::Expr;
use crate::kernels::Kernels;
use crate::num::ball::Ball;

pub type Vec3<A> = [Expr<A>; 3];

#[inline]
pub fn of<A: Kernels>(values: [f64; 3]) -> Vec3<A> {
    values.map(Expr::of)
}

#[inline]
pub fn constants<A: Kernels>(balls: &[Ball<A>; 3]) -> Vec3<A> {
    balls.each_ref().map(Expr::from)
}

/// The value now.
#[inline]
pub fn balls<A: Kernels>(vector: &Vec3<A>) -> [Ball<A>; 3] {
    vector.each_ref().map(|component| component.ball().clone())
}

pub fn approximate<A: Kernels>(vector: &Vec3<A>) -> [f64; 3] {
    vector.each_ref().map(Expr::approximate)
}

pub fn unit<A: Kernels>(axis: usize) -> Vec3<A> {
    from_fn(|other| Expr::of(f64::from(other == axis)))
}

pub fn dot<A: Kernels>(a: &[Expr<A>], b: &[Expr<A>]) -> Expr<A> {
    let pairs = a.iter().zip(b).filter(|(a, b)| !(a.is_always(0.0) || b.is_always(0.0)));
    pairs.fold(Expr::of(0.0), |sum, (a, b)| sum + a * b)
}

pub fn cross<A: Kernels>(a: &Vec3<A>, b: &Vec3<A>) -> Vec3<A> {
    from_fn(|i| &a[(i + 1) % 3] * &b[(i + 2) % 3] - &a[(i + 2) % 3] * &b[(i + 1) % 3])
}

pub fn difference<A: Kernels, const N: usize>(a: &[Expr<A>; N], b: &[Expr<A>; N]) -> [Expr<A>; N] {
    from_fn(|i| &a[i] - &b[i])
}

pub fn scaled<A: Kernels, const N: usize>(a: &[Expr<A>; N], scale: &Expr<A>) -> [Expr<A>; N] {
    a.each_ref().map(|component| component * scale)
}

/// `a + scale * b`.
pub fn add_scaled<A: Kernels, const N: usize>(
    a: &[Expr<A>; N],
    scale: &Expr<A>,
    b: &[Expr<A>; N],
) -> [Expr<A>; N] {
    from_fn(|i| if b[i].is_always(0.0) { a[i].clone() } else { &a[i] + scale * &b[i] })
}

/// The part of `vector` that is square to a unit vector. Along an axis the zero is exact.
pub fn across<A: Kernels>(vector: &Vec3<A>, unit: &Vec3<A>) -> Vec3<A> {
    match only_axis(unit) {
        Some(axis) => from_fn(|i| if i == axis { Expr::of(0.0) } else { vector[i].clone() }),
        None => add_scaled(vector, &-dot(vector, unit), unit),
    }
}

/// The unit vector along one that is not zero. Along an axis it is exact.
pub fn normalized<A: Kernels>(vector: &Vec3<A>) -> Vec3<A> {
    match only_axis(vector) {
        Some(axis) => {
            scaled(&unit(axis), &Expr::of(if vector[axis].ball().value > 0.0 { 1.0 } else { -1.0 }))
        }
        None => {
            let length = Expr::norm(vector);
            vector.each_ref().map(|component| component / &length)
        }
    }
}

/// The axis that a vector lies on at all times, if it does.
pub fn only_axis<A: Kernels>(vector: &[Expr<A>]) -> Option<usize> {
    let mut axes = (0..vector.len()).filter(|&axis| !vector[axis].is_always(0.0));
    axes.next().filter(|_| axes.next().is_none())
}
