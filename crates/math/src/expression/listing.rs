//! Formulas as a flat list of steps, to be evaluated many times with no allocation.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::graph::{Expr, Node, Operator};
use crate::kernels::Kernels;
use crate::num::ball::Ball;

/// A vector that is taken to start from zero may be this many times its error.
const NEGLECTED: f64 = 32.0;

/// One operation, on the results of earlier steps.
#[derive(Clone, Debug, PartialEq)]
pub enum Step<A> {
    Constant(Ball<A>),
    Variable(usize),
    Offset(usize, Ball<A>),
    Scaled(usize, Ball<A>),
    Sum(usize, usize),
    Difference(usize, usize),
    Product(usize, usize),
    Quotient(usize, usize),
    Root(usize),
    /// The size of what keeps its sign.
    Absolute(usize),
    /// Of a power that grows at this steady rate.
    Exponential(usize, Ball<A>),
    /// Its term n is Σ aⱼ aₙ₊ₗ₋ⱼ for j from l + 1 to n - 1, where l is the `lag`. That reads only
    /// earlier terms, so a may be a later step.
    InnerSum {
        of: usize,
        lag: usize,
    },
}

impl<A> Step<A> {
    /// The steps whose term n its own term n needs.
    pub fn operands(&self) -> [Option<usize>; 2] {
        use Step::*;
        match *self {
            Constant(_) | Variable(_) | Exponential(..) | InnerSum { .. } => [None, None],
            Offset(a, _) | Scaled(a, _) | Root(a) | Absolute(a) => [Some(a), None],
            Sum(a, b) | Difference(a, b) | Product(a, b) | Quotient(a, b) => [Some(a), Some(b)],
        }
    }
}

/// A factor times a step, or by itself. Factors are applied late, so that more steps are shared.
#[derive(Clone)]
struct Multiple<A> {
    factor: Ball<A>,
    step: Option<usize>,
}

impl<A: Kernels> Multiple<A> {
    fn constant(factor: Ball<A>) -> Self {
        Self { factor, step: None }
    }

    fn scaled(self, factor: &Ball<A>) -> Self {
        let factor = self.factor.product(factor);
        Self { step: self.step.filter(|_| !factor.is_exactly(0.0)), factor }
    }
}

/// The first order at which a vector's series is surely not zero, if there is one.
pub type Onset<'a, A> = &'a dyn Fn(&[Expr<A>]) -> Option<usize>;

/// The steps of several formulas. What they share is listed once.
pub struct Listing<'a, A> {
    pub steps: Vec<Step<A>>,
    /// Whether a length starts from zero. The steps then hold only for a series about this point.
    pub is_at_corner: bool,
    zeros: &'a [bool],
    onset: Onset<'a, A>,
    listed: BTreeMap<*const Node<A>, Multiple<A>>,
    variables: Vec<Option<usize>>,
}

impl<A: Kernels> Node<A> {
    fn vanishes_with(&self, zeros: &[bool]) -> bool {
        self.value.value.is_zero()
            && match &self.operator {
                Operator::Variable(index) => zeros[*index],
                Operator::Sum(a, b) => a.vanishes_with(zeros) && b.vanishes_with(zeros),
                Operator::Scaled(a, _) | Operator::Quotient(a, _) => a.vanishes_with(zeros),
                Operator::Product(a, b) => a.vanishes_with(zeros) || b.vanishes_with(zeros),
                Operator::Norm(parts) => parts.iter().all(|part| part.vanishes_with(zeros)),
                Operator::Exponential(_) => false,
            }
    }
}

impl<A: Kernels> Expr<A> {
    /// Whether it is zero, by its very form, for as long as these variables stay at zero.
    pub fn vanishes_with(&self, zeros: &[bool]) -> bool {
        match self {
            Self::Constant(ball) => ball.is_exactly(0.0),
            Self::Node(node) => node.vanishes_with(zeros),
        }
    }
}

