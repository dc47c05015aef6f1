//! A scenario as a Rapier world. This is the only file to rewrite for another engine.

use rapier2d::prelude::*;
use truearc::{Axis, Scenario};

fn vector(components: &[f64]) -> Vector {
    Vector::new(components[0] as f32, components[1] as f32)
}

/// A step function that advances a new world, and reads the body's state back.
pub fn rapier(scenario: &Scenario) -> impl FnMut(&mut [f32; 2], &mut [f32; 2], f32) + use<> {
    let mut world = PhysicsWorld::new();
    world.gravity = vector(scenario.gravity());
    let handle = add_ball(&mut world, scenario);
    for wall in scenario.walls() {
        let shape = SharedShape::halfspace(vector(wall.normal()).normalize());
        let collider = ColliderBuilder::new(shape)
            .friction(wall.friction() as f32)
            .restitution(wall.restitution() as f32);
        world.insert(RigidBodyBuilder::fixed().translation(vector(wall.point())), collider);
    }
    let mut tie = |anchor: &[f64], joint: GenericJoint| {
        let anchor = world.bodies.insert(RigidBodyBuilder::fixed().translation(vector(anchor)));
        world.impulse_joints.insert(anchor, handle, joint, true);
    };
    // The inside of a hollow ball holds the body as a rope from its centre does.
    for bowl in scenario.obstacles() {
        let (centre, radius) = bowl.as_ball().filter(|_| bowl.is_hollow()).expect("only bowls");
        tie(centre, RopeJointBuilder::new((radius - scenario.radius()) as f32).into());
    }
    if let Some(spring) = scenario.spring() {
        let [stiffness, damping] = [spring.stiffness(Axis::Y), spring.damping(Axis::Y)];
        tie(spring.anchor(), SpringJointBuilder::new(0.0, stiffness as f32, damping as f32).into());
    }
    move |position, velocity, dt| {
        world.integration_parameters.dt = dt;
        world.step();
        *position = world.bodies[handle].translation().into();
        *velocity = world.bodies[handle].linvel().into();
    }
}

/// A ball of mass 1, which turns only if the scenario gives it an inertia.
fn add_ball(world: &mut PhysicsWorld, scenario: &Scenario) -> RigidBodyHandle {
    let (start, radius) = (scenario.start(), scenario.radius().max(0.01) as f32);
    let body = RigidBodyBuilder::dynamic()
        .translation(vector(start.position()))
        .linvel(vector(start.velocity()))
        .linear_damping(scenario.rate(Axis::X) as f32)
        .can_sleep(false);
    let body = if scenario.inertia().is_some() { body } else { body.lock_rotations() };
    let inertia = scenario.inertia().unwrap_or(1.0) as f32 * radius * radius;
    // Each wall's own friction and restitution apply, multiplied by 1.
    let collider = ColliderBuilder::ball(radius)
        .mass_properties(MassProperties::new(Vector::ZERO, 1.0, inertia))
        .friction(1.0)
        .friction_combine_rule(CoefficientCombineRule::Multiply)
        .restitution(1.0)
        .restitution_combine_rule(CoefficientCombineRule::Multiply);
    world.insert(body, collider).0
}
