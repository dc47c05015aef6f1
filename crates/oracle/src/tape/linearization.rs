//! A tape at one point: each step's value, and each output's slope by each input.

use truearc_math::expression::Step;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_math::num::real::Real;

use super::grade::{Fine, Grade, Plain};
use super::layout::{FIRST_VARIABLE, Layout, Signal};
use super::program::Tape;
use crate::margins::PANEL_ROUNDING;

/// A step's slopes by its two operands, and by its own input.
type Partials = [Dd; 3];
const OWN: usize = 2;
const ONE: Dd = Dd::new(1.0, 0.0);

#[derive(Clone)]
pub(super) struct Linearization<A> {
    /// The value of each of the tape's variables. Those of exponentials follow from the time.
    pub(super) point: Vec<Real<A>>,
    pub(super) values: Vec<Real<A>>,
    /// For each step, the size of all that cancels in it. Its error is [`PANEL_ROUNDING`] times that.
    pub(super) magnitudes: Vec<f64>,
    /// For each block and each of its inputs, the slopes of the four outputs. They have all their
    /// digits only in a double-double.
    pub(super) matrix: Vec<Compensated>,
    partials: Vec<Partials>,
    adjoints: Vec<Compensated>,
}

#[inline(always)]
fn magnitude<A: Kernels>(constant: &Ball<A>) -> f64 {
    constant.value.size() + constant.radius * (1.0 / PANEL_ROUNDING)
}

/// It stays finite for a number that is below the range of `f64`.
#[inline(always)]
fn inverse<A: Kernels>(divisor: &Real<A>) -> Dd {
    let divisor = divisor.narrowed();
    ONE / if divisor.hi.abs() < f64::MIN_POSITIVE { f64::MIN_POSITIVE.into() } else { divisor }
}

impl<A: Kernels> Linearization<A> {
    pub(super) fn new(tape: &Tape<A>, layout: &Layout) -> Self {
        let count = tape.steps.len();
        let steady = |step: &Step<A>| match step {
            Step::Scaled(_, factor) => [factor.value.narrowed(), ONE, ONE],
            Step::Difference(..) => [ONE, -ONE, ONE],
            _ => [ONE; 3],
        };
        Self {
            point: vec![Real::zero(); tape.variables.len()],
            values: vec![Real::zero(); count],
            magnitudes: vec![0.0; count],
            matrix: vec![Compensated::ZERO; layout.columns],
            partials: tape.steps.iter().map(steady).collect(),
            adjoints: vec![Compensated::ZERO; count],
        }
    }

    /// Brings all else up to date with the point. Unless it `is_fine`, the matrix has only the
    /// slopes of the rates, and no low words.
    #[inline(never)]
    pub(super) fn update(&mut self, tape: &Tape<A>, layout: &Layout, is_fine: bool) {
        A::fastest(
            #[inline(always)]
            || {
                for (place, step) in tape.steps.iter().enumerate() {
                    (self.values[place], self.magnitudes[place]) = self.take(tape, place, step);
                }
            },
        );
        for (value, &step) in self.point[tape.indices.len()..].iter_mut().zip(&tape.exponentials) {
            *value = self.values[step].clone();
        }
        fill_matrix(layout, is_fine, &self.partials, &mut self.adjoints, &mut self.matrix);
    }

