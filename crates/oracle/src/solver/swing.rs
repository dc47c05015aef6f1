//! What the form of a motion says about the places where it turns back. Values there are exactly
//! zero, which no precision could show.

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, constants, cross, difference, only_axis};
use truearc_math::kernels::Kernels;

use super::constraint::{Constraint, Constraints, Role};
use super::context::Solver;
use super::mode::{Friction, Mode, Support, Swing};
use super::world::{CAP, World};
use crate::judge::Judge;
use crate::law::{Body, Phase};

impl<A: Kernels> Swing<A> {
    /// For a mode that begins `now`.
    pub(super) fn of(mode: &Mode<A>, world: &World<A>, now: &Phase<A>) -> Self {
        let Some(load) = mode.steady_load() else { return Self::Unknown };
        let (dimensions, supports) = (world.scenario().dimensions(), &mode.supports[..]);
        let is_at_rest = now.velocity.iter().all(|part| part.is_always(0.0));
        if supports.is_empty() {
            let is_straight = is_at_rest && world.medium.is_central(load, dimensions);
            return if is_straight { Self::Straight } else { Self::Unknown };
        }
        let does_no_work = |it: &Support<A>| {
            let is_still = it.contact.id != CAP && it.contact.surface.velocity == [0.0; 3];
            is_still && matches!(it.friction, Friction::None)
        };
        let is_lossless = world.medium.is_uniform(load) && supports.iter().all(does_no_work);
        let upright = only_axis(&world.down()).filter(|_| is_lossless);
        let Some(axis) = upright.filter(|&it| only_axis(&constants(&load.force)) == Some(it))
        else {
            return Self::Unknown;
        };
        // In a hollow ball the angular momentum is kept too, so the height swings between two bounds.
        let hollow = supports[0].contact.feature.hollow_center().filter(|_| supports.len() == 1);
        let is_at_rim = hollow.is_some_and(|center| {
            now.position[axis].is_always(center[axis])
                && now.velocity[axis].is_always(0.0)
                && (&load.force[axis].value * world.scenario().gravity()[axis]) > 0.0
        });
        if is_at_rim || (is_at_rest && (hollow.is_some() || supports.len() + 1 == dimensions)) {
            return Self::Lossless { axis, height: now.position[axis].ball().clone() };
        }
        Self::Unknown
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

    /// The axis of gravity and the centre of a hollow ball, if the body goes round it in an upright
    /// plane. In 3D it does so if it starts in one, and nothing else can turn it aside.
    pub(super) fn upright_circle(&self) -> Option<(usize, [f64; 3])> {
        let ([only], world) = (&self.mode.supports[..], &self.world) else { return None };
        let (center, axis) = (only.contact.feature.hollow_center()?, only_axis(&world.down())?);
        let (scenario, load) = (world.scenario(), &self.mode.load);
        let is_planar = || {
            let start = Body::<A>::of(&scenario.start()).constants(&Default::default());
            let moment = cross(&difference(&start.position, &vector::of(center)), &start.velocity);
            moment[axis].is_always(0.0)
                && scenario.surfaces().nth(1).is_none()
                && scenario.inputs().is_empty()
                && scenario.controls().is_empty()
                && world.roller.is_none()
                && world.medium.stiffness == [0.0; 3]
                && world.medium.is_central(load, 3)
                && only_axis(&constants(&load.force)) == Some(axis)
        };
        let is_still = only.contact.surface.velocity == [0.0; 3];
        (is_still && (scenario.dimensions() == 2 || is_planar())).then_some((axis, center))
    }

    /// Whether an axis stands just where its spring is in balance, and nothing can move it from there.
    pub(super) fn is_poised(&self, axis: usize, phase: &Phase<A>) -> bool {
        let is_aside = |it: &Support<A>| {
            matches!(it.friction, Friction::None)
                && it.contact.feature.level().is_some_and(|(own, _)| own != axis)
        };
        self.world.medium.stiffness[axis] != 0.0
            && phase.velocity[axis].ball().is_exactly(0.0)
            && self.mode.steady_load().is_some()
            && self.mode.supports.iter().all(is_aside)
            && {
                let mut held = phase.clone();
                held.position[axis] = phase.position[axis].ball().into();
                held.velocity[axis] = Expr::of(0.0);
                self.mode.free_accelerations(&self.world, &held)[axis].is_always(0.0)
            }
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