impl<'a, A: Kernels> Listing<'a, A> {
    /// The variables marked in `zeros` stay at zero, and are left out with all that they multiply.
    pub fn new(zeros: &'a [bool], onset: Onset<'a, A>) -> Self {
        Self {
            steps: Vec::with_capacity(48),
            is_at_corner: false,
            zeros,
            onset,
            listed: BTreeMap::new(),
            variables: vec![None; zeros.len()],
        }
    }

    /// The place of a step, which is added unless it is there. It can only be after its operands.
    pub fn push(&mut self, step: Step<A>) -> usize {
        let first = match step {
            Step::Constant(_) => self.steps.len(),
            _ => step.operands().into_iter().flatten().max().unwrap_or(0),
        };
        let known = self.steps[first..].iter().position(|known| *known == step);
        known.map_or_else(|| self.append(step), |place| first + place)
    }

    fn append(&mut self, step: Step<A>) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Whether any step so far reads a variable.
    pub fn reads(&self, index: usize) -> bool {
        self.variables[index].is_some()
    }

    /// The place of the step that gives a formula, which must outlive the listing. Time must have
    /// been given its slope.
    pub fn add(&mut self, formula: &'a Expr<A>) -> usize {
        let multiple = self.multiple(formula);
        self.applied(multiple)
    }

    fn applied(&mut self, Multiple { factor, step }: Multiple<A>) -> usize {
        match step {
            None => self.push(Step::Constant(factor)),
            Some(step) if factor.is_exactly(1.0) => step,
            Some(step) => self.push(Step::Scaled(step, factor)),
        }
    }

    fn once(&mut self, step: Step<A>) -> Multiple<A> {
        Multiple { factor: Ball::exact(1.0), step: Some(self.push(step)) }
    }

    fn multiple(&mut self, formula: &Expr<A>) -> Multiple<A> {
        match formula {
            Expr::Constant(ball) => Multiple::constant(ball.clone()),
            Expr::Node(node) => self.node(node),
        }
    }

    fn node(&mut self, node: &Rc<Node<A>>) -> Multiple<A> {
        if node.vanishes_with(self.zeros) {
            return Multiple::constant(Ball::exact(0.0));
        }
        if let Operator::Variable(index) = node.operator {
            let step = self.variables[index].unwrap_or_else(|| self.append(Step::Variable(index)));
            self.variables[index] = Some(step);
            return Multiple { factor: Ball::exact(1.0), step: Some(step) };
        }
        if Rc::strong_count(node) == 1 {
            return self.operation(node);
        }
        if let Some(known) = self.listed.get(&Rc::as_ptr(node)) {
            return known.clone();
        }
        let multiple = self.operation(node);
        self.listed.insert(Rc::as_ptr(node), multiple.clone());
        multiple
    }

    fn operation(&mut self, node: &Node<A>) -> Multiple<A> {
        match &node.operator {
            Operator::Variable(_) => unreachable!("a variable is no operation"),
            Operator::Sum(a, b) => {
                let (a, b) = (self.multiple(a), self.multiple(b));
                self.sum(a, b)
            }
            Operator::Scaled(a, factor) => self.multiple(a).scaled(factor),
            Operator::Product(a, b) => {
                let (a, b) = (self.node(a), self.node(b));
                self.product(a, b)
            }
            Operator::Quotient(a, b) => {
                let (a, b) = (self.multiple(a), self.node(b));
                let factor = a.factor.quotient(&b.factor);
                let Some(divisor) = b.step else { return Multiple { factor, step: a.step } };
                let dividend = self.applied(Multiple { factor: Ball::exact(1.0), step: a.step });
                self.once(Step::Quotient(dividend, divisor)).scaled(&factor)
            }
            Operator::Norm(parts) => self.norm(parts, node.value.radius),
            Operator::Exponential(power) => {
                let listed = self.multiple(power);
                let step = self.applied(listed);
                self.once(Step::Exponential(step, power.term(1)))
            }
        }
    }

    fn product(&mut self, a: Multiple<A>, b: Multiple<A>) -> Multiple<A> {
        match (a.step, b.step) {
            (Some(x), Some(y)) => {
                self.once(Step::Product(x.min(y), x.max(y))).scaled(&a.factor).scaled(&b.factor)
            }
            (_, None) => a.scaled(&b.factor),
            (None, _) => b.scaled(&a.factor),
        }
    }

