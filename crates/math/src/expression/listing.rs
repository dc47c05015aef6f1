//! Formulas as a flat list of steps, to be evaluated many times with no allocation.

use std::rc::Rc;

use super::graph::{Expr, Node, Operator, VARIABLES};
use crate::num::ball::Ball;
use crate::num::dd::Dd;

/// One operation, on the results of earlier steps.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Constant(Ball<Dd>),
    /// From [`VARIABLES`] on, the index is that of one of [`Listing::exponentials`].
    Variable(usize),
    Sum(usize, usize),
    Scaled(usize, Ball<Dd>),
    Product(usize, usize),
    Quotient(usize, usize),
    Root(usize),
}

/// The steps of several formulas. What they share is listed once.
pub struct Listing {
    pub steps: Vec<Step>,
    /// Each exponential of time is a further variable, with this value now and this rate of growth.
    pub exponentials: Vec<[Ball<Dd>; 2]>,
    zeros: [bool; VARIABLES],
    listed: Vec<(Rc<Node<Dd>>, usize)>,
}

impl Node<Dd> {
    fn variable_index(&self) -> usize {
        self.gradient.iter().position(|&slope| slope == 1.0).expect("a variable has slope 1")
    }

    fn vanishes_with(&self, zeros: &[bool; VARIABLES]) -> bool {
        self.value.value.is_zero()
            && match &self.operator {
                Operator::Variable => zeros[self.variable_index()],
                Operator::Sum(a, b) => a.vanishes_with(zeros) && b.vanishes_with(zeros),
                Operator::Scaled(a, _) | Operator::Quotient(a, _) => a.vanishes_with(zeros),
                Operator::Product(a, b) => a.vanishes_with(zeros) || b.vanishes_with(zeros),
                Operator::Norm(parts) => parts.iter().all(|part| part.vanishes_with(zeros)),
                Operator::Exponential(_) => false,
            }
    }
}

impl Expr<Dd> {
    /// Whether it is zero, by its very form, for as long as these variables stay at zero.
    pub fn vanishes_with(&self, zeros: &[bool; VARIABLES]) -> bool {
        match self {
            Self::Constant(ball) => ball.is_exactly(0.0),
            Self::Node(node) => node.vanishes_with(zeros),
        }
    }
}

impl Listing {
    /// The variables marked in `zeros` stay at zero, and are left out with all that they multiply.
    pub fn new(zeros: [bool; VARIABLES]) -> Self {
        let (steps, listed) = (Vec::with_capacity(64), Vec::with_capacity(64));
        Self { steps, exponentials: Vec::new(), zeros, listed }
    }

    /// The place of a step, which is added unless it is there.
    pub fn push(&mut self, step: Step) -> usize {
        self.steps.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    /// The place of the step that gives a formula. Time must have been given its slope.
    pub fn add(&mut self, formula: &Expr<Dd>) -> usize {
        match formula {
            Expr::Constant(ball) => self.push(Step::Constant(ball.clone())),
            Expr::Node(node) => self.add_node(node),
        }
    }

    fn add_node(&mut self, node: &Rc<Node<Dd>>) -> usize {
        if let Some((_, place)) = self.listed.iter().find(|(known, _)| Rc::ptr_eq(known, node)) {
            return *place;
        }
        let zeros = self.zeros;
        let step = match &node.operator {
            _ if node.vanishes_with(&zeros) => Step::Constant(Ball::exact(0.0)),
            Operator::Variable => Step::Variable(node.variable_index()),
            Operator::Sum(a, b) if a.vanishes_with(&zeros) => return self.add(b),
            Operator::Sum(a, b) if b.vanishes_with(&zeros) => return self.add(a),
            Operator::Sum(a, b) => Step::Sum(self.add(a), self.add(b)),
            Operator::Scaled(a, factor) => Step::Scaled(self.add(a), factor.clone()),
            Operator::Product(a, b) => {
                let (a, b) = (self.add_node(a), self.add_node(b));
                Step::Product(a.min(b), a.max(b))
            }
            Operator::Quotient(a, b) => Step::Quotient(self.add(a), self.add_node(b)),
            Operator::Norm(parts) => {
                let mut sum = None;
                for part in parts.iter().filter(|part| !part.vanishes_with(&zeros)) {
                    let part = self.add(part);
                    let square = self.push(Step::Product(part, part));
                    sum = Some(sum.map_or(square, |sum| self.push(Step::Sum(sum, square))));
                }
                Step::Root(sum.expect("a norm that does not vanish has a part"))
            }
            Operator::Exponential(power) => {
                let exponential = [node.value.clone(), power.term(1)];
                if !self.exponentials.contains(&exponential) {
                    self.exponentials.push(exponential.clone());
                }
                let earlier = self.exponentials.iter().take_while(|known| **known != exponential);
                Step::Variable(VARIABLES + earlier.count())
            }
        };
        let place = self.push(step);
        self.listed.push((node.clone(), place));
        place
    }
}
