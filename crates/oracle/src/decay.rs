//! Terms that have decayed out of sight, which may still decide a rounding.
//!
//! Numbers that agree to the bits of a tie are equal only if no exponential has shrunk to less than
//! that. A term that is still decaying is known in closed form, so it gives its sign at any depth.
//! Of one that has been left in the state, only the depth is known, and a tie needs that many more
//! bits. Nothing is kept at a precision that accepts no tie.

use std::f64::consts::LOG2_E;
use std::sync::Arc;

use truearc_math::expression::{Gradient, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use crate::law::{Errors, Jacobian, Motion, SPIN, TIME, Transient, VELOCITY};
use crate::margins::TIE_BITS;

/// What a value holds beside a part that ties can be judged on.
pub(crate) enum Remnant<A> {
    Nothing,
    /// A term that is surely not zero, give or take `error`.
    Term {
        value: Real<A>,
        error: Real<A>,
    },
    /// It may hold a term that this precision does not show.
    Unknown,
}

/// One axis's decay, for as long as nothing disturbs it.
#[derive(Debug)]
struct Spell<A> {
    start: Real<A>,
    transient: Transient<A>,
    /// An error of 1, with its slack, is 2 to this power.
    unit: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Decays<A> {
    spells: [Option<Arc<Spell<A>>>; 3],
    /// For each variable, the most bits by which a term left in it has decayed.
    depths: [f64; VARIABLES],
}

fn is_kept<A: Kernels>() -> bool {
    A::precision() as u32 >= TIE_BITS
}

impl<A: Kernels> Remnant<A> {
    /// Times 2 to a power.
    pub(super) fn shifted(self, exponent: i32) -> Self {
        let Self::Term { value, error } = self else { return self };
        Self::Term { value: value.shifted(exponent), error: error.shifted(exponent) }
    }
}

impl<A: Kernels> Spell<A> {
    fn bits_at(&self, rate: f64, time: &Real<A>) -> f64 {
        rate * (time - &self.start).approximate() * LOG2_E
    }

    /// The term in the position (0) or the velocity (1), if it is surely not zero.
    fn term(&self, part: usize, time: &Real<A>) -> Option<Remnant<A>> {
        let found = self.transient.at(&(time - &self.start));
        let (value, error) = (found.values[part].clone(), found.errors[part].shifted(self.unit));
        (value.abs() > error).then_some(Remnant::Term { value, error })
    }
}

impl<A: Kernels> Decays<A> {
    pub(super) fn new() -> Self {
        Self { spells: [None, None, None], depths: [0.0; VARIABLES] }
    }

    /// An axis takes up a motion at `time`, with the errors `start`.
    pub(super) fn follow(
        &mut self,
        axis: usize,
        motion: &Motion<A>,
        start: &Errors,
        time: &Real<A>,
        unit: i32,
    ) {
        let goes_on = |spell: &Arc<Spell<A>>| spell.transient.shares_law_with(motion);
        if !is_kept::<A>() || self.spells[axis].as_ref().is_some_and(goes_on) {
            return;
        }
        self.disturb(axis, time);
        self.spells[axis] = Transient::of(motion, start)
            .map(|transient| Arc::new(Spell { start: time.clone(), transient, unit }))
            .filter(|spell| (0..2).any(|part| spell.term(part, time).is_some()));
    }

    /// Ends an axis's spell, whose term stays in the state.
    fn disturb(&mut self, axis: usize, time: &Real<A>) {
        for index in [axis, VELOCITY + axis] {
            self.depths[index] = self.depth_of(index, time);
        }
        self.spells[axis] = None;
    }

    fn spell_of(&self, index: usize) -> Option<&Spell<A>> {
        self.spells[index % 3].as_deref().filter(|_| index < SPIN)
    }

    fn depth_of(&self, index: usize, time: &Real<A>) -> f64 {
        let own = self.spell_of(index).map(|it| it.bits_at(it.transient.rates[0], time));
        self.depths[index].max(own.unwrap_or(0.0))
    }

    /// The depth of a formula with this gradient.
    pub(super) fn depth_along(&self, gradient: &Gradient, time: &Real<A>) -> f64 {
        let involved = (0..VARIABLES).filter(|&index| gradient[index] != 0.0);
        involved.map(|index| self.depth_of(index, time)).fold(0.0, f64::max)
    }

    pub(super) fn depth_of_time(&self) -> f64 {
        self.depths[TIME]
    }

    /// These variables are replaced by formulas with these gradients.
    pub(super) fn change(&mut self, rows: &[(usize, &Gradient)], time: &Real<A>) {
        if !is_kept::<A>() {
            return;
        }
        let depths: Vec<f64> = rows.iter().map(|(_, row)| self.depth_along(row, time)).collect();
        for (index, _) in rows.iter().filter(|(index, _)| *index < SPIN) {
            self.disturb(index % 3, time);
        }
        for ((index, _), depth) in rows.iter().zip(depths) {
            self.depths[*index] = depth;
        }
    }

    /// A flight mixes the variables by its `transition`. One with no closed form may also shrink a
    /// term by the factor e^-`decays`.
    pub(super) fn fly(&mut self, transition: &Jacobian, decays: f64) {
        if !is_kept::<A>() {
            return;
        }
        let before = self.depths;
        for (row, depth) in self.depths[..TIME].iter_mut().enumerate() {
            let sources = (0..VARIABLES).filter(|&column| transition[(row, column)] != 0.0);
            *depth = sources.map(|column| before[column]).fold(*depth, f64::max) + decays * LOG2_E;
        }
    }

    /// A flight ends at a time that has this `depth`, and so has all that `flow`s with the time.
    pub(super) fn stop_at(&mut self, depth: f64, flow: &Gradient) {
        for (own, _) in self.depths.iter_mut().zip(flow).filter(|(_, flow)| **flow != 0.0) {
            *own = own.max(depth);
        }
    }

    /// The time is known exactly.
    pub(super) fn forget_time(&mut self) {
        self.depths[TIME] = 0.0;
    }

    /// What a variable holds at `time`, at a precision with `spare_bits` more than a tie needs.
    pub(super) fn remnant(&self, index: usize, time: &Real<A>, spare_bits: f64) -> Remnant<A> {
        if self.depths[index] > spare_bits {
            return Remnant::Unknown;
        }
        let Some(spell) = self.spell_of(index) else { return Remnant::Nothing };
        // Where the slow part vanishes, the fast part may be all that is left.
        let is_shown = spell.bits_at(spell.transient.rates[1], time) <= spare_bits;
        let otherwise = if is_shown { Remnant::Nothing } else { Remnant::Unknown };
        spell.term(index / VELOCITY, time).unwrap_or(otherwise)
    }
}
