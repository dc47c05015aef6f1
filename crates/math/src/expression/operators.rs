//! Arithmetic on formulas, by value or by reference, and with an `f64` on the right.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::graph::Expr;
use crate::kernels::Kernels;
use crate::num::ball::Ball;

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $result:expr) => {
        operator!(@one $trait, $method, Expr<A>, Expr<A>, |$a, $b| &$b, $result);
        operator!(@one $trait, $method, Expr<A>, &Expr<A>, |$a, $b| $b, $result);
        operator!(@one $trait, $method, &Expr<A>, Expr<A>, |$a, $b| &$b, $result);
        operator!(@one $trait, $method, &Expr<A>, &Expr<A>, |$a, $b| $b, $result);
        operator!(@one $trait, $method, Expr<A>, f64, |$a, $b| &Expr::of($b), $result);
        operator!(@one $trait, $method, &Expr<A>, f64, |$a, $b| &Expr::of($b), $result);
    };
    (@one $trait:ident, $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $borrowed:expr, $result:expr) => {
        impl<A: Kernels> $trait<$right> for $left {
            type Output = Expr<A>;
            #[inline]
            fn $method(self, $b: $right) -> Expr<A> {
                let ($a, $b): (&Expr<A>, &Expr<A>) = (&self, $borrowed);
                $result
            }
        }
    };
}

operator!(Add, add, |a, b| a.plus(b));
operator!(Sub, sub, |a, b| if b.is_always(0.0) { a.clone() } else { a.plus(&-b) });
operator!(Mul, mul, |a, b| a.times(b));
operator!(Div, div, |a, b| a.over(b));

impl<A: Kernels> Neg for &Expr<A> {
    type Output = Expr<A>;
    #[inline]
    fn neg(self) -> Expr<A> {
        match self {
            Expr::Constant(ball) => Expr::Constant(ball.negated()),
            Expr::Node(_) => self.scaled(&Ball::exact(-1.0)),
        }
    }
}

impl<A: Kernels> Neg for Expr<A> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        -&self
    }
}
