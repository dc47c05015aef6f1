//! One frame of a rule, in `f32` or `f64`.

mod formula;
mod sequence;

use super::collision::Room;
use super::{Forces, Simulation};
use crate::rule::{Rule, Scheme};
use crate::scenario::{Controls, FallCap, Scenario};
use crate::vector::Scalar;

#[derive(Clone, Copy, Debug)]
pub(super) struct Body<F> {
    pub(super) position: [F; 3],
    pub(super) velocity: [F; 3],
}

/// Everything that a step reads.
#[derive(Clone, Debug)]
struct World<F> {
    rule: Rule,
    substeps: u32,
    forces: Forces,
    gravity: [f64; 3],
    /// Gravity and thrust.
    acceleration: [F; 3],
    launch_velocity: [F; 3],
    held: [Option<f64>; 3],
    cap: Option<FallCap>,
}

#[derive(Clone, Debug)]
pub(super) struct Stepper<F> {
    world: World<F>,
    room: Room<F>,
    body: Body<F>,
}

impl<F: Scalar> Stepper<F> {
    pub(super) fn new(scenario: &Scenario, settings: &Simulation, forces: Forces) -> Self {
        let (start, gravity) = (scenario.start(), scenario.table.gravity.values);
        let body = Body {
            position: start.position.map(F::nearest),
            velocity: start.velocity.map(F::nearest),
        };
        let world = World {
            rule: settings.rule,
            substeps: settings.substeps,
            forces,
            gravity,
            acceleration: gravity.map(F::nearest),
            launch_velocity: body.velocity,
            held: [None; 3],
            cap: scenario.fall_cap(),
        };
        Self { world, room: Room::new(scenario, settings.collision), body }
    }

    /// Takes a step, given as its start time and length, then reads the buttons if they changed.
    pub(super) fn frame(
        &mut self,
        step: Option<(f64, f64)>,
        controls: Option<&Controls>,
    ) -> ([f64; 3], [f64; 3]) {
        let world = &mut self.world;
        if let Some((time, length)) = step {
            let advance = |body: Body<F>, elapsed: f64, span: f64| {
                world.step(body, time + elapsed, F::nearest(span))
            };
            self.body = self.room.frame(self.body, length, &world.held, advance);
        }
        if let Some(controls) = controls {
            let mut acceleration = world.gravity;
            for &(axis, thrust) in &controls.thrusts {
                acceleration[axis] += thrust;
            }
            (world.acceleration, world.held) = (acceleration.map(F::nearest), controls.held);
            for axis in 0..3 {
                if let Some(velocity) = controls.held[axis].or(controls.set[axis]) {
                    self.body.velocity[axis] = F::nearest(velocity);
                }
            }
        }
        let unsigned_zero = |value: F| value.into() + 0.0;
        (self.body.position.map(unsigned_zero), self.body.velocity.map(unsigned_zero))
    }
}

impl<F: Scalar> World<F> {
    fn step(&self, mut body: Body<F>, time: f64, h: F) -> Body<F> {
        let substep = h / F::nearest(self.substeps.into());
        body.velocity = self.limited(body.velocity);
        match self.rule.scheme() {
            Scheme::Sequence(sequence) => self.sequence_step(sequence, body, h, substep),
            Scheme::Minecraft => self.minecraft_tick(body, h),
            Scheme::Formula(formula) => (0..self.substeps).fold(body, |body, index| {
                self.formula_step(*formula, body, time + f64::from(index) * substep.into(), substep)
            }),
        }
    }

    /// The velocity after held buttons and `max_fall_speed` have had their say.
    fn limited(&self, mut velocity: [F; 3]) -> [F; 3] {
        for (component, held) in velocity.iter_mut().zip(self.held) {
            *component = held.map_or(*component, F::nearest);
        }
        if let Some(cap) = self.cap.filter(|cap| velocity[cap.axis].into() * cap.down > cap.speed) {
            velocity[cap.axis] = F::nearest(cap.speed * cap.down);
        }
        velocity
    }
}

fn speed_of<F: Scalar>(velocity: [F; 3]) -> F {
    F::nearest(crate::vector::dot(velocity, velocity).into().sqrt())
}
