//! The Taylor coefficients of a formula, each computed when it is first asked for.

use std::cell::Ref;

use super::graph::{Expr, Node, Operator};
use super::terms::{JUDGED_ORDERS, Terms};
use crate::kernels::Kernels;
use crate::num::ball::Ball;
use crate::num::real::Real;

impl<A: Kernels> Node<A> {
    /// The series, with every coefficient up to `order` that is not known to be zero.
    pub(super) fn series(&self, order: usize) -> Ref<'_, Terms<A>> {
        let wanted = order.min(self.degree) + 1;
        if self.series.borrow().terms.len() < wanted {
            let mut own = self.series.borrow_mut();
            while own.terms.len() < wanted {
                if own.terms.len() >= JUDGED_ORDERS && self.extend_linearly(&mut own.terms, wanted)
                {
                    break;
                }
                let next =
                    if own.terms.is_empty() { self.value.clone() } else { self.next_term(&own) };
                own.push(next);
            }
        }
        self.series.borrow()
    }

    /// Adds all the `wanted` terms of a sum or a multiple at once, with no errors. False for any other.
    fn extend_linearly(&self, own: &mut Vec<Real<A>>, wanted: usize) -> bool {
        let (operands, factor) = match &self.operator {
            Operator::Sum(a, b) => ([Some(a), Some(b)], None),
            Operator::Scaled(a, factor) => ([Some(a), None], Some(&factor.value)),
            _ => return false,
        };
        let first = own.len();
        own.resize(wanted, Real::zero());
        for operand in operands.into_iter().flatten() {
            let Expr::Node(node) = operand else { continue };
            let series = node.series(wanted - 1);
            A::fastest(
                #[inline(always)]
                || {
                    for (own, term) in own.iter_mut().zip(&series.terms).skip(first) {
                        *own = match factor {
                            Some(factor) => term * factor,
                            None if own.is_zero() => term.clone(),
                            None => &*own + term,
                        };
                    }
                },
            );
        }
        true
    }

    fn next_term(&self, own: &Terms<A>) -> Ball<A> {
        let n = own.terms.len();
        match &self.operator {
            Operator::Variable(_) => {
                unreachable!("a variable's terms are pushed before they are read")
            }
            Operator::Sum(a, b) => a.term(n).sum(&b.term(n)),
            Operator::Scaled(a, factor) => a.term(n).product(factor),
            Operator::Product(a, b) => {
                drop(b.series(n));
                a.series(n).convolve(&b.series(n), n, 0..=n)
            }
            // q b = a, so b[0] q[n] = a[n] - Σ b[j] q[n - j].
            Operator::Quotient(a, b) => {
                let numerator = a.term(n);
                numerator.sum(&b.series(n).convolve(own, n, 1..=n).negated()).quotient(&b.value)
            }
            Operator::Norm(components) => norm_term(components, own),
            Operator::Exponential(power) => {
                own.term(n - 1).product(&power.term(1)).quotient(&Ball::exact(n as f64))
            }
        }
    }
}

// If the vector u starts at order m, so does s = |u|, for times from now on. Order n + m of s² = u·u
// then gives 2 s[m] s[n] = Σ u[j]·u[n + m - j] - Σ s[j] s[n + m - j].
fn norm_term<A: Kernels>(components: &[Expr<A>], own: &Terms<A>) -> Ball<A> {
    let n = own.terms.len();
    let latest: Vec<Ball<A>> = components.iter().map(|component| component.term(n)).collect();
    let Some(m) = own.terms.iter().position(|term| !term.is_zero()) else {
        return Ball::norm(&latest);
    };
    let mut moving = (0..components.len())
        .filter(|&index| (0..=n).any(|order| !components[index].term(order).value.is_zero()));
    if let (Some(only), None) = (moving.next(), moving.next()) {
        let is_positive = components[only].term(m).value > 0.0;
        return if is_positive { latest[only].clone() } else { latest[only].negated() };
    }
    let nodes = components.iter().filter_map(|component| match component {
        Expr::Node(node) => Some(node.series(n)),
        Expr::Constant(_) => None,
    });
    let known = own.convolve(own, n + m, m + 1..=n - 1).negated();
    let twice = nodes.fold(known, |sum, series| sum.sum(&series.convolve(&series, n + m, m..=n)));
    twice.quotient(&own.term(m).product(&Ball::exact(2.0)))
}
