//! The body as it is computed: its numbers, their errors, and the axes that are known exactly.

use std::array::from_fn;

use truearc_math::expression::{Gradient, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use super::uncertainty::Uncertainty;
use crate::decay::Decays;
use crate::judge::Judge;
use crate::law::{Body, ExactParabola, Flight, Freedom, Motion, Phase, TIME, VELOCITY};

#[derive(Clone)]
pub(super) struct Estimate<A> {
    pub(super) body: Body<A>,
    pub(super) freedom: Freedom,
    pub(super) uncertainty: Uncertainty,
    /// Axes that follow a parabola with exact constants, whatever happens on the others.
    pub(super) exact: [Option<ExactParabola>; 3],
    pub(super) decays: Decays<A>,
}

impl<A: Kernels> Estimate<A> {
    pub(super) fn new(body: Body<A>, freedom: Freedom) -> Self {
        let mut estimate = Self {
            body,
            freedom,
            uncertainty: Uncertainty::new(VARIABLES),
            exact: [None; 3],
            decays: Decays::new(),
        };
        estimate.note_sizes();
        estimate
    }

    pub(super) fn note_sizes(&mut self) {
        for index in self.freedom.indices().filter(|&index| index < TIME) {
            self.uncertainty.reach(index, self.body.get(index).size());
        }
    }

    /// Notes which axes of a flight that starts now, with these errors, are exact parabolas.
    pub(super) fn follow_parabolas(&mut self, flight: &Flight<A>, errors: &Gradient) {
        let time = &self.body.time;
        for (axis, (exact, motion)) in self.exact.iter_mut().zip(&flight.axes).enumerate() {
            *exact = match motion {
                Motion::Parabola(parabola) if flight.force_errors[axis] == 0.0 => {
                    let is_steady = parabola.velocity.is_zero() && parabola.acceleration.is_zero();
                    let is_exact = errors[axis] == 0.0
                        && errors[VELOCITY + axis] == 0.0
                        && (is_steady || (time.0.is_f64() && errors[TIME] == 0.0));
                    let acceleration = parabola.acceleration.0.as_dd();
                    let kept = exact.filter(|kept| Some(kept.acceleration) == acceleration);
                    kept.or_else(|| is_exact.then(|| parabola.exact_from(time.rounded())).flatten())
                }
                _ => None,
            };
        }
    }

    /// At a time that is an `f64`, takes each value that an exact parabola gives with no rounding.
    pub(super) fn adopt_exact_axes(&mut self) {
        for (axis, exact) in self.exact.iter().enumerate() {
            let values = exact.and_then(|exact| exact.dd_at(self.body.time.rounded()));
            for (index, value) in
                [axis, VELOCITY + axis].into_iter().zip(values.into_iter().flatten())
            {
                *self.body.get_mut(index) = Real::of(value.hi) + value.lo;
                self.uncertainty.forget(index);
            }
        }
    }

    pub(super) fn judge(&self) -> Judge {
        Judge::new::<A>(self.uncertainty.growth)
    }

    /// The body with its errors, for deciding signs.
    pub(super) fn now(&self) -> Phase<A> {
        self.body.constants(&self.uncertainty.errors())
    }

    /// The body with no errors, for a formula's gradient and its own rounding.
    pub(super) fn variables(&self) -> Phase<A> {
        self.body.variables(self.freedom, &[0.0; VARIABLES], 0)
    }

    /// Takes away what rounding has left across a constraint. The motion is the same one, so an exact
    /// parabola still describes it.
    pub(super) fn correct(&mut self, projection: impl FnOnce(&Phase<A>) -> Phase<A>) {
        let exact = self.exact;
        self.change(true, projection);
        self.exact = exact;
    }

    /// Changes the body at an instant, and carries its errors through the change. If that `projects`
    /// onto a constraint, so are its own roundings, since the constraint is then taken to hold.
    pub(super) fn change(&mut self, projects: bool, change: impl FnOnce(&Phase<A>) -> Phase<A>) {
        let before = self.variables();
        let after = change(&before);
        let is_kept: [bool; VARIABLES] = from_fn(|index| after.get(index).is(before.get(index)));
        for axis in 0..3 {
            // A steady velocity, or position, may be set to the value that it has.
            let is_same = |index: usize| {
                let set = after.get(index);
                is_kept[index]
                    || (set.degree() == 0
                        && set.gradient() == &[0.0; VARIABLES]
                        && set.ball() == before.get(index).ball())
            };
            let is_steady = |exact: &ExactParabola| {
                exact.acceleration.hi == 0.0
                    && is_same(VELOCITY + axis)
                    && (is_kept[axis] || (is_same(axis) && self.body.velocity[axis].is_zero()))
            };
            self.exact[axis] = self.exact[axis]
                .filter(|exact| (is_kept[axis] && is_kept[VELOCITY + axis]) || is_steady(exact));
        }
        let changed = || (0..VARIABLES).filter(|&index| !is_kept[index]);
        let rows: Vec<(usize, &Gradient)> =
            changed().map(|index| (index, after.get(index).gradient())).collect();
        let roundings: Gradient = from_fn(|index| after.get(index).ball().radius);
        changed()
            .for_each(|index| *self.body.get_mut(index) = after.get(index).ball().value.clone());
        self.decays.change(&rows, &self.body.time);
        self.uncertainty.map_rows(&rows);
        self.uncertainty.add_each(&roundings);
        let is_linear = || rows.iter().any(|(_, gradient)| **gradient != [0.0; VARIABLES]);
        if projects && roundings != [0.0; VARIABLES] && is_linear() {
            self.uncertainty.map_rows(&rows);
            // What is left across the constraint is too small to carry, but is not zero.
            self.uncertainty.keep_inexact(&roundings);
        }
        self.note_sizes();
    }
}
