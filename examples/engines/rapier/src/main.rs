//! Rapier, in Rust: `cargo build`, and then `truearc suite -- target/debug/rapier-adapter`.

mod keys;
mod world;

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};
use std::process::ExitCode;

use rapier3d::prelude::*;

use keys::{Force, Scenario};
use world::{axial, vector};

const SKIP: u8 = 77;

fn push(body: &mut RigidBody, forces: &[Force], time: f64) {
    body.reset_forces(true);
    body.reset_torques(true);
    let turn = *body.rotation();
    for load in
        forces.iter().filter(|it| (it.at..it.until.unwrap_or(f64::INFINITY)).contains(&time))
    {
        let frame = if load.frame == "body" { turn } else { Rotation::IDENTITY };
        let force = frame * vector(&load.force);
        body.add_force(force, true);
        body.add_torque(
            frame * axial(&load.torque) + (turn * vector(&load.point)).cross(force),
            true,
        );
    }
}

fn row(body: &RigidBody, is_flat: bool) -> Vec<f32> {
    let (p, v, spin, q) = (body.translation(), body.linvel(), body.angvel(), body.rotation());
    if is_flat {
        vec![p.x, p.y, v.x, v.y, spin.z, 2.0 * q.z.atan2(q.w)]
    } else {
        vec![p.x, p.y, p.z, v.x, v.y, v.z, spin.x, spin.y, spin.z, q.x, q.y, q.z, q.w]
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Some(scenario) = Scenario::read(serde_json::from_reader(stdin())?) else {
        return Ok(SKIP.into());
    };
    let (mut world, handles) = world::build(&scenario);
    let (is_flat, mut out) = (scenario.body[0].position.len() == 2, BufWriter::new(stdout()));
    let columns = if is_flat {
        "x,y,vx,vy,spin,angle"
    } else {
        "x,y,z,vx,vy,vz,spin_x,spin_y,spin_z,qx,qy,qz,qw"
    };
    write!(out, "t")?;
    for body in &scenario.body {
        let prefix = body.name.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        columns.split(',').try_for_each(|name| write!(out, ",{prefix}{name}"))?;
    }
    for step in 0..=(scenario.duration * scenario.hz).round() as u32 {
        let time = f64::from(step) / scenario.hz;
        write!(out, "\n{time}")?;
        for (keys, &handle) in scenario.body.iter().zip(&handles) {
            row(&world.bodies[handle], is_flat)
                .iter()
                .try_for_each(|value| write!(out, ",{value}"))?;
            push(&mut world.bodies[handle], &keys.force, time);
        }
        world.step();
    }
    writeln!(out)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
