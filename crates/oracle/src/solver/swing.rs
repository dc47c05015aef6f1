//! What the form of a motion says about the places where it turns back. Values there are exactly
//! zero, which no precision could show.

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, constants, only_axis};
use truearc_math::kernels::Kernels;

use super::constraint::{Constraint, Constraints, Role};
use super::context::Solver;
use super::mode::{Friction, Mode, Support, Swing};
use super::world::{CAP, World};
use crate::judge::Judge;
use crate::law::Phase;

impl<A: Kernels> Swing<A> {
    /// For a mode that begins `now`.
    pub(super) fn of(mode: &Mode<A>, world: &World<A>, now: &Phase<A>) -> Self {
        let is_at_rest = now.velocity.iter().all(|part| part.is_always(0.0));
        let Some(load) = mode.steady_load().filter(|_| is_at_rest) else { return Self::Unknown };
        if mode.supports.is_empty() && world.medium.is_central(load, world.scenario().dimensions())
        {
            return Self::Straight;
        }
        let does_no_work = |it: &Support<A>| {
            let is_still = it.contact.id != CAP && it.contact.surface.velocity == [0.0; 3];
            is_still && matches!(it.friction, Friction::None)
        };
        // Held by one surface fewer than it has dimensions, the body can only go and come back.
        let is_planar = |axis: usize| {
            let is_central = |it: &Support<A>| it.contact.feature.hollow_center().is_some();
            let is_lone = matches!(&mode.supports[..], [only] if is_central(only));
            let is_on_track = mode.supports.len() + 1 == world.scenario().dimensions();
            (is_lone || is_on_track) && world.scenario().table.gravity.values[axis] != 0.0
        };
        let is_upright = only_axis(&world.down()).is_some();
        match only_axis(&constants(&load.force)) {
            Some(axis)
                if world.medium.is_uniform(load)
                    && mode.supports.iter().all(does_no_work)
                    && is_upright
                    && is_planar(axis) =>
            {
                Self::Lossless { axis, height: now.position[axis].ball().clone() }
            }
            _ => Self::Unknown,
        }
    }
}

impl<A: Kernels> Solver<A> {
    /// The mode's rows, one for each axis that the body never moves along, and one that leaves it no
    /// speed along `direction`.
    pub(super) fn constraints_across(
        &self,
        phase: &Phase<A>,
        direction: Vec3<A>,
        judge: &Judge,
    ) -> Constraints<A> {
        let halted = |direction| Constraint::speed(Role::Held, direction, Expr::of(0.0));
        let rows = self.mode.constraints(&self.world, phase, None, judge).rows;
        let idle = (0..self.world.scenario().dimensions()).filter(|&axis| {
            let is_free = || rows.iter().all(|row| only_axis(&row.gradient) != Some(axis));
            phase.velocity[axis].is_always(0.0) && is_free()
        });
        let idle: Vec<_> = idle.map(|axis| halted(vector::unit(axis))).collect();
        let rows = rows.into_iter().chain(idle).chain([halted(direction)]);
        Constraints::of(rows, &self.world, judge)
    }

    /// Whether the body has only one way to move, so that a velocity which has turned square to what
    /// it was has passed through zero.
    pub(super) fn turns_back(&self, now: &Phase<A>) -> bool {
        let is_still = |it: &Support<A>| it.contact.surface.velocity == [0.0; 3];
        let is_pinned_along = |axis: usize| {
            let trial = self.estimate.judge();
            let constraints = self.constraints_across(now, vector::unit(axis), &trial);
            constraints.fixed[..3] == [true; 3] && !trial.met_tie()
        };
        matches!(self.mode.swing, Swing::Straight)
            || (self.mode.supports.iter().all(is_still)
                && self.mode.steady_load().is_some()
                && (0..self.world.scenario().dimensions()).any(is_pinned_along))
    }
}
