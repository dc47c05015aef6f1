//! Every rule. To add an engine, add a row.

use super::basis::Basis::{self, Read, Recorded, Textbook};
use super::damping::Factor::*;
use super::float::Float::{self, F32, F64};
use super::scheme::Operation::{
    self, Damp as D, DampedMove, Friction, Gravity as G, Limit, Move as P, Snap,
};
use super::scheme::{Clamp, Formula, Scheme, Sequence};

pub(super) struct Definition {
    pub(super) id: &'static str,
    pub(super) version: &'static str,
    pub(super) basis: Basis,
    pub(super) float: Float,
    pub(super) scheme: Scheme,
    pub(super) note: &'static str,
    pub(super) stores_single_velocity: bool,
    pub(super) project_damping: Option<f64>,
    pub(super) default_hz: Option<f64>,
}

const fn plain(
    id: &'static str,
    version: &'static str,
    basis: Basis,
    float: Float,
    scheme: Scheme,
) -> Definition {
    Definition {
        id,
        version,
        basis,
        float,
        scheme,
        note: "",
        stores_single_velocity: false,
        project_damping: None,
        default_hz: None,
    }
}

const fn textbook(id: &'static str, formula: Formula, note: &'static str) -> Definition {
    by_formula(id, "", Textbook, F64, formula).note(note)
}

const fn by_formula(
    id: &'static str,
    version: &'static str,
    basis: Basis,
    float: Float,
    formula: Formula,
) -> Definition {
    let scheme = Scheme::Formula(formula);
    plain(id, version, basis, float, scheme)
}

const fn engine(
    id: &'static str,
    version: &'static str,
    basis: Basis,
    float: Float,
    steps: Sequence,
) -> Definition {
    let scheme = Scheme::Sequence(steps);
    plain(id, version, basis, float, scheme)
}

const fn minecraft(
    id: &'static str,
    operations: &'static [Operation],
    [kept_up, kept_across]: [f64; 2],
) -> Definition {
    let steps = Sequence::new(operations, KeptPerStep).fixed(20.0, kept_up, kept_across);
    engine(id, "community code", Read, F64, steps)
}

impl Definition {
    const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    const fn storing_single_velocity(self) -> Self {
        Self { stores_single_velocity: true, ..self }
    }

    /// Godot's `default_linear_damp`, in 2D and in 3D.
    const fn in_godot_project(self) -> Self {
        Self { project_damping: Some(0.1), ..self }
    }

    /// Unity's Fixed Timestep is 0.02 s.
    const fn in_unity_project(self) -> Self {
        Self { default_hz: Some(50.0), ..self }
    }
}

const fn speed(most: f64) -> Operation {
    Limit(Clamp::Speed(most))
}

/// A constant that Java's source writes with an `F`, and then uses in f64.
const fn widened(constant: f32) -> f64 {
    constant as f64
}

const BOX2D_MOVE: Operation = Limit(Clamp::Move(2.0));
const BOX2D_V2: Sequence = Sequence::new(&[G, D, BOX2D_MOVE, P], Implicit);
const PHYSX: Sequence = Sequence::new(&[G, D, P], Explicit);

