//! Equations of motion, laid out once for every panel of a draft.
//!
//! Term n of a product is a₀ bₙ + aₙ b₀ plus an *inner sum*, Σ aⱼ bₙ₋ⱼ for j from 1 to n - 1, which
//! needs only earlier terms. Quotients and roots are products read backwards. So term n of every
//! step is a linear function of the *inputs*: the variables' terms n, and the inner sums. That
//! function is the same for every n. The inner sums run side by side in lanes, and one small matrix
//! then gives the *outputs*: the terms n that later inner sums, the guards and the rates need.
//!
//! Inputs and outputs share one table of *signals*, in that order, and are named by their place in it.

use truearc_math::expression::{Expr, Listing, Step, VARIABLES};
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;

use crate::equations::Equations;
use crate::law::{TIME, VELOCITY};
use crate::margins::DRAFT_FACTOR_ERROR;

pub(super) const MOST_VARIABLES: usize = 12;
const MOST_INPUTS: usize = u128::BITS as usize;
/// The last signal is never written, and stands for the terms of a constant.
const SILENT: u8 = u8::MAX;

pub(super) struct Variable {
    /// As in [`Step::Variable`].
    pub(super) index: usize,
    pub(super) start: Ball<Dd>,
    /// The step that gives its derivative.
    pub(super) rate: usize,
}

/// Up to four outputs, and the inputs that any of them depends on.
pub(super) struct Block {
    pub(super) steps: Vec<usize>,
    pub(super) inputs: Vec<u8>,
}

pub(super) struct Tape {
    pub(super) steps: Vec<Step>,
    /// The position, velocity and spin come first. Those that stay at zero are left out.
    pub(super) variables: Vec<Variable>,
    /// For each step, the input that is its own: a variable's term, or an inner sum.
    pub(super) own_inputs: Vec<u8>,
    /// For each step, a bit for each input that it depends on.
    pub(super) dependencies: Vec<u128>,
    /// Steps that must keep their sign: the equations' guards, and then each root and divisor, or
    /// the series would run through its zero.
    pub(super) guards: Vec<usize>,
    pub(super) first_divisor: usize,
    pub(super) blocks: Vec<Block>,
    /// The signals of the two factors of each inner sum, of the rates, and of the guards, by fours.
    pub(super) factor_signals: Vec<[[u8; 4]; 2]>,
    pub(super) rate_signals: Vec<[u8; 4]>,
    pub(super) guard_signals: Vec<[u8; 4]>,
}

impl Equations {
    fn rate(&self, index: usize) -> &Expr<Dd> {
        match index.checked_sub(VELOCITY) {
            Some(index) => &self.accelerations[index],
            None => &self.phase.velocity[index],
        }
    }

    /// The largest set of variables that start at exactly zero and keep each other there.
    fn zeros(&self) -> [bool; VARIABLES] {
        let mut zeros = std::array::from_fn(|index| {
            index != TIME && self.start.get(index).is_zero() && self.errors[index] == 0.0
        });
        let is_free = |index: usize| !self.phase.get(index).is_always(0.0);
        while let Some(moved) =
            (0..TIME).find(|&it| zeros[it] && is_free(it) && !self.rate(it).vanishes_with(&zeros))
        {
            zeros[moved] = false;
        }
        zeros
    }

    /// The steps, the variables and the steps of the guards.
    fn list(&self) -> (Vec<Step>, Vec<Variable>, Vec<usize>) {
        let zeros = self.zeros();
        let (mut listing, mut variables) =
            (Listing::new(zeros), Vec::with_capacity(MOST_VARIABLES));
        for index in (0..TIME).filter(|&index| !zeros[index]) {
            let start = Ball { value: self.start.get(index).clone(), radius: self.errors[index] };
            variables.push(Variable { index, start, rate: listing.add(self.rate(index)) });
        }
        let guards = self.guards.iter().map(|guard| listing.add(guard)).collect();
        if listing.steps.contains(&Step::Variable(TIME)) {
            let rate = listing.push(Step::Constant(Ball::exact(1.0)));
            variables.push(Variable { index: TIME, start: Ball::exact(0.0), rate });
        }
        for (index, [start, growth]) in (VARIABLES..).zip(listing.exponentials.clone()) {
            let own = listing.push(Step::Variable(index));
            variables.push(Variable {
                index,
                start,
                rate: listing.push(Step::Scaled(own, growth)),
            });
        }
        (listing.steps, variables, guards)
    }
}

