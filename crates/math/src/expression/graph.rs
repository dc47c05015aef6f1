//! A formula as a graph of operations, and the making of its nodes.

use std::cell::RefCell;
use std::rc::Rc;

use super::terms::Terms;
use crate::kernels::Kernels;
use crate::margins::ROUNDING;
use crate::num::ball::Ball;
use crate::num::real::Real;
use crate::polynomial::Polynomial;

/// Position, velocity and spin in three dimensions, and time.
pub const VARIABLES: usize = 10;
/// The degree of a series that does not end.
pub const ENDLESS: usize = usize::MAX;

pub type Gradient = [f64; VARIABLES];

#[derive(Clone)]
pub enum Expr<A> {
    Constant(Ball<A>),
    Node(Rc<Node<A>>),
}

pub struct Node<A> {
    pub(super) operator: Operator<A>,
    pub(super) value: Ball<A>,
    pub(super) gradient: Gradient,
    pub(super) degree: usize,
    /// Empty until a coefficient past the value is needed.
    pub(super) series: RefCell<Terms<A>>,
}

pub(super) enum Operator<A> {
    Variable(usize),
    Sum(Expr<A>, Expr<A>),
    Scaled(Expr<A>, Ball<A>),
    Product(Rc<Node<A>>, Rc<Node<A>>),
    Quotient(Expr<A>, Rc<Node<A>>),
    Norm(Vec<Expr<A>>),
    /// Of a power that is linear in time.
    Exponential(Expr<A>),
}

impl<A: Kernels> Expr<A> {
    #[inline]
    pub fn of(value: f64) -> Self {
        Self::Constant(Ball::exact(value))
    }

    /// The variable `index` of the gradient. Its further terms, up to `degree`, are [`Expr::push`]ed.
    pub fn variable(index: usize, value: Ball<A>, degree: usize) -> Self {
        let gradient = std::array::from_fn(|other| f64::from(other == index));
        Self::node(Operator::Variable(index), value, gradient, degree)
    }

    /// A variable at one instant, with a gradient of the caller's own.
    pub fn seeded(value: Ball<A>, gradient: Gradient) -> Self {
        let mut variable = Self::variable(0, value, 0);
        if let Self::Node(node) = &mut variable {
            Rc::get_mut(node).expect("it has just been made").gradient = gradient;
        }
        variable
    }

    /// A variable whose series ends with these further `terms`.
    pub fn polynomial_variable(
        index: usize,
        value: Ball<A>,
        terms: impl ExactSizeIterator<Item = Ball<A>>,
    ) -> Self {
        let variable = Self::variable(index, value.clone(), terms.len());
        if let Self::Node(node) = &variable {
            let mut series = node.series.borrow_mut();
            series.terms.reserve_exact(terms.len() + 1);
            [value].into_iter().chain(terms).for_each(|term| series.push(term));
        }
        variable
    }