#[rustfmt::skip]
pub(super) static RULES: &[Definition] = &[
    textbook("euler", Formula::Euler, ""),
    textbook("semi-implicit", Formula::SemiImplicit, ""),
    textbook("trapezoid", Formula::Trapezoid, "Exact without drag, first order with it."),
    textbook("kinematic-decay", Formula::KinematicDecay, "Tends to `linear`, whatever law the scenario names."),
    textbook("kinematic-exact", Formula::KinematicExact, "The position update ignores drag, so it is first order."),
    textbook("velocity-verlet", Formula::VelocityVerlet, "Drag at the step's end uses an Euler guess of v: second order."),
    textbook("position-verlet", Formula::PositionVerlet, "Drag uses the old v: first order with drag."),
    textbook("midpoint", Formula::Midpoint, "Drag uses the half-step v: second order."),
    textbook("rk4", Formula::RungeKutta, "Drag is evaluated at all four stages: fourth order."),
    textbook("exact", Formula::Exact, "Independent of the frame rate."),
    engine("per-step", "", Textbook, F64, Sequence::new(&[G, D, P], KeptPerStep))
        .note("The same c at every frame rate: the commonest bug."),

    engine("rapier", "rapier3d-compat 0.21.0", Recorded, F32, Sequence::new(&[G, speed(400.0), P], Implicit).substeps(4).then(&[D]))
        .note("From the JavaScript package's 0.20 and the crate's 0.35. Earlier ones, with no top speed of 400, are `rapier-0.19`."),
    engine("rapier-0.19", "JavaScript 0.19.3", Recorded, F32, Sequence::new(&[G, P], Implicit).substeps(4).then(&[D])),
    engine("rapier-0.14", "JavaScript 0.14", Recorded, F32, Sequence::new(&[G, DampedMove], Implicit).substeps(4).then(&[D]))
        .note("The JavaScript package's 0.12 and 0.18.2 behave alike."),
    engine("box2d-v3", "3.1.1", Recorded, F32, Sequence::new(&[D, G, speed(400.0), P], Implicit).substeps(4).summing_moves()),
    engine("planck", "1.4.2", Recorded, F64, BOX2D_V2),
    engine("box2d-v2", "2.4.1 (box2d-wasm 7.0.0)", Recorded, F32, BOX2D_V2)
        .note("LÖVE 11.4 follows it, where the 2 m a step are 60 px."),
    engine("pybox2d", "Box2D 2.3.10 (PyPI)", Recorded, F32, Sequence::new(&[G, D, BOX2D_MOVE, P], Explicit)),
    engine("jolt", "jolt-physics 1.1.2", Recorded, F32, Sequence::new(&[G, D, speed(500.0), P], Explicit)),
    engine("physx", "5.3.1", Recorded, F32, PHYSX),
    engine("havok", "@babylonjs/havok 1.3.14", Recorded, F32, Sequence::new(&[G, speed(200.0), P], Explicit).substeps(4).then(&[D]))
        .note("Follows the recording to about 2e-4, not bit for bit. Where in the step its top speed of 200 applies is assumed."),
    engine("godot", "3.2.3 and 4.6", Recorded, F32, Sequence::new(&[D, G, P], Explicit)).in_godot_project()
        .note("A RigidBody only; a CharacterBody is `godot-character`. c is the body's damping plus the project's, 0.1 by default. The body's replaces the project's in the damp mode Replace, and in Godot 3's 2D."),
    engine("godot-jolt", "4.6", Recorded, F32, Sequence::new(&[D, G, speed(500.0), P], Explicit)).in_godot_project()
        .note("A RigidBody3D under Godot's Jolt back end, which steps as `godot` does and not as `jolt`. c is the body's damping plus the project's, 0.1 by default."),
    engine("bullet", "pybullet 3.2.7", Recorded, F64, Sequence::new(&[D, G, P], LostPerSecond))
        .note("btRigidBody, in a double-precision build."),
    by_formula("bullet-multibody", "pybullet 3.2.7", Recorded, F64, Formula::Multibody)
        .note("pybullet's default body. Tends to `quadratic`, with both constants c."),
    engine("cannon-es", "0.20.0", Recorded, F64, Sequence::new(&[D, G, P], LostPerSecond)),
    engine("chipmunk", "pymunk 7.4.0", Recorded, F64, Sequence::new(&[P, D, G], KeptPerSecond)),
    engine("phaser", "4.3.0", Recorded, F64, Sequence::new(&[G, D, P], KeptPerSecond))
        .note("Arcade physics with `useDamping`."),
    engine("matter-js", "0.20.0", Recorded, F64, Sequence::new(&[D, G, P], LostPerSixtieth))
        .note("c is `frictionAir`."),
    engine("mujoco", "4.2.0", Recorded, F64, Sequence::new(&[G, D, P], Implicit))
        .note("The Euler integrator, with mass 1."),
    engine("ode", "0.16.2", Recorded, F64, Sequence::new(&[G, P, D], LostPerStep))
        .note("Damps per step, so the drag depends on the frame rate."),

    engine("avian", "avian3d 0.8.0", Read, F32, Sequence::new(&[D, G, P], Implicit).substeps(6).summing_moves()),
    engine("unity", "manual", Read, F32, PHYSX).in_unity_project()
        .note("It steps and damps at the Fixed Timestep, 50 Hz by default, whatever the frame rate. Unity's manual gives the factor; the order is assumed from PhysX."),
    engine("unity-2d", "manual", Read, F32, Sequence::new(&[G, D, Limit(Clamp::Move(100.0)), P], Implicit)).in_unity_project()
        .note("It steps at the Fixed Timestep, as `unity` does. Unity's manual gives the factor; the order is assumed from Box2D v2. The longest move in a step is `Physics2D.maxTranslationSpeed`, which most projects have at 100."),
    engine("unreal", "UE5 Chaos", Read, F64, PHYSX).storing_single_velocity()
        .note("A rigid body only; see also `unreal-projectile` and `unreal-character`. It computes in f64 and stores the velocity in f32."),
    by_formula("unreal-projectile", "source code", Read, F64, Formula::Trapezoid)
        .note("ProjectileMovement, which has no top speed by default. It has no drag of its own; a scenario's is added as a force."),
    by_formula("unreal-character", "source code", Read, F64, Formula::Falling)
        .note("A character in the air, in centimetres: it falls at 4,000 a second at most. It has no drag of its own; a scenario's is added as a force."),
    by_formula("source", "Source SDK", Read, F32, Formula::Leapfrog)
        .note("A player in the air. A standing jump takes half a tick of gravity twice, so it leaves g h/2 slower. It has no drag of its own; a scenario's is added as a force."),
    by_formula("godot-character", "the engine's template", Read, F32, Formula::Character)
        .note("A CharacterBody. A jump's first frame has no gravity, so it goes higher than under `godot`. A scenario's drag is added as a force."),
    engine("gamemaker", "HTML5 runner", Read, F64, Sequence::new(&[Friction, G, P], Explicit))
        .note("c is `friction`, in distance a step per step. It comes off the speed, so it is the `brake` law only along one axis. GameMaker counts speed and gravity per step too; `convert` rescales them."),
    minecraft("minecraft", &[P, G, D, Snap(0.003)], [widened(0.98), widened(0.91)])
        .note("Players and mobs only, at 20 Hz with a fixed drag. A player's gravity is 0.08 a tick squared, or 32 a second squared. The two level axes stop together, as a player's do since 1.21.5. Other things move by `minecraft-arrow`, `minecraft-thrown` and `minecraft-item`."),
    minecraft("minecraft-arrow", &[P, D, G], [widened(0.99); 2])
        .note("20 Hz, with a fixed drag. The game's gravity is 0.05 a tick squared, or 20 a second squared."),
    minecraft("minecraft-thrown", &[G, D, P], [widened(0.99); 2])
        .note("20 Hz, with a fixed drag. The game's gravity is 0.03 a tick squared, or 12 a second squared, and 0.05 for a potion. This is 1.21.11: in 1.21 and before, thrown things moved as `minecraft-arrow`."),
    minecraft("minecraft-item", &[G, P, D], [0.98, widened(0.98)])
        .note("20 Hz, with a fixed drag. The game's gravity is 0.04 a tick squared, or 16 a second squared."),
];
