//! A body's path: a polynomial in time for each variable, on one piece after another.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::margins::ROUNDING;
use truearc_math::num::ball::Ball;
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::num::unbounded::Unbounded;
use truearc_math::polynomial::Polynomial;
use truearc_model::geometry::margins::BOX_LEEWAY;

use super::pose::{Pose, SLOTS};
use crate::tape::Panels;

/// A parabola with double-double terms and an `f64` argument, all of a moderate size, fits in these.
const EXACT_BITS: u32 = 2048;

pub(super) enum Terms<A> {
    Parabola(Polynomial<A>),
    /// One panel of an island, and the variable's place in it.
    Panel(Arc<Panels<A>>, usize),
}

/// A variable, in powers of the time since `start` over 2^`exponent`.
pub(super) struct Series<A> {
    pub(super) start: Real<A>,
    pub(super) exponent: i32,
    pub(super) terms: Terms<A>,
    /// The errors of the first terms.
    pub(super) radii: [f64; JUDGED_ORDERS],
}

pub(super) struct Piece<A> {
    pub(super) start: Real<A>,
    /// The error of that time, if the motion changes then.
    pub(super) doubt: f64,
    /// Whether it starts a flight.
    pub(super) is_first: bool,
    /// A variable with none is zero. A parabola is shared by all the pieces of a flight.
    pub(super) series: [Option<Arc<Series<A>>>; SLOTS],
}

/// A variable over a stretch of time, in plain `f64`.
#[derive(Clone, Copy, Default)]
pub(super) struct Rough {
    /// Its value in the middle, and what its slope there adds by the end.
    pub(super) middle: f64,
    pub(super) drift: f64,
    /// The most that it strays from that line.
    pub(super) bend: f64,
}

impl<A: Kernels> Series<A> {
    fn panel(&self) -> Option<(&Panels<A>, usize)> {
        if let Terms::Panel(panels, place) = &self.terms { Some((panels, *place)) } else { None }
    }

    fn ball(&self, n: usize, term: Real<A>) -> Ball<A> {
        Ball { value: term, radius: self.radii.get(n).copied().unwrap_or(0.0) }
    }

    pub(super) fn argument(&self, time: &Real<A>) -> Ball<A> {
        if *time == self.start {
            return Ball::exact(0.0);
        }
        let [time, start] = [time, &self.start].map(|it| Ball { value: it.clone(), radius: 0.0 });
        let Ball { value, radius } = time.sum(&start.negated());
        Ball { value: value.shifted(-self.exponent), radius: libm::scalbn(radius, -self.exponent) }
    }

    pub(super) fn at(&self, time: &Real<A>) -> Ball<A> {
        match &self.terms {
            Terms::Parabola(Polynomial(terms)) => {
                let balls = terms.iter().enumerate().map(|(n, term)| self.ball(n, term.clone()));
                let step = |sum: Ball<A>, term| sum.product(&self.argument(time)).sum(&term);
                balls.rev().reduce(step).unwrap_or(Ball::exact(0.0))
            }
            Terms::Panel(panels, place) => {
                let x = self.argument(time).value;
                self.with_error(panels.value(0, *place, &x), &x)
            }
        }
    }

    /// The `value` that a panel has at `x`.
    #[inline(always)]
    fn with_error(&self, value: Real<A>, x: &Real<A>) -> Ball<A> {
        if x.is_zero() {
            return self.ball(0, value);
        }
        let inherited = self.radii.iter().rev().fold(0.0, |sum, radius| sum * x.size() + radius);
        Ball { radius: inherited + 2.0 * ROUNDING * value.size(), value }
    }

    /// The nearest `f64` to 2^`exponent` times the value, if that can be computed with no error.
    pub(super) fn exactly_at(&self, time: &Real<A>, exponent: i32) -> Option<f64> {
        let Terms::Parabola(parabola) = &self.terms else { return None };
        (A::IS_DD && self.radii == [0.0; JUDGED_ORDERS]).then(|| {
            with_precision(EXACT_BITS, || {
                let wide = |it: &Real<A>| Real(Unbounded::of_dd(it.narrowed()));
                let x = (wide(time) - wide(&self.start)).shifted(-self.exponent);
                let terms = parabola.0.iter().rev();
                terms.fold(Real::zero(), |sum, it| sum * &x + wide(it)).shifted(exponent).rounded()
            })
        })
    }

    /// The derivative by the time, to a few digits.
    pub(super) fn rate(&self, time: &Real<A>) -> f64 {
        let x = self.argument(time).value;
        match &self.terms {
            Terms::Parabola(parabola) => parabola.rough_at(x.approximate())[1],
            Terms::Panel(panels, place) => panels.rate(0, *place, &x),
        }
    }

