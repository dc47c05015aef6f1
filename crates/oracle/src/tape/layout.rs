//! A tape as sums of products and one linear map.
//!
//! Term n of a product is a₀ bₙ + aₙ b₀ plus an *inner sum*, Σ aⱼ bₙ₋ⱼ for j from 1 to n - 1, which
//! needs only earlier terms. Quotients and roots are products read backwards. So term n of every
//! step is a linear function of the *inputs*: the variables' terms n, and the inner sums. That
//! function is the same for every n. The inner sums run side by side in lanes, and one small matrix
//! then gives the *outputs*: the terms n that later inner sums, the guards and the rates need.
//!
//! Inputs and outputs share one table of *signals*, in that order, and are named by their place in
//! it. Its first four are never written, and stand for the terms of a constant.

use truearc_math::expression::Step;
use truearc_math::kernels::Kernels;

use super::program::Tape;

pub(super) type Signal = u32;
pub(super) const FIRST_VARIABLE: usize = 4;
const SILENT: Signal = 0;

/// A step depends on one of its two operands.
pub(super) struct Edge {
    pub(super) step: u32,
    pub(super) operand: u32,
    pub(super) side: u8,
    /// Whether no edge before this one leads to the operand, which is no output either.
    pub(super) is_first: bool,
    /// Whether the slope is always 1.
    pub(super) is_unit: bool,
}

/// Up to four outputs.
#[derive(Default)]
pub(super) struct Block {
    pub(super) steps: Vec<usize>,
    /// All that lead to them, the latest step's first.
    pub(super) edges: Vec<Edge>,
    /// The inputs that any of them depends on, and the step that each enters by. Variables are first.
    pub(super) inputs: Vec<Signal>,
    pub(super) owners: Vec<usize>,
    /// Where its columns start in the matrix.
    pub(super) first_column: usize,
    /// Whether one of them is a variable's rate.
    pub(super) has_rate: bool,
}

/// Four inner sums, by the signals of their factors.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    pub(super) factors: [[Signal; 4]; 2],
    /// As in [`Step::InnerSum`]. The sum is in units of time that are so many powers too small.
    pub(super) lag: usize,
    /// Whether each has one factor twice, so that half its products mirror the others.
    pub(super) are_squares: bool,
}

pub(super) struct Layout {
    pub(super) sums: Vec<Sums>,
    pub(super) blocks: Vec<Block>,
    /// By fours.
    pub(super) rates: Vec<[Signal; 4]>,
    pub(super) guards: Vec<[Signal; 4]>,
    pub(super) first_output: usize,
    pub(super) columns: usize,
}

/// One inner sum, and the step that it is an input of.
struct Pair {
    owner: usize,
    factors: [usize; 2],
    lag: usize,
}

fn pairs<A>(steps: &[Step<A>]) -> Vec<Pair> {
    let pair = |(owner, step): (usize, &Step<A>)| {
        let (factors, lag) = match *step {
            Step::Product(a, b) => ([a, b], 0),
            Step::Quotient(_, b) => ([owner, b], 0),
            Step::Root(_) => ([owner, owner], 0),
            Step::InnerSum { of, lag } => ([of, of], lag),
            _ => return None,
        };
        Some(Pair { owner, factors, lag })
    };
    let mut pairs: Vec<Pair> = steps.iter().enumerate().filter_map(pair).collect();
    pairs.sort_by_key(|pair| (pair.lag, pair.factors[0] == pair.factors[1]));
    pairs
}

impl Layout {
    pub(super) fn of<A: Kernels>(tape: &Tape<A>) -> Self {
        let (steps, pairs) = (&tape.steps, pairs(&tape.steps));
        let fours = || pairs.chunk_by(|a, b| a.lag == b.lag).flat_map(|alike| alike.chunks(4));
        let variable = |step| tape.place_of(step).map(|place| (FIRST_VARIABLE + place) as Signal);
        let mut own_inputs: Vec<Option<Signal>> = (0..steps.len()).map(variable).collect();
        let mut first_output = FIRST_VARIABLE + tape.variables.len().next_multiple_of(4);
        for four in fours() {
            for (lane, pair) in four.iter().enumerate() {
                own_inputs[pair.owner] = Some((first_output + lane) as Signal);
            }
            first_output += 4;
        }

        let (mut outputs, mut known) = (Vec::with_capacity(8), vec![None; steps.len()]);
        let mut signals = |wanted: &mut dyn Iterator<Item = usize>| {
            let mut signals = [SILENT; 4];
            for (signal, mut step) in signals.iter_mut().zip(wanted) {
                while let Step::Offset(operand, _) = steps[step] {
                    step = operand;
                }
                let output = || {
                    outputs.push(step);
                    (first_output + outputs.len() - 1) as Signal
                };
                *signal = match (&steps[step], variable(step)) {
                    (Step::Constant(_), _) => SILENT,
                    (_, Some(own)) => own,
                    _ => *known[step].get_or_insert_with(output),
                };
            }
            signals
        };
        let sums = fours().map(|four| Sums {
            factors: [0, 1].map(|side| signals(&mut four.iter().map(|pair| pair.factors[side]))),
            lag: four[0].lag,
            are_squares: four.iter().all(|pair| pair.factors[0] == pair.factors[1]),
        });
        let sums = sums.collect();
        let rates = tape.variables.chunks(4).map(|it| signals(&mut it.iter().map(|it| it.rate)));
        let rates: Vec<[Signal; 4]> = rates.collect();
        let guards = tape.guards.chunks(4).map(|it| signals(&mut it.iter().copied())).collect();

        let mut columns = 0;
        let block = |outputs: &[usize]| {
            let block = Block { first_column: columns, ..Block::of(steps, outputs, &own_inputs) };
            columns += block.inputs.len();
            block
        };
        let mut blocks: Vec<Block> = outputs.chunks(4).map(block).collect();
        for output in
            rates.as_flattened().iter().filter_map(|&it| (it as usize).checked_sub(first_output))
        {
            blocks[output / 4].has_rate = true;
        }
        Self { sums, blocks, rates, guards, first_output, columns }
    }

    pub(super) fn signals(&self) -> usize {
        self.first_output + 4 * self.blocks.len()
    }
}

impl Block {
    fn of<A>(steps: &[Step<A>], outputs: &[usize], own_inputs: &[Option<Signal>]) -> Self {
        let mut is_reached = vec![false; steps.len()];
        outputs.iter().for_each(|&step| is_reached[step] = true);
        let (mut edges, mut inputs) = (Vec::with_capacity(32), Vec::with_capacity(16));
        for step in (0..steps.len()).rev() {
            if !is_reached[step] {
                continue;
            }
            inputs.extend(own_inputs[step].map(|input| (input, step)));
            for (side, operand) in (0..).zip(steps[step].operands().into_iter().flatten()) {
                let is_first = !std::mem::replace(&mut is_reached[operand], true);
                let is_unit = matches!(
                    (&steps[step], side),
                    (Step::Sum(..) | Step::Offset(..), _) | (Step::Difference(..), 0)
                );
                edges.push(Edge {
                    step: step as u32,
                    operand: operand as u32,
                    side,
                    is_first,
                    is_unit,
                });
            }
        }
        inputs.sort_unstable();
        let (inputs, owners) = inputs.into_iter().unzip();
        Self { steps: outputs.to_vec(), edges, inputs, owners, ..Self::default() }
    }
}
