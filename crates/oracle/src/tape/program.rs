//! A system of equations, listed once for all the panels on which it holds.

use truearc_math::expression::{Expr, JUDGED_ORDERS, Listing, Step};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::opening::Opening;
use crate::judge::Judge;

pub(crate) struct Equations<'a, A> {
    /// The variables as they are now, with their errors, each in the place of its index. Its
    /// unit of time is 1.
    pub(crate) opening: &'a Opening<A>,
    /// The index of the time.
    pub(crate) clock: usize,
    /// Whether a variable's series is wanted even if no formula reads it.
    pub(crate) is_wanted: &'a dyn Fn(usize) -> bool,
    /// Formulas whose sign is to be watched.
    pub(crate) guards: &'a [Expr<A>],
}

/// What is integrated: one of the system's variables, or an exponential of the time.
pub(super) struct Variable {
    /// The step that gives its derivative.
    pub(super) rate: usize,
    /// Whether its series limits a panel's length. That of a plain integral is as good as its rate's.
    pub(super) is_judged: bool,
    /// Whether it gains no error: it is constant, or is the time.
    pub(super) is_exact: bool,
}

pub(crate) struct Tape<A> {
    pub(super) steps: Vec<Step<A>>,
    /// The system's own come first, in the order of `indices`, and then one for each exponential.
    pub(super) variables: Vec<Variable>,
    /// The index in the system of each of its variables that is on the tape.
    pub(crate) indices: Vec<usize>,
    /// For each variable of the system, its place among those.
    pub(crate) places: Vec<Option<usize>>,
    /// For each variable of the system, whether it is left out because it stays at exactly zero.
    pub(crate) zeros: Vec<bool>,
    pub(super) clock: Option<usize>,
    pub(super) exponentials: Vec<usize>,
    /// Steps that must keep their sign: the equations' guards, and then each length and divisor, or
    /// the series would run through its zero.
    pub(super) guards: Vec<usize>,
    pub(super) first_divisor: usize,
    /// Whether a length starts from zero, so that the tape serves only this one panel.
    pub(crate) is_at_corner: bool,
}

impl<A: Kernels> Equations<'_, A> {
    /// The largest set of variables that start at exactly zero and keep each other there.
    fn zeros(&self) -> Vec<bool> {
        let equations = self.opening.equations();
        let mut zeros: Vec<bool> =
            equations.iter().map(|it| it[0].ball().is_exactly(0.0)).collect();
        loop {
            let mut has_changed = false;
            for (index, [variable, rate]) in equations.iter().enumerate().rev() {
                if zeros[index] && !variable.is_always(0.0) && !rate.vanishes_with(&zeros) {
                    (zeros[index], has_changed) = (false, true);
                }
            }
            if !has_changed {
                return zeros;
            }
        }
    }
}

impl<A: Kernels> Tape<A> {
    pub(crate) fn of(equations: &Equations<'_, A>, judge: &Judge) -> Self {
        let (system, zeros) = (equations.opening.equations(), equations.zeros());
        let onset = |vector: &[Expr<A>]| {
            (0..JUDGED_ORDERS).find(|&order| {
                equations.opening.extend_to(order);
                judge.has_length(vector, order)
            })
        };
        let mut listing = Listing::new(&zeros, &onset);
        let mut guards: Vec<usize> = equations.guards.iter().map(|it| listing.add(it)).collect();
        let (mut rates, mut has_grown) = (vec![None; system.len()], true);
        while std::mem::take(&mut has_grown) {
            for (index, [_, rate]) in system.iter().enumerate() {
                let is_needed = (equations.is_wanted)(index) || listing.reads(index);
                if rates[index].is_none() && !zeros[index] && is_needed {
                    (rates[index], has_grown) = (Some(listing.add(rate)), true);
                }
            }
        }

        let (mut variables, mut indices) = (Vec::with_capacity(system.len()), Vec::new());
        let mut places = vec![None; system.len()];
        for (index, rate) in rates.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
            let step = &listing.steps[rate];
            let is_constant = matches!(step, Step::Constant(ball) if ball.is_exactly(0.0));
            let is_integral = matches!(*step, Step::Variable(other) if other > index);
            variables.push(Variable {
                rate,
                is_judged: !(is_integral || matches!(step, Step::Constant(_))),
                is_exact: is_constant || index == equations.clock,
            });
            places[index] = Some(indices.len());
            indices.push(index);
        }
        let (first_divisor, mut exponentials) = (guards.len(), Vec::new());
        for place in 0..listing.steps.len() {
            match &listing.steps[place] {
                Step::Exponential(_, growth) => {
                    let rate = listing.push(Step::Scaled(place, growth.clone()));
                    variables.push(Variable { rate, is_judged: false, is_exact: true });
                    exponentials.push(place);
                }
                Step::Root(_) => guards.push(place),
                &(Step::Absolute(divisor) | Step::Quotient(_, divisor))
                    if !guards[first_divisor..].contains(&divisor) =>
                {
                    guards.push(divisor)
                }
                _ => {}
            }
        }
        let (steps, is_at_corner) = (listing.steps, listing.is_at_corner);
        Self {
            steps,
            variables,
            indices,
            clock: places[equations.clock],
            places,
            zeros,
            exponentials,
            guards,
            first_divisor,
            is_at_corner,
        }
    }

    /// The derivative of one of the system's variables, if it is on the tape and is constant.
    pub(crate) fn steady_rate(&self, index: usize) -> Option<&Ball<A>> {
        match &self.steps[self.variables[self.places[index]?].rate] {
            Step::Constant(rate) => Some(rate),
            _ => None,
        }
    }

    pub(crate) fn is_always_zero(&self, guard: usize) -> bool {
        matches!(&self.steps[self.guards[guard]], Step::Constant(ball) if ball.is_exactly(0.0))
    }

    /// The place among the variables of a step that is one.
    pub(super) fn place_of(&self, step: usize) -> Option<usize> {
        match self.steps[step] {
            Step::Variable(index) => self.places[index],
            Step::Exponential(..) => {
                Some(self.indices.len() + self.exponentials.iter().position(|&it| it == step)?)
            }
            _ => None,
        }
    }

    /// Whether a guard is a root or a divisor, which a recurrence divides by.
    pub(super) fn divides_by(&self, guard: usize) -> bool {
        let step = self.guards[guard];
        let divides = |other: &Step<A>| matches!(*other, Step::Quotient(_, it) if it == step);
        guard >= self.first_divisor
            && (matches!(self.steps[step], Step::Root(_)) || self.steps[step..].iter().any(divides))
    }
}