    fn sum(&mut self, a: Multiple<A>, b: Multiple<A>) -> Multiple<A> {
        match (a.step, b.step) {
            (None, None) => Multiple::constant(a.factor.sum(&b.factor)),
            (None, Some(_)) => self.sum(b, a),
            (Some(_), None) if b.factor.is_exactly(0.0) => a,
            (Some(x), None) if a.factor.is_exactly(-1.0) => {
                self.once(Step::Offset(x, b.factor.negated())).scaled(&a.factor)
            }
            (Some(_), None) => {
                let x = self.applied(a);
                self.once(Step::Offset(x, b.factor))
            }
            (Some(x), Some(y)) if a.factor == b.factor => {
                self.once(Step::Sum(x.min(y), x.max(y))).scaled(&a.factor)
            }
            (Some(x), Some(y)) if a.factor == b.factor.negated() => {
                self.once(Step::Difference(x, y)).scaled(&a.factor)
            }
            (Some(x), Some(_)) if a.factor.is_exactly(-1.0) => {
                let y = self.applied(b);
                self.once(Step::Difference(y, x))
            }
            (Some(_), Some(_)) if b.factor.is_exactly(-1.0) => self.sum(b, a),
            _ => {
                let (x, y) = (self.applied(a), self.applied(b));
                self.once(Step::Sum(x, y))
            }
        }
    }

    fn norm(&mut self, parts: &[Expr<A>], error: f64) -> Multiple<A> {
        let parts: Vec<Expr<A>> =
            parts.iter().filter(|part| !part.vanishes_with(self.zeros)).cloned().collect();
        let listed: Vec<Multiple<A>> = parts.iter().map(|part| self.multiple(part)).collect();
        let onset = (self.onset)(&parts);
        if onset != Some(0) {
            self.is_at_corner = true;
            let neglected = Ball { radius: NEGLECTED * error, ..Ball::exact(0.0) };
            let length = onset.map(|order| self.norm_from_zero(&parts, listed, order));
            let neglected = Multiple::constant(neglected);
            return length.into_iter().fold(neglected, |sum, length| self.sum(length, sum));
        }
        if let [only] = &listed[..] {
            let step = self.applied(only.clone());
            return self.once(Step::Absolute(step));
        }
        let squares = listed.into_iter().fold(Multiple::constant(Ball::exact(0.0)), |sum, part| {
            let square = self.product(part.clone(), part);
            self.sum(sum, square)
        });
        let squares = self.applied(squares);
        self.once(Step::Root(squares))
    }

    // If the vector u starts at order m, so does s = |u|. Order n + m of s² = u·u then gives
    // 2 sₘ sₙ = 2 uₘ·uₙ + the inner sums of u, less that of s.
    fn norm_from_zero(
        &mut self,
        parts: &[Expr<A>],
        listed: Vec<Multiple<A>>,
        lag: usize,
    ) -> Multiple<A> {
        let leading: Vec<Ball<A>> = parts.iter().map(|part| part.term(lag)).collect();
        if let ([only], [term]) = (&listed[..], &leading[..]) {
            return only.clone().scaled(&Ball::exact(if term.value > 0.0 { 1.0 } else { -1.0 }));
        }
        let (size, own) = (Ball::norm(&leading), self.append(Step::InnerSum { of: 0, lag }));
        let mut along = Multiple::constant(Ball::exact(0.0));
        let mut inner = Multiple { factor: Ball::exact(-1.0), step: Some(own) };
        for (part, term) in listed.into_iter().zip(&leading) {
            along = self.sum(along, part.clone().scaled(&term.quotient(&size)));
            let of = self.applied(part);
            let step = Some(self.append(Step::InnerSum { of, lag }));
            inner = self.sum(inner, Multiple { factor: Ball::exact(1.0), step });
        }
        let length = self.sum(along, inner.scaled(&Ball::exact(0.5).quotient(&size)));
        let of = self.applied(length);
        self.steps[own] = Step::InnerSum { of, lag };
        Multiple { factor: Ball::exact(1.0), step: Some(of) }
    }
}