    /// Whether both are the very same formula.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Node(a), Self::Node(b)) => Rc::ptr_eq(a, b),
            (Self::Constant(a), Self::Constant(b)) => a == b,
            _ => false,
        }
    }

    /// Gives a variable its next term.
    pub fn push(&self, term: Ball<A>) {
        if let Self::Node(node) = self {
            drop(node.series(0));
            node.series.borrow_mut().push(term);
        }
    }

    fn node(operator: Operator<A>, value: Ball<A>, gradient: Gradient, degree: usize) -> Self {
        let series = RefCell::new(Terms::new());
        Self::Node(Rc::new(Node { operator, value, gradient, degree, series }))
    }

    /// The value now.
    #[inline]
    pub fn ball(&self) -> &Ball<A> {
        match self {
            Self::Constant(ball) => ball,
            Self::Node(node) => &node.value,
        }
    }

    #[inline]
    pub fn approximate(&self) -> f64 {
        self.ball().value.approximate()
    }

    pub fn gradient(&self) -> &Gradient {
        match self {
            Self::Constant(_) => &[0.0; VARIABLES],
            Self::Node(node) => &node.gradient,
        }
    }

    pub fn degree(&self) -> usize {
        match self {
            Self::Constant(_) => 0,
            Self::Node(node) => node.degree,
        }
    }

    /// Whether it is this number at all times, with no error.
    #[inline]
    pub fn is_always(&self, value: f64) -> bool {
        matches!(self, Self::Constant(ball) if ball.is_exactly(value))
    }

    pub fn term(&self, order: usize) -> Ball<A> {
        match self {
            _ if order == 0 => self.ball().clone(),
            Self::Node(node) if order <= node.degree => node.series(order).term(order),
            _ => Ball::exact(0.0),
        }
    }

    /// The series up to `order`, or to its degree if that is less.
    pub fn polynomial(&self, order: usize) -> Polynomial<A> {
        match self {
            Self::Constant(ball) => Polynomial(vec![ball.value.clone()]),
            Self::Node(node) => {
                Polynomial(node.series(order).terms[..=order.min(node.degree)].to_vec())
            }
        }
    }

    /// The terms of a polynomial, in plain `f64`.
    pub fn approximate_terms(&self) -> Vec<f64> {
        match self {
            Self::Constant(_) => vec![self.approximate()],
            Self::Node(node) => {
                node.series(node.degree).terms.iter().map(Real::approximate).collect()
            }
        }
    }

    /// Σ weight × gradient: the chain rule.
    fn chain<'a>(parts: impl IntoIterator<Item = (f64, &'a Self)>) -> Gradient {
        parts.into_iter().fold([0.0; VARIABLES], |sum, (weight, part)| {
            let gradient = part.gradient();
            std::array::from_fn(|index| sum[index] + weight * gradient[index])
        })
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            _ if other.is_always(0.0) => self.clone(),
            _ if self.is_always(0.0) => other.clone(),
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(a.sum(b)),
            _ => Self::node(
                Operator::Sum(self.clone(), other.clone()),
                self.ball().sum(other.ball()),
                Self::chain([(1.0, self), (1.0, other)]),
                self.degree().max(other.degree()),
            ),
        }
    }

    pub(super) fn scaled(&self, factor: &Ball<A>) -> Self {
        match self {
            _ if factor.is_exactly(1.0) => self.clone(),
            _ if factor.is_exactly(0.0) => Self::of(0.0),
            Self::Constant(ball) => Self::Constant(ball.product(factor)),
            Self::Node(node) => Self::node(
                Operator::Scaled(self.clone(), factor.clone()),
                node.value.product(factor),
                Self::chain([(factor.value.approximate(), self)]),
                node.degree,
            ),
        }
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Constant(factor), expression) if factor.is_exactly(1.0) => expression.clone(),
            (expression, Self::Constant(factor)) | (Self::Constant(factor), expression) => {
                expression.scaled(factor)
            }
            (Self::Node(a), Self::Node(b)) => Self::node(
                Operator::Product(a.clone(), b.clone()),
                a.value.product(&b.value),
                Self::chain([(other.approximate(), self), (self.approximate(), other)]),
                a.degree.saturating_add(b.degree),
            ),
        }
    }

    pub(super) fn over(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            _ if self.is_always(0.0) || divisor.is_always(1.0) => self.clone(),
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(a.quotient(b)),
            (_, Self::Constant(b)) => self.scaled(&Ball::exact(1.0).quotient(b)),
            (_, Self::Node(b)) => {
                let (value, inverse) =
                    (self.ball().quotient(&b.value), 1.0 / divisor.approximate());
                let gradient =
                    Self::chain([(inverse, self), (-value.value.approximate() * inverse, divisor)]);
                Self::node(Operator::Quotient(self.clone(), b.clone()), value, gradient, ENDLESS)
            }
        }
    }

    /// The Euclidean length. Where the vector passes through zero, the series goes on below zero.
    pub fn norm(components: &[Self]) -> Self {
        let components: Vec<Self> =
            components.iter().filter(|it| !it.is_always(0.0)).cloned().collect();
        let value = Ball::norm(&components.iter().map(|it| it.ball().clone()).collect::<Vec<_>>());
        if components.iter().all(|component| matches!(component, Self::Constant(_))) {
            return Self::Constant(value);
        }
        let length = value.value.approximate().max(f64::MIN_POSITIVE);
        let gradient = Self::chain(components.iter().map(|it| (it.approximate() / length, it)));
        Self::node(Operator::Norm(components), value, gradient, ENDLESS)
    }

    /// e to this power, which must be linear in time.
    pub fn exp(&self) -> Self {
        let power = self.ball();
        if self.is_always(0.0) {
            return Self::of(1.0);
        }
        let value = Ball::inexact(A::exp(&power.value), 1.0 + power.radius / ROUNDING);
        match self {
            Self::Constant(_) => Self::Constant(value),
            Self::Node(_) => {
                let gradient = Self::chain([(value.value.approximate(), self)]);
                Self::node(Operator::Exponential(self.clone()), value, gradient, ENDLESS)
            }
        }
    }
}

impl<A: Kernels> From<&Ball<A>> for Expr<A> {
    #[inline]
    fn from(ball: &Ball<A>) -> Self {
        Self::Constant(ball.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::dd::Dd;

    fn line(index: usize, start: f64, slope: f64) -> Expr<Dd> {
        let variable = Expr::variable(index, Ball::exact(start), 1);
        variable.push(Ball::exact(slope));
        variable
    }

    #[test]
    fn the_series_and_the_gradient_are_those_of_the_formula() {
        let formula = |x: f64, y: f64| x.hypot(y) * (-2.0 * x).exp() / (x * y - 3.0);
        let (x, y) = (line(0, 0.7, 0.02), line(1, -1.1, 0.03));
        let expression = Expr::norm(&[x.clone(), y.clone()]) * (&x * -2.0).exp() / (&x * &y - 3.0);
        let summed = expression.polynomial(30).at(&Real::of(1.0)).rounded();
        assert!((summed - formula(0.72, -1.07)).abs() < 1e-15);
        let slopes = [
            formula(0.7 + 1e-6, -1.1) - formula(0.7 - 1e-6, -1.1),
            formula(0.7, -1.1 + 1e-6) - formula(0.7, -1.1 - 1e-6),
        ];
        for (found, slope) in expression.gradient().iter().zip(slopes) {
            assert!((found - slope / 2e-6).abs() < 1e-9);
        }
    }

    #[test]
    fn a_length_may_start_from_zero() {
        let (x, y) = (line(0, 0.0, -0.3), line(1, 0.0, 0.4));
        let length = Expr::norm(&[&x + &y * &y * 0.1, y]).polynomial(30).at(&Real::of(1.0));
        assert!((length.rounded() - (-0.3_f64 + 0.016).hypot(0.4)).abs() < 1e-15);
    }
}