    /// Sets those of a step's partials that vary, and returns its value and magnitude.
    #[inline(always)]
    fn take(&mut self, tape: &Tape<A>, place: usize, step: &Step<A>) -> (Real<A>, f64) {
        let (values, magnitudes) = (&self.values, &self.magnitudes);
        let partials = &mut self.partials[place];
        match *step {
            Step::Constant(ref constant) => (constant.value.clone(), magnitude(constant)),
            Step::Variable(index) => {
                let value = &self.point[tape.places[index].expect("what is read is on the tape")];
                (value.clone(), value.size())
            }
            Step::Offset(a, ref term) => {
                (&values[a] + &term.value, magnitudes[a] + magnitude(term))
            }
            Step::Scaled(a, ref by) => (&values[a] * &by.value, magnitudes[a] * magnitude(by)),
            Step::Sum(a, b) => (&values[a] + &values[b], magnitudes[a] + magnitudes[b]),
            Step::Difference(a, b) => (&values[a] - &values[b], magnitudes[a] + magnitudes[b]),
            Step::Product(a, b) => {
                let (x, y) = (&values[a], &values[b]);
                [partials[0], partials[1]] = [y.narrowed(), x.narrowed()];
                (x * y, magnitudes[a] * y.size() + magnitudes[b] * x.size())
            }
            // q b = a, so b₀ qₙ = aₙ - q₀ bₙ - the inner sum of q and b.
            Step::Quotient(a, b) => {
                let (quotient, inverse) = (&values[a] / &values[b], inverse(&values[b]));
                *partials = [inverse, -(quotient.narrowed() * inverse), -inverse];
                let magnitude = magnitudes[a] + magnitudes[b] * quotient.size();
                (quotient, magnitude * inverse.hi.abs())
            }
            // s s = a, so 2 s₀ sₙ = aₙ - the inner sum of s and s.
            Step::Root(a) => {
                let root = values[a].sqrt();
                let half_inverse = inverse(&root).scaled(0.5);
                [partials[0], partials[OWN]] = [half_inverse, -half_inverse];
                let magnitude = magnitudes[a] * half_inverse.hi + root.size();
                (root, magnitude)
            }
            Step::Absolute(a) => {
                partials[0] = if values[a] < 0.0 { -ONE } else { ONE };
                (values[a].abs(), magnitudes[a])
            }
            Step::Exponential(a, _) => {
                let value = A::exp(&values[a]);
                let magnitude = value.size() * (1.0 + magnitudes[a]);
                (value, magnitude)
            }
            Step::InnerSum { .. } => (Real::zero(), 0.0),
        }
    }

    /// Visits the slope of a signal by each of the system's variables, by its place on the tape. One
    /// may come more than once.
    #[inline(always)]
    pub(super) fn visit_slopes(
        &self,
        tape: &Tape<A>,
        layout: &Layout,
        signal: Signal,
        mut visit: impl FnMut(usize, f64),
    ) {
        let mut by_variable = |place: usize, slope: f64| match tape.clock {
            _ if place < tape.indices.len() => visit(place, slope),
            Some(clock) => {
                visit(clock, slope * self.values[tape.variables[place].rate].approximate())
            }
            None => {}
        };
        let Some(output) = (signal as usize).checked_sub(layout.first_output) else {
            if let Some(place) = (signal as usize).checked_sub(FIRST_VARIABLE) {
                by_variable(place, 1.0);
            }
            return;
        };
        let block = &layout.blocks[output / 4];
        for (&input, column) in block.inputs.iter().zip(&self.matrix[block.first_column..]) {
            let place = input as usize - FIRST_VARIABLE;
            if place >= tape.variables.len() {
                break;
            }
            by_variable(place, column.hi.0[output % 4]);
        }
    }
}

/// The chain rule backwards, for the four outputs of a block at once.
#[inline(never)]
fn fill_matrix(
    layout: &Layout,
    is_fine: bool,
    partials: &[Partials],
    adjoints: &mut [Compensated],
    matrix: &mut [Compensated],
) {
    with_simd!(|simd| if is_fine {
        chain(Fine(simd), layout, partials, adjoints, matrix);
        for column in matrix {
            *column = simd.normalized(*column);
        }
    } else {
        chain(Plain(simd), layout, partials, adjoints, matrix)
    })
}

#[inline(always)]
fn chain<G: Grade>(
    grade: G,
    layout: &Layout,
    partials: &[Partials],
    adjoints: &mut [Compensated],
    matrix: &mut [Compensated],
) {
    for block in &layout.blocks {
        if !(G::IS_FINE || block.has_rate) {
            continue;
        }
        for (lane, &step) in block.steps.iter().enumerate() {
            adjoints[step] = Compensated::exact(Quad::UNITS[lane % 4]);
        }
        for edge in &block.edges {
            let (step, operand) = (edge.step as usize, edge.operand as usize);
            let mut passed = adjoints[step];
            if !edge.is_unit {
                passed = grade.product(
                    passed,
                    Compensated::splat(partials[step][usize::from(edge.side) % 2]),
                );
            }
            adjoints[operand] =
                if edge.is_first { passed } else { grade.sum(adjoints[operand], passed) };
        }
        for (column, &owner) in matrix[block.first_column..].iter_mut().zip(&block.owners) {
            *column = grade.product(adjoints[owner], Compensated::splat(partials[owner][OWN]));
        }
    }
}
