//! Every rule. To add an engine, add a row.

use super::Basis::{self, Read, Recorded, Textbook};
use super::Factor::*;
use super::Float::{self, F32, F64};
use super::Operation::{Damp as D, Gravity as G, Limit, Move as P};
use super::{Clamp, Formula, Scheme, Sequence};

pub(super) struct Row {
    pub(super) id: &'static str,
    pub(super) version: &'static str,
    pub(super) basis: Basis,
    pub(super) float: Float,
    pub(super) scheme: Scheme,
    pub(super) note: &'static str,
}

const fn textbook(id: &'static str, formula: Formula, note: &'static str) -> Row {
    Row { id, version: "", basis: Textbook, float: F64, scheme: Scheme::Formula(formula), note }
}

const fn engine(
    id: &'static str,
    version: &'static str,
    basis: Basis,
    float: Float,
    steps: Sequence,
) -> Row {
    Row { id, version, basis, float, scheme: Scheme::Sequence(steps), note: "" }
}

impl Row {
    const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }
}

const fn speed(most: f64) -> super::Operation {
    Limit(Clamp::Speed(most))
}

const BOX2D_MOVE: super::Operation = Limit(Clamp::Move(2.0));
const BOX2D_V2: Sequence = Sequence::new(&[G, D, BOX2D_MOVE, P], Implicit);
const PHYSX: Sequence = Sequence::new(&[G, D, P], Explicit);

#[rustfmt::skip]
pub(super) static RULES: &[Row] = &[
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

    engine("rapier", "rapier3d-compat 0.21.0", Recorded, F32, Sequence::new(&[G, speed(400.0), P], Implicit).substeps(4).then(&[D])),
    engine("box2d-v3", "3.1.1", Recorded, F32, Sequence::new(&[D, G, speed(400.0), P], Implicit).substeps(4).summing_moves()),
    engine("planck", "1.4.2", Recorded, F64, BOX2D_V2),
    engine("pybox2d", "Box2D 2.3.10 (PyPI)", Recorded, F32, Sequence::new(&[G, D, BOX2D_MOVE, P], Explicit)),
    engine("jolt", "jolt-physics 1.1.2", Recorded, F32, Sequence::new(&[G, D, speed(500.0), P], Explicit)),
    engine("physx", "5.3.1", Recorded, F32, PHYSX),
    engine("godot", "3.2.3, 2D", Recorded, F32, Sequence::new(&[D, G, P], Explicit))
        .note("Godot 4's source reads the same, but was not run. By default it adds the project's damping (0.1 in 3D) to the body's: set the damp mode to Replace, or subtract it."),
    engine("bullet", "pybullet 3.2.7", Recorded, F64, Sequence::new(&[D, G, P], LostPerSecond))
        .note("btRigidBody, in a double-precision build."),
    Row {
        id: "bullet-multibody", version: "pybullet 3.2.7", basis: Recorded, float: F64,
        scheme: Scheme::Formula(Formula::Multibody),
        note: "pybullet's default body. Tends to `quadratic`, with both constants c.",
    },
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

    engine("box2d-v2", "2.4.1", Read, F32, BOX2D_V2),
    engine("avian", "avian3d 0.8.0", Read, F32, Sequence::new(&[D, G, P], Implicit).substeps(6)),
    engine("unity", "manual", Read, F32, PHYSX)
        .note("Unity's manual gives the factor; the order is assumed from PhysX."),
    engine("unity-2d", "manual", Read, F32, BOX2D_V2)
        .note("Unity's manual gives the factor; the order is assumed from Box2D v2."),
    engine("unreal", "users' reports", Read, F32, PHYSX)
        .note("Fits the steady speeds that users report; no official source was read."),
    Row {
        id: "minecraft", version: "community code", basis: Read, float: F64, scheme: Scheme::Minecraft,
        note: "From community reimplementations. Its drag is fixed, and it runs at 20 Hz only.",
    },
];
