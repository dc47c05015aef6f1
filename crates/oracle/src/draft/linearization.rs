//! A tape at the start of a panel: each step's value, and its slope by each input.

use truearc_math::expression::Step;
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};

use super::tape::Tape;
use crate::margins::DRAFT_ROUNDING;

pub(super) struct Linearization {
    pub(super) values: Vec<Dd>,
    /// For each step, the size of all that cancels in it. Its error is [`DRAFT_ROUNDING`] of that.
    pub(super) magnitudes: Vec<f64>,
    /// For each of the tape's blocks and each of its inputs, the slopes of the four outputs.
    pub(super) matrix: Vec<Compensated>,
    /// A row of `width` for each step, and then a row of zeros.
    slopes: Vec<Compensated>,
    width: usize,
    /// For each step, a bit for each four of inputs that it depends on.
    used: Vec<u32>,
}

const UNIT_VECTORS: [Quad; 4] = [
    Quad([1.0, 0.0, 0.0, 0.0]),
    Quad([0.0, 1.0, 0.0, 0.0]),
    Quad([0.0, 0.0, 1.0, 0.0]),
    Quad([0.0, 0.0, 0.0, 1.0]),
];

#[inline(always)]
fn magnitude(constant: &Ball<Dd>) -> f64 {
    constant.value.size() + constant.radius * (power_of_two(-106) / DRAFT_ROUNDING)
}

impl Linearization {
    pub(super) fn new(tape: &Tape) -> Self {
        let (count, width) = (tape.steps.len(), tape.width());
        let fours = |inputs: &u128| {
            (0..width)
                .fold(0, |used, four| used | u32::from(inputs >> (4 * four) & 15 != 0) << four)
        };
        Self {
            values: vec![Dd::default(); count],
            magnitudes: vec![0.0; count],
            matrix: Vec::with_capacity(tape.blocks.iter().map(|block| block.inputs.len()).sum()),
            slopes: vec![Compensated::ZERO; (count + 1) * width],
            width,
            used: tape.dependencies.iter().map(fours).collect(),
        }
    }

    /// The slopes of a step by four of the inputs, to a few digits.
    #[inline(always)]
    pub(super) fn slopes(&self, step: usize, four: usize) -> Quad {
        self.slopes[step * self.width + four].hi
    }

    /// Moves to a point, whose variables are given by fours.
    #[inline(never)]
    pub(super) fn move_to(&mut self, tape: &Tape, point: &[Compensated]) {
        with_simd!(|simd| {
            for place in 0..tape.steps.len() {
                (self.values[place], self.magnitudes[place]) = self.take(simd, tape, place, point);
            }
            self.fill_matrix(simd, tape);
        })
    }

    /// Sets the slopes of one step, and returns its value and magnitude.
    #[inline(always)]
    fn take(
        &mut self,
        simd: impl Simd,
        tape: &Tape,
        place: usize,
        point: &[Compensated],
    ) -> (Dd, f64) {
        let (values, magnitudes, width) = (&self.values, &self.magnitudes, self.width);
        let (earlier, row) = self.slopes.split_at_mut(place * width);
        let own = usize::from(tape.own_inputs[place]);
        let own_slopes = |four: usize| {
            Compensated::exact(if four == own / 4 { UNIT_VECTORS[own % 4] } else { Quad::ZERO })
        };
        // Sets each four of slopes that can differ from zero. `slopes(a)` is that four of step a.
        macro_rules! chain {
            (|$four:ident, $slopes:ident| $rule:expr) => {{
                let mut used = self.used[place];
                while used != 0 {
                    let $four = used.trailing_zeros() as usize;
                    let $slopes = |step: usize| earlier[step * width + $four];
                    row[$four] = $rule;
                    used &= used - 1;
                }
            }};
        }
        match tape.steps[place] {
            Step::Constant(ref constant) => (constant.value.0, magnitude(constant)),
            Step::Variable(_) => {
                row[own / 4] = own_slopes(own / 4);
                let value = point[own / 4].lane(own % 4);
                (value, value.hi.abs())
            }
            Step::Sum(a, b) => {
                chain!(|four, slopes| simd.sum(slopes(a), slopes(b)));
                (values[a] + values[b], magnitudes[a] + magnitudes[b])
            }
            Step::Scaled(a, ref factor) => {
                chain!(|four, slopes| simd.product(slopes(a), Compensated::splat(factor.value.0)));
                (values[a] * factor.value.0, magnitudes[a] * magnitude(factor))
            }
            Step::Product(a, b) => {
                let (x, y) = (values[a], values[b]);
                chain!(|four, slopes| {
                    let mut sum = simd.sum(
                        simd.product(slopes(a), Compensated::splat(y)),
                        simd.product(slopes(b), Compensated::splat(x)),
                    );
                    sum.hi = simd.add(sum.hi, own_slopes(four).hi);
                    sum
                });
                (x * y, magnitudes[a] * y.hi.abs() + magnitudes[b] * x.hi.abs())
            }
            // q b = a, so b₀ qₙ = aₙ - q₀ bₙ - the inner sum of q and b.
            Step::Quotient(a, b) => {
                let (quotient, inverse) = (values[a] / values[b], Dd::from(1.0) / values[b]);
                chain!(|four, slopes| {
                    let mut sum =
                        simd.sum(slopes(a), simd.product(slopes(b), Compensated::splat(-quotient)));
                    sum.hi = simd.sub(sum.hi, own_slopes(four).hi);
                    simd.product(sum, Compensated::splat(inverse))
                });
                (quotient, (magnitudes[a] + magnitudes[b] * quotient.hi.abs()) * inverse.hi.abs())
            }
            // s s = a, so 2 s₀ sₙ = aₙ - the inner sum of s and s.
            Step::Root(a) => {
                let root = values[a].sqrt();
                let half_inverse = Dd::from(0.5) / root;
                chain!(|four, slopes| {
                    let mut sum = slopes(a);
                    sum.hi = simd.sub(sum.hi, own_slopes(four).hi);
                    simd.product(sum, Compensated::splat(half_inverse))
                });
                (root, 2.0 * magnitudes[a] * half_inverse.hi)
            }
        }
    }

    #[inline(always)]
    fn fill_matrix(&mut self, simd: impl Simd, tape: &Tape) {
        self.matrix.clear();
        for block in &tape.blocks {
            let row = |lane: usize| {
                let step = block.steps.get(lane).copied().unwrap_or(tape.steps.len());
                &self.slopes[step * self.width..][..self.width]
            };
            let [a, b, c, d] = [row(0), row(1), row(2), row(3)];
            for &input in &block.inputs {
                let (four, lane) = (usize::from(input / 4), usize::from(input % 4));
                let slope = |row: &[Compensated]| row[four].lane(lane);
                let column = Compensated::of([slope(a), slope(b), slope(c), slope(d)]);
                self.matrix.push(simd.normalized(column));
            }
        }
    }
}
