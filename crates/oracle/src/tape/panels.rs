//! The series of one panel after another, and values from them.

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Compensated, Quad, Simd};
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;

use super::series::{Series, fill_values};
use crate::margins::Aim;

#[derive(Clone, Debug)]
pub(crate) struct Start<A> {
    /// The time since the first panel's start.
    pub(crate) offset: Real<A>,
    /// The series are in powers of the time since this one's, over 2 to this power.
    pub(crate) exponent: i32,
}

#[derive(Debug)]
pub(crate) struct Panels<A> {
    pub(crate) starts: Vec<Start<A>>,
    aim: Aim,
    /// The number of variables that are kept.
    count: usize,
    /// A double-double keeps them by fours, and any other arithmetic one by one.
    packed: Vec<Quad>,
    scalar: Vec<Polynomial<A>>,
}

impl<A: Kernels> Panels<A> {
    pub(super) fn new(aim: Aim, count: usize, expected: usize) -> Self {
        let room = if A::IS_DD { expected * count.div_ceil(4) * aim.stride() } else { 0 };
        let (starts, packed) = (Vec::with_capacity(expected), Vec::with_capacity(room));
        Self { starts, aim, count, packed, scalar: Vec::new() }
    }

    /// The number of fours that the variables take.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.count.div_ceil(4)
    }

    pub(super) fn push_packed(&mut self, offset: Real<A>, exponent: i32, terms: &[Quad]) {
        self.starts.push(Start { offset, exponent });
        self.packed.extend_from_slice(&terms[..self.width() * self.aim.stride()]);
    }

    pub(super) fn push_scalar(&mut self, offset: Real<A>, exponent: i32, terms: &[Vec<Real<A>>]) {
        self.starts.push(Start { offset, exponent });
        self.scalar.extend(terms[..self.count].iter().cloned().map(Polynomial));
    }

    /// Gives back room that was taken for far more panels than came.
    pub(crate) fn trim(&mut self) {
        if self.packed.capacity() > 2 * self.packed.len() {
            self.packed = self.packed.clone();
        }
    }

    /// The number of terms held, as a measure of memory.
    pub(crate) fn terms(&self) -> usize {
        2 * self.packed.len() + self.scalar.len() * self.aim.stride()
    }

    /// As [`Panels::terms`], for each variable.
    pub(crate) fn terms_each(&self) -> usize {
        self.terms().div_ceil(self.count)
    }

    /// The panel in force so long after the start, and the argument of its series then.
    #[inline(always)]
    pub(crate) fn locate(&self, elapsed: &Real<A>) -> (usize, Real<A>) {
        let panel = self.starts[1..].partition_point(|start| start.offset <= *elapsed);
        let Start { offset, exponent } = &self.starts[panel];
        (panel, (elapsed - offset).shifted(-exponent))
    }

    #[inline(always)]
    fn series(&self, panel: usize, four: usize) -> Series<'_> {
        Series::among(&self.packed, &self.aim, panel * self.width() + four)
    }

    /// The series of the variable in one place.
    pub(crate) fn polynomial(&self, panel: usize, place: usize) -> Polynomial<A> {
        if !A::IS_DD {
            return self.scalar[panel * self.count + place].clone();
        }
        let (Series { terms, lows }, lane) = (self.series(panel, place / 4), place % 4);
        let term = |(n, term): (usize, &Quad)| {
            let low = lows.get(n).map_or(0.0, |low| low.0[lane]);
            Real(A::of_dd(Dd::sum(term.0[lane], low)))
        };
        Polynomial(terms.iter().enumerate().map(term).collect())
    }

    /// Visits the terms of the variable in one place, the last first, to the precision of `f64`.
    #[inline(always)]
    pub(crate) fn visit_rough_terms(&self, panel: usize, place: usize, mut visit: impl FnMut(f64)) {
        if !A::IS_DD {
            let terms = self.scalar[panel * self.count + place].0.iter();
            return terms.rev().for_each(|term| visit(term.approximate()));
        }
        let (Series { terms, lows }, lane) = (self.series(panel, place / 4), place % 4);
        for (n, term) in terms.iter().enumerate().rev() {
            visit(term.0[lane] + lows.get(n).map_or(0.0, |low| low.0[lane]));
        }
    }

    /// The value of the variable in one place.
    pub(crate) fn value(&self, panel: usize, place: usize, x: &Real<A>) -> Real<A> {
        let mut value = Real::zero();
        self.fill(panel, place, x, std::slice::from_mut(&mut value));
        value
    }

    /// The values of the variables from the place `first` on.
    pub(crate) fn fill(&self, panel: usize, first: usize, x: &Real<A>, values: &mut [Real<A>]) {
        if A::IS_DD {
            let packed = &self.packed[panel * self.width() * self.aim.stride()..];
            return fill_values(packed, &self.aim, first, x, values);
        }
        for (value, terms) in values.iter_mut().zip(&self.scalar[panel * self.count + first..]) {
            *value = terms.at(x);
        }
    }

    /// The variable in one place at the start of a panel, to about the precision of `f64`.
    pub(crate) fn first(&self, panel: usize, place: usize) -> Real<A> {
        if !A::IS_DD {
            return self.scalar[panel * self.count + place].0[0].clone();
        }
        Real::of(self.series(panel, place / 4).terms[0].0[place % 4])
    }

    /// The derivative by the time of the variable in one place, to a few digits.
    pub(crate) fn rate(&self, panel: usize, place: usize, x: &Real<A>) -> f64 {
        const TERMS: usize = 16;
        let exponent = self.starts[panel].exponent;
        if !A::IS_DD {
            let terms = &self.scalar[panel * self.count + place].0;
            let slope = Polynomial(terms[..terms.len().min(2 * TERMS)].to_vec()).derivative().at(x);
            return slope.shifted(-exponent).approximate();
        }
        let (terms, x) = (&self.series(panel, place / 4).terms[..TERMS], x.approximate());
        let step = |[value, slope]: [f64; 2], term: &Quad| {
            [value * x + term.0[place % 4], slope * x + value]
        };
        terms.iter().rev().fold([0.0; 2], step)[1] * power_of_two(-exponent)
    }
}

impl Panels<Dd> {
    /// What abridging adds to the errors of four variables, for arguments up to `x`.
    #[inline(always)]
    pub(crate) fn abridging_error(
        &self,
        simd: impl Simd,
        panel: usize,
        four: usize,
        x: f64,
    ) -> Quad {
        self.series(panel, four).abridging_error(simd, self.aim.abridged, x)
    }

    /// The values of four variables at `N` arguments, not yet normalized.
    #[inline(always)]
    pub(crate) fn values<const N: usize>(
        &self,
        simd: impl Simd,
        panel: usize,
        four: usize,
        points: &[Compensated; N],
        is_abridged: bool,
    ) -> [Compensated; N] {
        let whole = self.series(panel, four);
        if is_abridged { whole.abridged(self.aim.abridged) } else { whole }.at(simd, points)
    }
}
