//! The first few terms of a solution with their errors, from which signs at an instant are judged.

use std::cell::Cell;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

pub(crate) struct Opening<A> {
    /// Each variable, and its derivative as a formula on the variables.
    equations: Vec<[Expr<A>; 2]>,
    /// The unit of time.
    unit: Ball<A>,
    order: Cell<usize>,
}

impl<A: Kernels> Opening<A> {
    /// A variable of degree 1 must have its slope, and no other may have a term past its value.
    pub(crate) fn new(equations: impl IntoIterator<Item = [Expr<A>; 2]>, unit: Ball<A>) -> Self {
        Self { equations: equations.into_iter().collect(), unit, order: Cell::new(0) }
    }

    pub(crate) fn equations(&self) -> &[[Expr<A>; 2]] {
        &self.equations
    }

    /// Each variable's term of order n + 1 is its derivative's of order n, over n + 1.
    pub(crate) fn extend_to(&self, order: usize) {
        for n in self.order.get()..order {
            let step = self.unit.quotient(&Ball::exact((n + 1) as f64));
            let growing = || self.equations.iter().filter(|[variable, _]| variable.degree() > 1);
            let terms: Vec<Ball<A>> =
                growing().map(|[_, rate]| rate.term(n).product(&step)).collect();
            growing().zip(terms).for_each(|([variable, _], term)| variable.push(term));
            self.order.set(n + 1);
        }
    }
}
