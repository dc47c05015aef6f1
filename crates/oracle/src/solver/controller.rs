//! The buttons and controls that are in force, and the load that they put on the body.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::dot;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::expansion::Expansion;
use truearc_model::scenario::{Input, Schedule, Stance};

use super::controls::{Controls, Group};
use super::world::World;
use crate::law::{Load, Phase};
use crate::scenario::Scenario;

/// A value of the velocity at which the forces jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    /// Where a brake, or a `toward` with an acceleration, changes sign.
    Target { axis: usize, velocity: f64 },
    /// The speed along gravity at which a condition changes.
    Threshold(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Below,
    Above,
    /// The forces on both sides push the velocity back, so it stays on the edge.
    Caught,
    /// On the edge, with no force to move it off.
    Exactly,
}

#[derive(Clone)]
pub(super) struct Controller<A> {
    pub(super) schedule: Schedule,
    pub(super) held: [Option<f64>; 3],
    /// Summed exactly, so that a thrust that has ended leaves nothing behind.
    thrust: [Expansion; 3],
    pub(super) controls: Controls<A>,
}

impl Edge {
    /// How far above the edge the velocity is.
    pub(super) fn excess<A: Kernels>(self, world: &World<A>, phase: &Phase<A>) -> Expr<A> {
        match self {
            Self::Target { axis, velocity } => &phase.velocity[axis] - velocity,
            Self::Threshold(speed) => dot(&world.down(), &phase.velocity) - speed,
        }
    }
}

impl Side {
    pub(super) fn of(sign: Ordering) -> Self {
        match sign {
            Ordering::Less => Self::Below,
            Ordering::Equal => Self::Exactly,
            Ordering::Greater => Self::Above,
        }
    }
}

/// A speed along gravity that lies on these sides of the thresholds. One that is caught counts as
/// lying on the side `caught`.
pub(super) fn fall_speed(sides: &[(Edge, Side)], caught: Side) -> f64 {
    let (mut least, mut most) = (f64::MIN, f64::MAX);
    for &(edge, side) in sides {
        let Edge::Threshold(speed) = edge else { continue };
        match if side == Side::Caught { caught } else { side } {
            Side::Above => least = least.max(speed.next_up()),
            Side::Below => most = most.min(speed.next_down()),
            _ => return speed,
        }
    }
    0.0_f64.max(least).min(most)
}

impl<A: Kernels> Controller<A> {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self {
            schedule: scenario.schedule(),
            held: [None; 3],
            thrust: Default::default(),
            controls: Controls::new(scenario.controls()),
        }
    }

    /// The same in another arithmetic.
    pub(super) fn converted<B>(&self, convert: impl Fn(&Ball<A>) -> Ball<B>) -> Controller<B> {
        let (schedule, thrust) = (self.schedule.clone(), self.thrust.clone());
        Controller { schedule, held: self.held, thrust, controls: self.controls.converted(convert) }
    }

    /// Starts or ends what an input does for as long as it lasts.
    pub(super) fn switch(&mut self, input: &Input, is_on: bool) {
        for (axis, thrust) in input.acceleration.entries() {
            let change = Expansion::of([if is_on { thrust } else { -thrust }]);
            self.thrust[axis] = std::mem::take(&mut self.thrust[axis]).plus(&change);
        }
        for (axis, velocity) in input.velocity.entries().filter(|_| input.until.is_some()) {
            self.held[axis] = is_on.then_some(velocity);
        }
    }

    /// Whether it matters if the body is grounded.
    pub(super) fn has_conditions(&self) -> bool {
        let mut samples = self.controls.in_force().map(|group| &group.sample);
        samples.any(|control| !control.when.is_empty() || control.slower_than.is_some())
    }

    /// The edges that a body in this phase could come to next.
    pub(super) fn edges(&self, scenario: &Scenario, phase: &Phase<A>) -> Vec<Edge> {
        let braked =
            (0..scenario.dimensions()).filter(|&axis| scenario.resistance.deceleration[axis] > 0.0);
        let mut edges: Vec<Edge> =
            braked.map(|axis| Edge::Target { axis, velocity: 0.0 }).collect();
        for group in self.controls.in_force() {
            let targets = group.axis.into_iter().flat_map(|axis| {
                let near = group.targets_around(phase.velocity[axis].approximate());
                near.map(move |velocity| Edge::Target { axis, velocity })
            });
            for edge in targets.chain(group.sample.thresholds().map(Edge::Threshold)) {
                if !edges.contains(&edge) {
                    edges.push(edge);
                }
            }
        }
        edges
    }

    /// The acceleration with which the velocity is driven to a target.
    pub(super) fn strength(&self, scenario: &Scenario, edge: Edge, stance: Stance) -> Ball<A> {
        let Edge::Target { axis, velocity } = edge else { return Ball::exact(0.0) };
        self.strength_between(scenario, axis, velocity..=velocity, stance)
    }

    /// The sum of that for all these targets on an axis.
    fn strength_between(
        &self,
        scenario: &Scenario,
        axis: usize,
        targets: RangeInclusive<f64>,
        stance: Stance,
    ) -> Ball<A> {
        let brake =
            if targets.contains(&0.0) { scenario.resistance.deceleration[axis] } else { 0.0 };
        let acting = self.controls.in_force();
        acting
            .filter(|it| it.axis == Some(axis) && it.sample.holds(stance))
            .fold(Ball::exact(brake), |sum, group| {
                sum.sum(&group.strength(*targets.start(), *targets.end()))
            })
    }

    /// Gravity, thrust, brakes and controls, on top of what the medium adds.
    pub(super) fn load(&self, world: &World<A>, stance: Stance, sides: &[(Edge, Side)]) -> Load<A> {
        let (scenario, mut load, mut scale) =
            (world.scenario(), world.medium.base.clone(), Ball::exact(1.0));
        let acting = self.controls.in_force().filter(|group| group.sample.holds(stance));
        for effect in acting.filter_map(Group::effect) {
            scale = scale.product(&effect.gravity_scale);
            for axis in 0..scenario.dimensions() {
                load.rate[axis] = load.rate[axis].sum(&effect.rate[axis]);
                load.push(axis, &effect.force[axis]);
            }
        }
        for (axis, &gravity) in scenario.gravity().iter().enumerate() {
            load.push(axis, &Ball::exact(gravity).product(&scale));
            self.thrust[axis]
                .parts()
                .iter()
                .rev()
                .for_each(|&part| load.push(axis, &Ball::exact(part)));
        }
        // Every target beyond one that the velocity is below pulls it up, and likewise down.
        for axis in 0..scenario.dimensions() {
            let targets = |wanted: Side| {
                sides.iter().filter_map(move |&(edge, side)| match edge {
                    Edge::Target { axis: own, velocity } if own == axis && side == wanted => {
                        Some(velocity)
                    }
                    _ => None,
                })
            };
            let strength = |targets| self.strength_between(scenario, axis, targets, stance);
            if let Some(least) = targets(Side::Below).reduce(f64::min) {
                load.push(axis, &strength(least..=f64::MAX));
            }
            if let Some(most) = targets(Side::Above).reduce(f64::max) {
                load.push(axis, &strength(f64::MIN..=most).negated());
            }
        }
        load
    }
}
