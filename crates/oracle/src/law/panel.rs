//! A motion that has no closed form, as the Taylor series of one panel after another.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use super::errors::Errors;
use super::fading_form::Fading;
use crate::margins::{Aim, FORMULA, TAIL_BITS};
use crate::tape::Panels;

/// A position and a velocity.
type Values<A> = (Real<A>, Real<A>);

/// Position and velocity on one axis, by their places among the panels' variables. The position is
/// the velocity's quadrature: its series, integrated term by term. A spin has none.
#[derive(Clone, Debug)]
pub(crate) struct Panel<A> {
    pub(crate) panels: Arc<Panels<A>>,
    pub(crate) position: Option<usize>,
    pub(crate) velocity: usize,
    /// The closed form that each panel's velocity starts from, if there is one.
    pub(crate) closed_form: Option<Box<Fading<A>>>,
}

impl<A: Kernels> Panel<A> {
    /// The position and velocity after `time`, and the errors that they have if those of the series
    /// are all in `start`.
    pub(super) fn at(&self, time: &Real<A>, start: &Errors) -> (Values<A>, [Real<A>; 2]) {
        let (panel, x) = self.panels.locate(time);
        let first = |place: usize| self.panels.first(panel, place).size();
        let (velocity, size) = match &self.closed_form {
            Some(form) => (form.velocity_after(time), form.size(time.approximate())),
            None => (self.panels.value(panel, self.velocity, &x), first(self.velocity)),
        };
        let position = self.position.map_or(Real::zero(), |it| self.panels.value(panel, it, &x));
        let time = time.approximate();
        let error = start.velocity + start.force * time + FORMULA * size;
        let placed = start.position + FORMULA * self.position.map_or(0.0, first);
        ((position, velocity), [placed + error * time, error].map(Real::of))
    }

    /// To a few digits.
    pub(super) fn acceleration(&self, time: &Real<A>) -> f64 {
        let (panel, x) = self.panels.locate(time);
        self.panels.rate(panel, self.velocity, &x)
    }
}

/// The highest order that a series needs at the working precision.
pub(crate) fn order<A: Kernels>() -> usize {
    Aim::at(A::precision()).order
}

/// log2 of the largest argument at which a series keeps its accuracy, relative to 2^`size`: its last
/// two terms are below the working precision.
pub(crate) fn reach_beside<A: Kernels>(terms: &[Real<A>], size: f64) -> f64 {
    let within = |n: usize, bits: i32| match terms.get(n) {
        Some(term) if !term.is_zero() => (size - f64::from(bits) - term.bits()) / n as f64,
        _ => f64::INFINITY,
    };
    let (last, fine) = (terms.len() - 1, A::precision() - TAIL_BITS);
    within(last, fine).min(within(last - 1, fine - TAIL_BITS))
}