    /// In powers of the time since `origin` over 2^`exponent`.
    fn about(&self, origin: &Real<A>, exponent: i32) -> Expr<A> {
        let Polynomial(terms) = match &self.terms {
            Terms::Parabola(parabola) => parabola.clone(),
            Terms::Panel(panels, place) => panels.polynomial(0, *place),
        };
        let balls = terms.into_iter().enumerate().map(|(n, term)| self.ball(n, term));
        let (mut terms, shift): (Vec<Ball<A>>, _) = (balls.collect(), self.argument(origin));
        for done in (0..terms.len()).filter(|_| !shift.is_exactly(0.0)) {
            for n in (done..terms.len() - 1).rev() {
                terms[n] = terms[n].sum(&terms[n + 1].product(&shift));
            }
        }
        let mut terms = terms.into_iter().enumerate().map(|(n, Ball { value, radius })| {
            let bits = n as i32 * (exponent - self.exponent);
            Ball { value: value.shifted(bits), radius: libm::scalbn(radius, bits) }
        });
        let first = terms.next().unwrap_or(Ball::exact(0.0));
        if terms.len() == 0 {
            Expr::Constant(first)
        } else {
            Expr::polynomial_variable(0, first, terms)
        }
    }

    fn rough(&self, [early, late]: [f64; 2]) -> Rough {
        let (start, unit) = (self.start.approximate(), libm::scalbn(1.0, -self.exponent));
        let (middle, half) = (((early + late) / 2.0 - start) * unit, (late - early) / 2.0 * unit);
        let (mut own, mut bound, last) = ([0.0; 2], [0.0; 3], middle.abs() + half);
        let mut take = |term: f64| {
            own = [own[0] * middle + term, own[1] * middle + own[0]];
            bound =
                [0, 1, 2].map(|n| bound[n] * last + if n == 0 { term.abs() } else { bound[n - 1] });
        };
        match &self.terms {
            Terms::Parabola(parabola) => {
                parabola.0.iter().rev().for_each(|it| take(it.approximate()))
            }
            Terms::Panel(panels, place) => panels.visit_rough_terms(0, *place, take),
        }
        let leeway = BOX_LEEWAY * (bound[0] + bound[1] * late * unit);
        Rough { middle: own[0], drift: own[1] * half, bend: bound[2] * half * half + leeway }
    }
}

impl<A: Kernels> Piece<A> {
    /// Visits each variable that has a series. Those of the panel are summed side by side.
    #[inline(always)]
    pub(super) fn visit_at(
        &self,
        time: &Real<A>,
        mut visit: impl FnMut(usize, &Series<A>, Ball<A>),
    ) {
        let mut taped = self.series.iter().flatten().filter_map(|it| Some((it, it.panel()?)));
        let (mut values, mut first, mut x): ([Real<A>; SLOTS], _, _) =
            (from_fn(|_| Real::zero()), 0, Real::zero());
        if let Some((series, (panels, place))) = taped.next() {
            let last = taped.next_back().map_or(place, |(_, (_, last))| last);
            let argument = (time - &series.start).shifted(-series.exponent);
            panels.fill(0, place, &argument, &mut values[..=last - place]);
            (first, x) = (place, argument);
        }
        for (slot, series) in self.series.iter().enumerate() {
            let Some(series) = series else { continue };
            let ball = match &series.terms {
                Terms::Parabola(Polynomial(terms)) if terms.len() == 1 => {
                    series.ball(0, terms[0].clone())
                }
                Terms::Panel(_, place) => series.with_error(values[place - first].clone(), &x),
                Terms::Parabola(_) => series.at(time),
            };
            visit(slot, series, ball);
        }
    }

    /// The position between two times.
    pub(super) fn rough(&self, times: [f64; 2]) -> [Rough; 3] {
        from_fn(|axis| self.series[axis].as_ref().map_or_else(Rough::default, |it| it.rough(times)))
    }

    /// The least exponent of a series that is no parabola.
    pub(super) fn exponent(&self) -> Option<i32> {
        self.series.iter().flatten().filter(|it| it.panel().is_some()).map(|it| it.exponent).min()
    }

    /// The first `slots` variables, in powers of the time since `origin` over 2^`exponent`.
    pub(super) fn about(&self, origin: &Real<A>, exponent: i32, slots: usize) -> Pose<A> {
        let [start, unit] =
            [origin.clone(), Real::power_of_two(exponent)].map(|value| Ball { value, radius: 0.0 });
        Pose::from_fn(&Expr::polynomial_variable(0, start, [unit].into_iter()), |slot| {
            let series = self.series[slot].as_ref().filter(|_| slot < slots);
            series.map_or(Expr::of(0.0), |series| series.about(origin, exponent))
        })
    }

    /// About the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let term = size_of::<Real<A>>() + if A::IS_DD { 0 } else { A::precision() as usize / 8 };
        let own = self.series.iter().flatten().filter(|series| series.start == self.start);
        let own = own.map(|series| match &series.terms {
            Terms::Parabola(parabola) => parabola.0.len(),
            Terms::Panel(panels, _) => panels.terms_each(),
        });
        let own = own.map(|terms| size_of::<Series<A>>() + terms * term);
        size_of::<Self>() + own.sum::<usize>()
    }
}
