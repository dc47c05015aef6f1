//! A mode: what holds an island's bodies, and what resists them. It gives their accelerations, and
//! the guards under which it lasts.

use std::collections::BTreeMap;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, across, constants, cross, dot, normalized};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_model::scenario::{Law, LinkKind};

use super::assembly::Assembly;
use super::guard::{GuardId, Joint, Role, Rub};
use super::pose::{Poses, SLOTS, TURN};
use super::row::{Resolved, Row, Sparse, balance, pins};
use super::touch::Touch;
use crate::tape::Opening;

#[derive(Clone)]
pub(super) enum Resisting<A> {
    Stuck,
    /// The motion keeps to this unit vector. A slip keeps to the plane that is square to it.
    Along([Ball<A>; 3]),
    /// The motion turns, and the resistance turns with it.
    Swerve,
}

pub(super) type Guards<A> = Vec<(GuardId, Expr<A>)>;

#[derive(Clone)]
pub(super) struct Mode<A> {
    pub(super) island: usize,
    /// The rods, the taut ropes and the surfaces that are rested on.
    pub(super) holds: Vec<Touch<A>>,
    pub(super) rubs: BTreeMap<Rub, Resisting<A>>,
    /// For each body with a table of drag, how many of its rows are below the airspeed.
    pub(super) bands: BTreeMap<usize, usize>,
    /// The rows that are independent. The force of any other is zero.
    pub(super) kept: Vec<Role>,
    /// The time of the last cue.
    pub(super) clock: f64,
}

impl<A: Kernels> Mode<A> {
    pub(super) fn free(island: usize, clock: f64) -> Self {
        let (rubs, bands) = (BTreeMap::new(), BTreeMap::new());
        Self { island, holds: Vec::new(), rubs, bands, kept: Vec::new(), clock }
    }

    pub(super) fn hold(&self, joint: Joint) -> &Touch<A> {
        self.holds.iter().find(|hold| hold.id == joint).expect("a resistance is of a hold")
    }

    pub(super) fn is_stuck(&self, rub: Rub) -> bool {
        matches!(self.rubs.get(&rub), Some(Resisting::Stuck))
    }

    /// What a resistance opposes.
    pub(super) fn motion(&self, rub: Rub, poses: &Poses<A>) -> Vec3<A> {
        match rub {
            Rub::Slip(joint) => self.hold(joint).slip(poses),
            Rub::Roll(joint) => {
                let hold = self.hold(joint);
                across(&poses[&hold.body()].phase.spin, &hold.normal(poses))
            }
            Rub::Brake(body, axis) => {
                vector::scaled(&vector::unit(axis), &poses[&body].phase.velocity[axis])
            }
        }
    }

    /// The directions that the motion may have.
    pub(super) fn ways(&self, rub: Rub, poses: &Poses<A>, dimensions: usize) -> Vec<Vec3<A>> {
        match rub {
            Rub::Roll(_) if dimensions == 2 => vec![vector::unit(2)],
            Rub::Slip(joint) | Rub::Roll(joint) => self.hold(joint).tangents(poses, dimensions),
            Rub::Brake(_, axis) => vec![vector::unit(axis)],
        }
    }

    /// The row that keeps the motion from having any part along `way`.
    fn row(&self, rub: Rub, index: usize, way: &Vec3<A>, poses: &Poses<A>) -> Row<A> {
        let role = Role::Stuck(rub, index);
        let (body, first) = match rub {
            Rub::Slip(joint) => return self.hold(joint).slip_row(role, way, poses),
            Rub::Roll(joint) => (self.hold(joint).body(), 3),
            Rub::Brake(body, _) => (body, 0),
        };
        let parts = (first..).zip(way).map(|(rate, part)| ((body, rate), part.clone()));
        Row::new(role, parts, Expr::of(0.0), Expr::of(0.0))
    }

    /// The most that a resistance gives: so much, or so much for each unit of a hold's force.
    fn strength(&self, rub: Rub, assembly: &Assembly<A>) -> (Expr<A>, Option<Joint>) {
        match rub {
            Rub::Slip(joint) => (Expr::of(self.hold(joint).friction), Some(joint)),
            Rub::Roll(joint) => {
                let hold = self.hold(joint);
                let share = hold.contact().map_or(0.0, |it| it.surface.rolling_friction);
                (Expr::of(share) * hold.sides[0].lever, Some(joint))
            }
            Rub::Brake(body, axis) => {
                let body = assembly.members[body].scenario();
                (Expr::of(body.deceleration()[axis]) * body.mass(), None)
            }
        }
    }

