//! Making the tape of a mode, and keeping it for as long as it holds.

use truearc_math::expression::vector::dot;
use truearc_math::expression::{ENDLESS, Expr, Gradient};
use truearc_math::kernels::Kernels;
use truearc_math::num::quad::Quad;
use truearc_math::num::real::Real;

use super::context::Solver;
use super::guard::GuardId;
use super::mode::Friction;
use super::taped::{Airborne, Taped, Watched};
use crate::judge::Judge;
use crate::law::{SPIN, TIME, Unsolved};
use crate::tape::{Equations, Expansion, Tape};

impl<A: Kernels> Solver<A> {
    /// The tape of the present mode, at the present state. `None` if no forces keep the constraints.
    pub(super) fn take_tape(
        &mut self,
        unsolved: &Unsolved<A>,
        is_steady: bool,
        judge: &Judge,
    ) -> Option<Box<Taped<A>>> {
        let errors = self.estimate.uncertainty.errors();
        self.panel_exponent.get_or_insert(0);
        if let Some(mut taped) = self.taped.take().filter(|it| self.suits(it, unsolved, &errors)) {
            self.move_to_start(&mut taped, &errors);
            if taped.expansion.is_regular(&taped.errors, judge) && !taped.expansion.is_stale() {
                return Some(taped);
            }
            // A corner is over after one panel.
            self.taped = Some(taped);
        }
        let mut taped = Box::new(self.new_tape(unsolved, is_steady, &errors, judge)?);
        self.move_to_start(&mut taped, &errors);
        Some(taped)
    }

    pub(super) fn keep_tape(&mut self, taped: Box<Taped<A>>) {
        self.panel_exponent = Some(taped.expansion.exponent);
        if !taped.is_provisional {
            self.taped = Some(taped);
        }
    }

    /// Takes away an airspeed that is only rounding. The series of its length, which the forces on
    /// surfaces are watched by, would otherwise reach no further than that rounding.
    pub(super) fn drop_lost_airspeed(&mut self, judge: &Judge) {
        let (wind, now) = (self.world.medium.wind, self.estimate.now());
        let speed = self.world.medium.airspeed(&now);
        if speed.is_some_and(|speed| judge.is_negligible(&[speed])) {
            for axis in (0..3).filter(|&it| judge.is_negligible(&[&now.velocity[it] - wind[it]])) {
                self.estimate.body.velocity[axis] = Real::of(wind[axis]);
            }
        }
    }

    fn is_airborne(&self) -> bool {
        !self.mode.has_rows() && self.resting.is_empty()
    }

    fn suits(&self, taped: &Taped<A>, unsolved: &Unsolved<A>, errors: &Gradient) -> bool {
        let (tape, mode) = (taped.expansion.tape(), &self.mode);
        let is_zero =
            |index: usize| errors[index] == 0.0 && self.estimate.body.get(index).is_zero();
        let is_there = |index: usize| match tape.places[index] {
            None if tape.zeros[index] => is_zero(index),
            place => place.is_some() || !is_wanted(unsolved, index),
        };
        let is_same = |(load, sides): &Airborne<A>| {
            self.is_airborne() && *load == mode.load && *sides == mode.sides
        };
        taped.airborne.as_ref().is_none_or(is_same) && (0..TIME).all(is_there)
    }

    fn new_tape(
        &self,
        unsolved: &Unsolved<A>,
        is_steady: bool,
        errors: &Gradient,
        judge: &Judge,
    ) -> Option<Taped<A>> {
        let (world, mode) = (&self.world, &self.mode);
        let phase = self.estimate.body.variables(world.freedom, errors, ENDLESS);
        let mut balance = mode.balance(world, &phase, judge)?;
        let poised: Vec<usize> = (0..3).filter(|&axis| self.is_poised(axis, &phase)).collect();
        poised.iter().for_each(|&axis| balance.accelerations[axis] = Expr::of(0.0));
        let forces = Some(&balance).filter(|_| !is_steady && mode.has_force_guards());
        let lasting = self.lasting_guards(&phase, forces);
        let (mut watched, mut guards): (Vec<Watched>, Vec<Expr<A>>) =
            lasting.into_iter().map(|guard| (Watched::Guard(guard.id), guard.value)).unzip();
        let mut watch = |id: Watched, value: Expr<A>| {
            watched.push(id);
            guards.push(value);
        };
        for cap in world.cap.iter().filter(|cap| !self.rests_on(cap.id.surface)) {
            watch(Watched::Guard(GuardId::Gap(cap.id)), cap.gap(&phase));
        }
        for support in mode.supports.iter().filter(|it| matches!(it.friction, Friction::Swerve)) {
            let slip = Expr::norm(&support.contact.slip(&phase, world.roller));
            watch(Watched::Guard(GuardId::Turn(Some(support.contact.id))), slip);
        }
        if self.events.is_some() {
            watch(Watched::Climb, -dot(&world.down(), &phase.velocity));
        }

        let (opening, is_wanted) =
            (phase.opening(balance.accelerations, 0), |it| is_wanted(unsolved, it));
        let equations =
            Equations { opening: &opening, clock: TIME, is_wanted: &is_wanted, guards: &guards };
        let tape = Tape::of(&equations, judge);
        // Rows may be dependent only at the instant at which they meet, and one is then left out.
        let may_lack_rows = self.is_fresh && mode.sources_of_rows() > 1;
        let is_provisional = tape.is_at_corner || may_lack_rows;
        let expansion = Expansion::new(tape, self.aim, self.panel_exponent.unwrap_or(0));
        Some(Taped {
            errors: vec![Quad::ZERO; expansion.width()],
            expansion,
            watched,
            airborne: (self.is_airborne() && poised.is_empty())
                .then(|| (mode.load.clone(), mode.sides.clone())),
            is_provisional,
            room: usize::MAX,
        })
    }

    fn move_to_start(
        &self,
        Taped { expansion, errors: own, .. }: &mut Taped<A>,
        errors: &Gradient,
    ) {
        for place in 0..expansion.tape().indices.len() {
            let index = expansion.tape().indices[place];
            expansion.point()[place] = self.estimate.body.get(index).clone();
        }
        expansion.linearize();
        for (place, &index) in expansion.tape().indices.iter().enumerate() {
            own[place / 4].0[place % 4] =
                errors[index] + expansion.rate(place).abs() * errors[TIME];
        }
    }
}

/// The whole path is wanted, to tell what it may meet, and a spin that has no closed form.
fn is_wanted<A>(unsolved: &Unsolved<A>, index: usize) -> bool {
    index < SPIN || (index < TIME && unsolved.motions[3 + index - SPIN])
}
