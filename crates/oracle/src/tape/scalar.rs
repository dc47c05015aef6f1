//! A tape's recurrence in any arithmetic, step by step.

use truearc_math::expression::Step;
use truearc_math::kernels::Kernels;
use truearc_math::num::precision::with_precision;
use truearc_math::num::quad::Quad;
use truearc_math::num::real::Real;

use super::linearization::Linearization;
use super::program::Tape;
use crate::margins::{
    LARGEST_TERM, LAST_TERMS, LEAST_TERM_BITS, SPARED_EACH, SPARED_MARGIN, TAIL_BITS, WHOLE_TERMS,
};

/// A variable's size is judged from so many first terms. It may start from rest, and with no force.
const LEADING_TERMS: usize = 6;

/// The bits that term n does without, since it is so small on a panel.
fn spared_bits<A: Kernels>(n: usize) -> i32 {
    let wanted = SPARED_EACH * (n as i32 - WHOLE_TERMS);
    wanted.min(A::precision() - LEAST_TERM_BITS).max(0)
}

#[derive(Clone)]
pub(super) struct Scalar<A> {
    pub(super) variables: Vec<Vec<Real<A>>>,
    pub(super) steps: Vec<Vec<Real<A>>>,
}

impl<A: Kernels> Scalar<A> {
    pub(super) fn new(tape: &Tape<A>) -> Self {
        let (variables, steps) = (tape.variables.len(), tape.steps.len());
        Self { variables: vec![Vec::new(); variables], steps: vec![Vec::new(); steps] }
    }

    /// The series to `order`, in powers of the time over 2^`exponent`.
    pub(super) fn expand(
        &mut self,
        tape: &Tape<A>,
        start: &Linearization<A>,
        order: usize,
        exponent: i32,
    ) {
        let all = self.variables.iter_mut().chain(&mut self.steps);
        for (terms, value) in all.zip(start.point.iter().chain(&start.values)) {
            terms.clear();
            terms.push(value.clone());
        }
        for n in 1..=order {
            with_precision((A::precision() - spared_bits::<A>(n)) as u32, || {
                for (terms, variable) in self.variables.iter_mut().zip(&tape.variables) {
                    terms.push((&self.steps[variable.rate][n - 1] / n as f64).shifted(exponent));
                }
                for place in (0..tape.steps.len()).filter(|_| n < order) {
                    let term = self.term(tape, place, n, exponent);
                    self.steps[place].push(term);
                }
            });
        }
    }

    fn term(&self, tape: &Tape<A>, place: usize, n: usize, exponent: i32) -> Real<A> {
        let (steps, own) = (&self.steps, &self.steps[place]);
        match tape.steps[place] {
            Step::Constant(_) => Real::zero(),
            Step::Variable(_) | Step::Exponential(..) => self.variables
                [tape.place_of(place).expect("what is read is on the tape")][n]
                .clone(),
            Step::Offset(a, _) => steps[a][n].clone(),
            Step::Scaled(a, ref factor) => &steps[a][n] * &factor.value,
            Step::Sum(a, b) => &steps[a][n] + &steps[b][n],
            Step::Difference(a, b) => &steps[a][n] - &steps[b][n],
            Step::Product(a, b) if a == b => A::convolve_self(&steps[a]),
            Step::Product(a, b) => A::convolve(&steps[a], &steps[b]),
            Step::Quotient(a, b) => {
                (&steps[a][n] - A::convolve(&steps[b][1..], own)) / &steps[b][0]
            }
            Step::Root(a) => (&steps[a][n] - A::convolve_self(&own[1..])).shifted(-1) / &own[0],
            Step::Absolute(a) if steps[a][0] < 0.0 => -&steps[a][n],
            Step::Absolute(a) => steps[a][n].clone(),
            Step::InnerSum { of, lag } => {
                A::convolve_self(&steps[of][n.min(lag + 1)..n]).shifted(-exponent * lag as i32)
            }
        }
    }

    /// log2 of about the longest panel on which each judged variable's last terms are below the
    /// working precision, beside its size. That is as in [`Packed::reach`], for a `guess` in bits.
    ///
    /// [`Packed::reach`]: super::packed::Packed::reach
    pub(super) fn reach(&self, floors: &[Quad], guess: f64) -> f64 {
        let mut reach = f64::INFINITY;
        for (terms, &floor) in self.variables.iter().zip(floors.iter().flat_map(|it| &it.0)) {
            let leading = terms[..LEADING_TERMS].iter().zip(0..);
            let sizes = leading.map(|(term, n)| term.bits() + guess * f64::from(n));
            let size = sizes.fold(libm::log2(floor) + guess, f64::max);
            let within = |n: usize, bits: i32| {
                let term = terms[n].bits();
                if term.is_finite() {
                    (size - f64::from(bits) - term) / n as f64
                } else {
                    f64::INFINITY
                }
            };
            let last = (0..LAST_TERMS).map(|back| {
                within(terms.len() - 1 - back, A::precision() - TAIL_BITS * (1 + back as i32))
            });
            let shortened = (0..terms.len()).filter(|&n| spared_bits::<A>(n) > 0);
            let shortened = shortened.map(|n| within(n, spared_bits::<A>(n) + SPARED_MARGIN));
            if size.is_finite() {
                reach = last.chain(shortened).fold(reach, f64::min).min(within(LARGEST_TERM, 0));
            }
        }
        reach
    }
}

/// Writes a series into one lane, in plain `f64` and in powers of its argument over `scale`.
pub(super) fn roughen<A: Kernels>(terms: &[Real<A>], scale: f64, rough: &mut [Quad], lane: usize) {
    let (step, mut power, mut exponent) = (libm::frexp(scale), 1.0, 0);
    for (term, four) in terms.iter().zip(rough) {
        four.0[lane] = term.shifted(exponent).approximate() * power;
        let (fraction, carry) = libm::frexp(power * step.0);
        (power, exponent) = (fraction, exponent + step.1 + carry);
    }
}
