//! Finding the first guard to fall on a piece. Each is a polynomial there, so nothing is sampled.

use std::cmp::Ordering;

use truearc_math::expression::vector::{self, Vec3, dot};
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::margins::ROUNDING;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Descent;

use super::guard::{GuardId, Zeros};
use super::solver::Trigger;
use super::touch::Touch;
use crate::judge::Judge;
use crate::law::{order, reach_beside};
use crate::solver::{Watched, leading};

/// What an instant has found out about the guards. Between panels there is nothing.
#[derive(Default)]
pub(super) struct Known {
    /// Terms that are zero, and terms that are no tie if they seem to be.
    pub(super) starts: Zeros,
    pub(super) expected: Zeros,
    /// Gaps of features that are touched but cannot act.
    pub(super) inert: Vec<GuardId>,
    pub(super) is_fresh: bool,
}

/// How a guard starts.
#[derive(PartialEq)]
pub(super) enum Start {
    Watched,
    StaysZero,
    /// It falls at once, though an instant has just found that it does not.
    Broken,
}

/// Arguments are the time from now over 2^`exponent`.
pub(super) struct Watch<'a, A> {
    pub(super) judge: &'a Judge,
    pub(super) known: &'a Known,
    pub(super) exponent: i32,
    pub(super) end: Real<A>,
    pub(super) trigger: Option<Trigger<A>>,
}

impl<A: Kernels> Watch<'_, A> {
    fn end_at(&mut self, x: Real<A>, id: GuardId, touch: Option<&Touch<A>>, rate: f64) {
        if x < self.end || (x == self.end && self.trigger.is_none()) {
            (self.end, self.trigger) = (x, Some(Trigger { id, touch: touch.cloned(), rate }));
        }
    }

    /// A gap has its `touch`, and counts only where each height of its `region` is 0 or more.
    pub(super) fn watch(
        &mut self,
        id: GuardId,
        value: &Expr<A>,
        touch: Option<&Touch<A>>,
        region: &[Expr<A>],
    ) -> Start {
        let (judge, known) = (self.judge, self.known);
        let is_outside = |height: &Ball<A>| judge.certain_sign(height) == Some(Ordering::Less);
        // These are only formulas, which may start with any sign.
        let is_free = region.iter().any(|height| is_outside(height.ball()))
            || known.inert.contains(&id)
            || matches!(id, GuardId::Turn(_))
            || (matches!(id, GuardId::Climb(_)) && known.is_fresh);
        let expected = if is_free { JUDGED_ORDERS } else { known.expected.of(id) };
        let Some((zeros, sign)) = leading(value, known.starts.of(id), expected, judge, drop) else {
            return Start::StaysZero;
        };
        let may_be_negative = zeros == 0 && (!region.is_empty() || matches!(id, GuardId::Climb(_)));
        if sign.is_lt() && !is_free && !may_be_negative {
            if known.starts.of(id) > 0 {
                return Start::Broken;
            }
            self.end_at(Real::zero(), id, touch, 0.0);
            return Start::Watched;
        }
        if value.degree() > 2 * order::<A>() + 2 {
            self.keep_within_reach(value);
        }
        let watched = Watched::new(value, zeros);
        let is_within =
            |x: &Real<A>| !region.iter().any(|it| is_outside(&Watched::new(it, 0).at(x)));
        let noise = |x: &Real<A>| judge.slack(watched.error_at(x));
        for descent in watched.polynomial.descents(&self.end.clone(), noise, Vec::new) {
            match descent {
                Descent::Touch(x) if is_within(&x) && !matches!(id, GuardId::Turn(_)) => {
                    judge.note_tie();
                    if touch.and_then(Touch::contact).is_some_and(|it| it.surface.breaks) {
                        self.end_at(x, id, touch, 0.0);
                    }
                }
                Descent::Crossing(x) if is_within(&x) => {
                    let slope =
                        (0..zeros).fold(watched.polynomial.derivative().at(&x), |it, _| it * &x);
                    self.end_at(x, id, touch, slope.shifted(-self.exponent).approximate());
                    break;
                }
                _ => {}
            }
        }
        Start::Watched
    }

    /// A guard that is no polynomial has a series of its own, which may not reach as far.
    fn keep_within_reach(&mut self, value: &Expr<A>) {
        let terms = &value.polynomial(order::<A>()).0;
        let least = libm::log2(value.ball().radius / ROUNDING);
        let reach = reach_beside(terms, terms[..3].iter().map(Real::bits).fold(least, f64::max));
        let x = Real::of(libm::exp2(reach.clamp(-1000.0, 1000.0)));
        if x < self.end {
            (self.end, self.trigger) = (x, None);
        }
    }

    /// Watches that a vector does not turn square to the way that it starts.
    pub(super) fn watch_turn(&mut self, index: usize, vector: &Vec3<A>) {
        let term = |order: usize| vector.each_ref().map(|part| Expr::Constant(part.term(order)));
        if let Some(start) = (0..JUDGED_ORDERS).map(term).find(|it| !self.judge.is_negligible(it)) {
            let start = vector::normalized(&start).map(|it| Expr::of(it.approximate()));
            self.watch(GuardId::Turn(index), &dot(&start, vector), None, &[]);
        }
    }
}
