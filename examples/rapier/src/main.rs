//! truearc's assertions on the real Rapier engine.

use rapier2d::prelude::*;
use truearc::{Drag, Scenario, assert_follows, assert_frame_rate_independent, assert_order};

const GRAVITY: [f32; 2] = [0.0, -9.81];
const DAMPING: f32 = 0.2;

/// A step function that puts a body in the given state, and lets Rapier advance it.
fn rapier_step() -> impl FnMut(&mut [f32; 2], &mut [f32; 2], f32) {
    let mut world = PhysicsWorld::new();
    world.gravity = GRAVITY.into();
    let body = RigidBodyBuilder::dynamic().linear_damping(DAMPING).can_sleep(false);
    let (handle, _) = world.insert(body, ColliderBuilder::ball(0.5));
    move |position, velocity, dt| {
        world.bodies[handle].set_translation((*position).into(), true);
        world.bodies[handle].set_linvel((*velocity).into(), true);
        world.integration_parameters.dt = dt;
        world.step();
        *position = world.bodies[handle].translation().into();
        *velocity = world.bodies[handle].linvel().into();
    }
}

fn main() -> Result<(), truearc::Error> {
    let throw = Scenario::builder()
        .position([0.0, 10.0])
        .velocity([12.0, 8.0])
        .gravity(GRAVITY)
        .drag(Drag::engine("rapier".parse()?, DAMPING.into()))
        .duration(4.0)
        .hz(60.0)
        .build()?;

    assert_follows(&throw, 0.1, rapier_step());
    assert_order(&throw, 1.0, rapier_step());
    assert_frame_rate_independent(&throw, 0.2, rapier_step());

    // The same run as data. It is not exact, so a tight tolerance fails.
    let report = truearc::Check::new(&throw).tolerance(0.01).step(rapier_step())?;
    assert!(!report.passed());
    println!("Rapier is first order. Held to 1 cm:\n{report}");
    Ok(())
}