    /// The way of resisting a motion that sets out along `way`.
    pub(super) fn along(&self, rub: Rub, way: &Vec3<A>, poses: &Poses<A>) -> Resisting<A> {
        let kept = match rub {
            Rub::Slip(joint) => cross(&self.hold(joint).normal(poses), way),
            _ => way.clone(),
        };
        Resisting::Along(vector::balls(&normalized(&kept)))
    }

    /// The unit vector along the motion, unless it is stuck.
    pub(super) fn heading(&self, rub: Rub, poses: &Poses<A>) -> Option<Vec3<A>> {
        Some(match (&self.rubs[&rub], rub) {
            (Resisting::Stuck, _) => return None,
            (Resisting::Along(binormal), Rub::Slip(joint)) => {
                cross(&constants(binormal), &self.hold(joint).normal(poses))
            }
            (Resisting::Along(way), _) => constants(way),
            (Resisting::Swerve, _) => normalized(&self.motion(rub, poses)),
        })
    }

    pub(super) fn all_rows(&self, assembly: &Assembly<A>, poses: &Poses<A>) -> Vec<Row<A>> {
        let mut rows: Vec<Row<A>> = self.holds.iter().map(|it| it.normal_row(poses)).collect();
        for &rub in self.rubs.keys() {
            let Some(heading) = self.heading(rub, poses) else {
                let ways = self.ways(rub, poses, assembly.dimensions());
                rows.extend((0..).zip(&ways).map(|(index, way)| self.row(rub, index, way, poses)));
                continue;
            };
            let (share, joint) = self.strength(rub, assembly);
            if let Some(row) = rows.iter_mut().find(|row| Some(row.role) == joint.map(Role::Normal))
            {
                row.drag(&-share, &self.row(rub, 0, &heading, poses));
            }
        }
        rows
    }

    fn rows(&self, assembly: &Assembly<A>, poses: &Poses<A>) -> Vec<Row<A>> {
        let mut rows = self.all_rows(assembly, poses);
        rows.retain(|row| self.kept.contains(&row.role));
        rows
    }

    /// The parts of the velocities and spins that cannot change, with their values.
    pub(super) fn pins(&self, assembly: &Assembly<A>, unknowns: &Poses<A>) -> Sparse<A> {
        self.pins_of(&self.rows(assembly, unknowns))
    }

    fn pins_of(&self, rows: &[Row<A>]) -> Sparse<A> {
        let mut pins = pins(rows);
        let is_carried = |hold: &&Touch<A>| {
            self.is_stuck(Rub::Slip(hold.id))
                && (hold.sides[0].lever == 0.0 || self.is_stuck(Rub::Roll(hold.id)))
        };
        for hold in self.holds.iter().filter(is_carried) {
            pins.extend((0..3).map(|axis| ((hold.body(), axis), Expr::of(hold.frame()[axis]))));
        }
        pins
    }

    pub(super) fn balance(&self, assembly: &Assembly<A>, poses: &Poses<A>) -> Resolved<A> {
        let band = |body: usize| self.bands.get(&body).copied().unwrap_or(0);
        let mut free = assembly.free_accelerations(self.island, poses, self.clock, band);
        for &rub in self.rubs.keys() {
            if let Rub::Brake(body, axis) = rub
                && let Some(heading) = self.heading(rub, poses)
            {
                let braking =
                    &heading[axis] * assembly.members[body].scenario().deceleration()[axis];
                free.entry(body).and_modify(|own| own[axis] = &own[axis] - braking);
            }
        }
        let rows = self.rows(assembly, poses);
        let mut resolved = balance(&rows, free, &assembly.mobility);
        for (body, rate) in self.pins_of(&rows).into_keys() {
            resolved.rates.entry(body).and_modify(|own| own[rate] = Expr::of(0.0));
        }
        resolved
    }

    /// The equations of motion, on [`Estimate::unknowns`](super::estimate::Estimate::unknowns).
    pub(super) fn opening(
        assembly: &Assembly<A>,
        unknowns: &Poses<A>,
        balance: &Resolved<A>,
    ) -> Opening<A> {
        let mut equations = Vec::with_capacity(SLOTS * unknowns.len() + 1);
        for (body, pose) in unknowns {
            let turning = pose.turning(assembly.dimensions());
            equations.extend((0..SLOTS).map(|slot| {
                let rate = match slot {
                    _ if !assembly.members[*body].slots[slot] => &Expr::of(0.0),
                    0..3 => &pose.phase.velocity[slot],
                    3..TURN => &balance.rates[body][slot - 3],
                    _ => &turning[slot - TURN],
                };
                [pose.get(slot).clone(), rate.clone()]
            }));
        }
        let time = unknowns.values().next().map(|it| [it.phase.time.clone(), Expr::of(1.0)]);
        Opening::new(equations.into_iter().chain(time), Ball::exact(1.0))
    }