impl Tape {
    /// `None` if the equations are too many, or have a factor that is mostly rounding error.
    pub(super) fn of(equations: &Equations) -> Option<Self> {
        let (steps, variables, mut guards) = equations.list();
        let (first_sum, first_divisor) = (variables.len().next_multiple_of(4), guards.len());
        (1..=MOST_VARIABLES).contains(&variables.len()).then_some(())?;

        let mut factors: Vec<[usize; 2]> = Vec::with_capacity(16);
        let mut own_inputs = Vec::with_capacity(steps.len());
        let mut dependencies: Vec<u128> = Vec::with_capacity(steps.len());
        for (place, step) in steps.iter().enumerate() {
            let mut inner_sum = |pair: [usize; 2]| {
                factors.push(pair);
                Some(first_sum + factors.len() - 1)
            };
            let (own, inherited) = match *step {
                Step::Constant(_) => (None, 0),
                Step::Variable(index) => (variables.iter().position(|it| it.index == index), 0),
                Step::Sum(a, b) => (None, dependencies[a] | dependencies[b]),
                Step::Scaled(a, ref factor) => {
                    (factor.radius <= DRAFT_FACTOR_ERROR * factor.value.size()).then_some(())?;
                    (None, dependencies[a])
                }
                Step::Product(a, b) => (inner_sum([a, b]), dependencies[a] | dependencies[b]),
                Step::Quotient(a, b) => {
                    guards.push(b);
                    (inner_sum([place, b]), dependencies[a] | dependencies[b])
                }
                Step::Root(a) => {
                    guards.push(place);
                    (inner_sum([place, place]), dependencies[a])
                }
            };
            own.is_none_or(|own| own < MOST_INPUTS).then_some(())?;
            own_inputs.push(own.map_or(SILENT, |own| own as u8));
            dependencies.push(own.map_or(inherited, |own| inherited | 1 << own));
        }

        let (first_output, mut outputs) =
            (first_sum + factors.len().next_multiple_of(4), Vec::new());
        let mut signals = |wanted: &mut dyn Iterator<Item = usize>| {
            let mut signals = [SILENT; 4];
            for (signal, step) in signals.iter_mut().zip(wanted) {
                let step = without_offsets(&steps, &dependencies, step);
                *signal = match steps[step] {
                    _ if dependencies[step] == 0 => SILENT,
                    Step::Variable(_) => own_inputs[step],
                    _ => {
                        let earlier = outputs.iter().take_while(|&&known| known != step).count();
                        outputs.extend((earlier == outputs.len()).then_some(step));
                        (first_output + earlier) as u8
                    }
                };
            }
            signals
        };
        let factor_signals = factors
            .chunks(4)
            .map(|pairs| [0, 1].map(|side| signals(&mut pairs.iter().map(|pair| pair[side]))))
            .collect();
        let guard_signals = guards.chunks(4).map(|it| signals(&mut it.iter().copied())).collect();
        let rate_signals =
            variables.chunks(4).map(|four| signals(&mut four.iter().map(|it| it.rate))).collect();
        (first_output + outputs.len().next_multiple_of(4) < usize::from(SILENT)).then_some(())?;

        let block = |steps: &[usize]| {
            let used = steps.iter().fold(0, |used, &step| used | dependencies[step]);
            let mut inputs = Vec::with_capacity(first_output);
            inputs.extend((0..first_output as u8).filter(|input| used >> input & 1 == 1));
            Block { steps: steps.to_vec(), inputs }
        };
        let blocks = outputs.chunks(4).map(block).collect();
        Some(Self {
            steps,
            variables,
            own_inputs,
            dependencies,
            guards,
            first_divisor,
            blocks,
            factor_signals,
            rate_signals,
            guard_signals,
        })
    }

    /// The number of inputs, in fours.
    pub(super) fn width(&self) -> usize {
        self.rate_signals.len() + self.factor_signals.len()
    }
}

/// The step that has the same series but for its constant term, with no constant added.
fn without_offsets(steps: &[Step], dependencies: &[u128], step: usize) -> usize {
    match steps[step] {
        Step::Sum(a, b) if dependencies[b] == 0 => without_offsets(steps, dependencies, a),
        Step::Sum(a, b) if dependencies[a] == 0 => without_offsets(steps, dependencies, b),
        _ => step,
    }
}
