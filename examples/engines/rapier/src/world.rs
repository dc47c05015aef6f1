//! A scenario as a Rapier world. One in 2D lies in the plane z = 0.

use rapier3d::prelude::*;

use crate::keys::{Axial, Body, Drag, End, Link, Scenario, Surface};

/// A missing z is `depth`.
fn deep(parts: &[f32], depth: f32) -> Vector {
    let part = |index: usize, otherwise| parts.get(index).copied().unwrap_or(otherwise);
    Vector::new(part(0, 0.0), part(1, 0.0), part(2, depth))
}

pub fn vector(parts: &[f32]) -> Vector {
    deep(parts, 0.0)
}

pub fn axial(value: &Option<Axial>) -> Vector {
    match value {
        None => Vector::ZERO,
        Some(Axial::Flat(z)) => Vector::Z * *z,
        Some(Axial::Full(parts)) => vector(parts),
    }
}

fn cuboid(sides: Vector) -> SharedShape {
    SharedShape::cuboid(sides.x / 2.0, sides.y / 2.0, sides.z / 2.0)
}

/// A contact takes the larger of two values, in place of their mean.
fn collider(shape: SharedShape, material: &Surface) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .friction(material.friction)
        .friction_combine_rule(CoefficientCombineRule::Max)
        .restitution(material.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

fn add_surface(world: &mut PhysicsWorld, keys: &Surface) {
    let (centre, shape) = if let Some(ball) = &keys.ball {
        (vector(&ball.center), SharedShape::ball(ball.radius))
    } else if let Some(corners) = &keys.cuboid {
        let (min, max) = (deep(&corners.min, -5.0), deep(&corners.max, 5.0));
        ((min + max) / 2.0, cuboid(max - min))
    } else {
        (vector(&keys.point), SharedShape::halfspace(vector(&keys.normal).normalize()))
    };
    let moving = |velocity| RigidBodyBuilder::kinematic_velocity_based().linvel(vector(velocity));
    let body = keys.velocity.as_deref().map_or(RigidBodyBuilder::fixed(), moving);
    world.insert(body.translation(centre), collider(shape, keys));
}

fn add_body(world: &mut PhysicsWorld, keys: &Body, collision: Option<&Surface>) -> RigidBodyHandle {
    let mass = keys.mass.unwrap_or(1.0);
    let moments = match &keys.moments {
        Some(Axial::Flat(moment)) => Some(Vector::splat(*moment)),
        Some(Axial::Full(moments)) => Some(vector(moments)),
        None => keys.inertia.map(|share| Vector::splat(share * mass * keys.radius * keys.radius)),
    };
    let turn = match &keys.orientation {
        Some(Axial::Full(parts)) => Rotation::from_slice(parts).normalize().to_scaled_axis(),
        angle => axial(angle),
    };
    let body = RigidBodyBuilder::dynamic()
        .translation(vector(&keys.position))
        .rotation(turn)
        .linvel(vector(&keys.velocity))
        .angvel(axial(&keys.spin))
        .linear_damping(keys.drag.as_ref().map_or(0.0, |Drag::Linear { rate }| *rate))
        .angular_damping(keys.angular_drag)
        .gyroscopic_forces_enabled(true)
        .can_sleep(false);
    let shape = keys.size.as_ref().map(|size| cuboid(deep(size, 1.0)));
    let shape = shape.unwrap_or_else(|| SharedShape::ball(keys.radius));
    let meets = if collision.is_some() { Group::ALL } else { Group::GROUP_1 };
    let collider = collider(shape, collision.unwrap_or(&Surface::default()))
        .mass_properties(MassProperties::new(Vector::ZERO, mass, moments.unwrap_or(Vector::ONE)))
        .collision_groups(
            InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(meets),
        );
    world.insert(if moments.is_some() { body } else { body.lock_rotations() }, collider).0
}

/// With a handle for each body.
pub fn build(scenario: &Scenario) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
    let mut world = PhysicsWorld::new();
    world.gravity = vector(scenario.gravity.as_deref().unwrap_or_default());
    world.integration_parameters.dt = (1.0 / scenario.hz) as f32;
    for surface in scenario.wall.iter().chain(&scenario.obstacle) {
        add_surface(&mut world, surface);
    }
    let add = |body| add_body(&mut world, body, scenario.collision.as_ref());
    let handles: Vec<RigidBodyHandle> = scenario.body.iter().map(add).collect();
    for link in &scenario.link {
        let (ends, joint): (_, GenericJoint) = match link {
            Link::Rope { from, to, length } => ([from, to], RopeJointBuilder::new(*length).into()),
            Link::Spring { from, to, length, stiffness, damping } => {
                let spring = SpringJointBuilder::new(*length, *stiffness, damping.unwrap_or(0.0));
                ([from, to], spring.into())
            }
        };
        let [from, to] = ends.map(|end| match end {
            End::Point(point) => {
                world.bodies.insert(RigidBodyBuilder::fixed().translation(vector(point)))
            }
            End::Body(name) => {
                let index = scenario.body.iter().position(|it| it.name.as_ref() == Some(name));
                handles[index.expect("a link names a body")]
            }
        });
        world.impulse_joints.insert(from, to, joint, true);
    }
    (world, handles)
}