    /// Whether any force of a constraint has a bound.
    pub(super) fn has_bounds(&self, assembly: &Assembly<A>) -> bool {
        !self.rubs.is_empty() || self.holds.iter().any(|it| !assembly.is(it.id, LinkKind::Rod))
    }

    /// The force with which a resistance holds, along each of its independent ways.
    pub(super) fn holding(
        &self,
        rub: Rub,
        assembly: &Assembly<A>,
        poses: &Poses<A>,
        balance: &Resolved<A>,
    ) -> Vec<(Expr<A>, Vec3<A>)> {
        let ways = self.ways(rub, poses, assembly.dimensions()).into_iter().enumerate();
        let held = |(index, way)| Some((balance.of(Role::Stuck(rub, index))?.clone(), way));
        ways.filter_map(held).collect()
    }

    /// The guards on the forces that the constraints take.
    pub(super) fn force_guards(
        &self,
        assembly: &Assembly<A>,
        poses: &Poses<A>,
        balance: &Resolved<A>,
    ) -> Guards<A> {
        let force = |joint: Joint| balance.of(Role::Normal(joint)).cloned();
        let one_sided = self.holds.iter().filter(|hold| !assembly.is(hold.id, LinkKind::Rod));
        let mut guards: Guards<A> =
            one_sided.filter_map(|it| Some((GuardId::Force(it.id), force(it.id)?))).collect();
        for &rub in self.rubs.keys().filter(|&&rub| self.is_stuck(rub)) {
            let (share, joint) = self.strength(rub, assembly);
            let most = joint.map_or(share.clone(), |it| share * force(it).unwrap_or(Expr::of(0.0)));
            match &self.holding(rub, assembly, poses, balance)[..] {
                [] => {}
                [(force, way)] => {
                    let force = force * Expr::norm(way);
                    guards.push((GuardId::Limit(rub, true), &most - &force));
                    guards.push((GuardId::Limit(rub, false), most + force));
                }
                all => {
                    let squares = all.iter().map(|(force, way)| dot(way, way) * force * force);
                    let spare = squares.fold(&most * &most, |spare, square| spare - square);
                    guards.push((GuardId::Limit(rub, true), spare));
                }
            }
        }
        guards
    }

    /// The guards on the motion itself, but for the gaps of what is not touched.
    pub(super) fn motion_guards(&self, assembly: &Assembly<A>, poses: &Poses<A>) -> Guards<A> {
        let mut guards = Vec::new();
        for hold in &self.holds {
            let bounds = (0..).zip(hold.region(poses));
            guards.extend(bounds.map(|(index, height)| (GuardId::Region(hold.id, index), height)));
        }
        for (&rub, _) in self.rubs.iter().filter(|it| matches!(it.1, Resisting::Along(_))) {
            let speed = self.heading(rub, poses).map(|it| dot(&it, &self.motion(rub, poses)));
            guards.extend(speed.map(|speed| (GuardId::Motion(rub), speed)));
        }
        for (&body, &band) in &self.bands {
            let rows = assembly.members[body].scenario().drag_by_speed().unwrap_or_default();
            let airspeed = assembly.airspeed(body, poses);
            let squared = dot(&airspeed, &airspeed);
            let sides = [(band.checked_sub(1), 1.0), (Some(band), -1.0)];
            for (row, sign) in sides.into_iter().filter_map(|(row, sign)| Some((row?, sign))) {
                if let Some(&[speed, _]) = rows.get(row).filter(|[speed, _]| *speed > 0.0) {
                    let excess = &squared - Expr::of(speed) * speed;
                    guards.push((GuardId::Row(body, row), excess * sign));
                }
            }
        }
        guards
    }

    /// The vectors whose lengths are in the forces.
    pub(super) fn cornered(&self, assembly: &Assembly<A>, poses: &Poses<A>) -> Vec<Vec3<A>> {
        let bodies = assembly.islands[self.island].iter().copied();
        let dragged = bodies.filter(|&it| assembly.members[it].scenario().law() == Law::Quadratic);
        let springs = assembly.links(self.island, LinkKind::Spring);
        let swerves = self.rubs.iter().filter(|it| matches!(it.1, Resisting::Swerve));
        (dragged.map(|body| assembly.airspeed(body, poses)))
            .chain(springs.filter(|it| assembly.has_direction(it)).map(|it| it.offset(poses)))
            .chain(swerves.map(|(&rub, _)| self.motion(rub, poses)))
            .collect()
    }
}
