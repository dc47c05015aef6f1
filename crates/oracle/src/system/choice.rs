//! Choosing the mode that follows an instant, by pivoting: at first everything that touches holds,
//! and everything at rest is stuck. Then the first guard that fails is mended, until none does.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use truearc_math::expression::vector::{self, Vec3, add_scaled, cross};
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_model::scenario::LinkKind;
use truearc_model::vector::length;

use super::assembly::Assembly;
use super::estimate::Estimate;
use super::guard::{GuardId, Joint, Role, Rub, Zeros};
use super::margins::PIVOTS_EACH;
use super::mode::{Mode, Resisting};
use super::pose::Poses;
use super::row::{Resolved, independent};
use super::solver::Solver;
use super::touch::Touch;
use crate::judge::Judge;
use crate::ladder::Attempt;
use crate::solver::leading;
use crate::tape::Opening;

const NO_MODE: &str = "no way of resting, gripping and slipping was found that obeys every \
surface and link";
const NO_GRIP: &str = "a ball can neither grip nor slip: with `rolling_friction` its grip needs \
more than `friction` gives, and its slip would end at once; raise `friction`, or lower \
`rolling_friction`";
const GRADUAL: &str = "friction gives way gradually while the force on it turns, which is solved \
only in a plane";
const LOCKED: &str = "rods are in line, and would have to stretch or to carry an infinite force";

pub(super) struct Choice<'a, A> {
    assembly: &'a Assembly<A>,
    estimate: &'a Estimate<A>,
    expected: &'a Zeros,
    judge: &'a Judge,
    now: Poses<A>,
    pub(super) mode: Mode<A>,
    /// What touches and does not hold.
    loose: Vec<Touch<A>>,
    /// Surfaces that a body neither rested on nor ran into. With no force, it only grazes them.
    unreached: &'a [Joint],
    /// Grips that have failed under rolling friction, and whether the slip then failed too.
    lost_grips: BTreeMap<Joint, bool>,
    /// Features whose region a body is leaving.
    pub(super) passed: Vec<Joint>,
    /// The order of each guard's first term; [`JUDGED_ORDERS`] if it stays at zero.
    pub(super) starts: Zeros,
}

/// A mode's series about this instant.
struct Trial<A> {
    poses: Poses<A>,
    balance: Resolved<A>,
    opening: Opening<A>,
}

impl<'a, A: Kernels> Choice<'a, A> {
    /// `mode` holds all that is neither opening nor closing.
    pub(super) fn make(
        solver: &'a Solver<A>,
        mode: Mode<A>,
        unreached: &'a [Joint],
        expected: &'a Zeros,
        judge: &'a Judge,
    ) -> Attempt<Self> {
        let (assembly, estimate) = (&*solver.assembly, &solver.estimate);
        let now = estimate.now(assembly.islands[mode.island].iter().copied());
        let (loose, lost_grips, passed, starts) = Default::default();
        let mut choice = Self {
            assembly,
            estimate,
            expected,
            judge,
            now,
            mode,
            loose,
            unreached,
            lost_grips,
            passed,
            starts,
        };
        for &body in choice.now.keys() {
            if let Some(rows) = assembly.members[body].scenario().drag_by_speed() {
                let speed = length(vector::approximate(&assembly.airspeed(body, &choice.now)));
                choice.mode.bands.insert(body, rows.partition_point(|row| row[0] <= speed));
            }
        }
        for _ in 0..PIVOTS_EACH * (choice.mode.holds.len() + choice.now.len()) {
            choice.update_rubs();
            let Self { mode, loose, now, .. } = &mut choice;
            if mode.holds.len() + mode.rubs.len() + mode.bands.len() + loose.len() == 0 {
                return Ok(choice);
            }
            mode.kept = independent(&mode.all_rows(assembly, now), &assembly.mobility, judge);
            if !choice.mend().map_err(|why| solver.cannot(why))? {
                choice.keep_resting();
                return Ok(choice);
            }
        }
        let has_no_grip = choice.lost_grips.values().any(|&has_slip_failed| has_slip_failed);
        Err(if has_no_grip { solver.refuse(NO_GRIP) } else { solver.cannot(NO_MODE) })
    }

    /// A body still rests on a surface that it stays on with no force. That hold has no row.
    fn keep_resting(&mut self) {
        let stays = |touch: &mut Touch<A>| {
            touch.contact().is_some()
                && !self.unreached.contains(&touch.id)
                && self.starts.of(GuardId::Gap(touch.id)) == JUDGED_ORDERS
        };
        self.mode.holds.extend(self.loose.extract_if(.., stays));
    }

    fn is_moving(&self, rub: Rub) -> bool {
        let motion = self.mode.motion(rub, &self.now);
        let expected = self.expected.of(GuardId::Motion(rub)) > 0;
        !self.judge.is_negligible(&motion)
            || motion.iter().any(|part| self.judge.sign_of(part.ball(), expected).is_ne())
    }

    /// Gives the mode the resistances that its holds have, and no others.
    fn update_rubs(&mut self) {
        let (mut before, assembly) = (std::mem::take(&mut self.mode.rubs), self.assembly);
        let mut add = |choice: &mut Self, rub: Rub| {
            let resisting = before.remove(&rub).unwrap_or_else(|| {
                if !choice.is_moving(rub) {
                    return Resisting::Stuck;
                }
                choice.mode.along(rub, &choice.mode.motion(rub, &choice.now), &choice.now)
            });
            choice.mode.rubs.insert(rub, resisting);
        };
        for hold in self.mode.holds.clone() {
            if hold.friction > 0.0 && assembly.dimensions() > 1 {
                add(self, Rub::Slip(hold.id));
            }
            let resists = hold.contact().is_some_and(|it| it.surface.rolling_friction > 0.0);
            if resists && hold.sides[0].lever > 0.0 && self.mode.is_stuck(Rub::Slip(hold.id)) {
                add(self, Rub::Roll(hold.id));
            }
        }
        for &body in &assembly.islands[self.mode.island] {
            let braked = assembly.members[body].scenario().deceleration().iter().enumerate();
            braked.filter(|it| *it.1 > 0.0).for_each(|it| add(self, Rub::Brake(body, it.0)));
        }
    }

    /// The sign of a guard just after this instant, from its term of order `from` on.
    fn lead(&mut self, id: GuardId, value: &Expr<A>, from: usize, trial: &Trial<A>) -> Ordering {
        let grow = |order: usize| trial.opening.extend_to(order);
        let first = leading(value, from, self.expected.of(id), self.judge, grow);
        self.starts.note(id, first.map_or(JUDGED_ORDERS, |(order, _)| order));
        first.map_or(Ordering::Equal, |(_, sign)| sign)
    }

    /// The first term of a vector that is not zero, from the order `from` on.
    fn onset(&self, vector: &Vec3<A>, from: usize, trial: &Trial<A>) -> Option<Vec3<A>> {
        (from..JUDGED_ORDERS).find_map(|order| {
            trial.opening.extend_to(order);
            let term = vector.each_ref().map(|part| Expr::Constant(part.term(order)));
            (!self.judge.is_negligible(&term)).then_some(term)
        })
    }

    /// Changes the mode for the first guard that fails, and says whether one did.
    fn mend(&mut self) -> Result<bool, &'static str> {
        let (assembly, mode) = (self.assembly, &self.mode);
        let poses = self.estimate.unknowns(assembly, mode.island);
        let balance = mode.balance(assembly, &poses);
        let trial = Trial { opening: Mode::opening(assembly, &poses, &balance), poses, balance };
        self.starts = Zeros::default();
        Ok(self.pass_features(&trial)
            || self.mend_forces(&trial)
            || self.mend_gaps(&trial)?
            || self.mend_motions(&trial)?)
    }

    fn pass_features(&mut self, trial: &Trial<A>) -> bool {
        for touch in [&self.mode.holds[..], &self.loose].concat() {
            let mut bounds = (0..).zip(touch.region(&trial.poses));
            if bounds
                .any(|(at, it)| self.lead(GuardId::Region(touch.id, at), &it, 0, trial).is_lt())
            {
                self.mode.holds.retain(|other| other.id != touch.id);
                self.loose.retain(|other| other.id != touch.id);
                self.passed.push(touch.id);
                return true;
            }
        }
        false
    }

    fn release(&mut self, joint: Joint) {
        self.loose.extend(self.mode.holds.extract_if(.., |hold| hold.id == joint));
    }

    fn mend_forces(&mut self, trial: &Trial<A>) -> bool {
        let mut guards = self.mode.force_guards(self.assembly, &trial.poses, &trial.balance);
        // The friction that a grip needs depends on whether the ball rolls, so that is settled first.
        guards.sort_by_key(|(id, _)| matches!(id, GuardId::Limit(Rub::Slip(_), _)));
        let fails = |(id, value): &&(GuardId, Expr<A>)| {
            let is_unreached = matches!(id, GuardId::Force(it) if self.unreached.contains(it));
            let sign = self.lead(*id, value, 0, trial);
            sign.is_lt() || (sign.is_eq() && is_unreached)
        };
        match guards.iter().find(fails) {
            Some(&(GuardId::Force(joint), _)) => self.release(joint),
            Some(&(GuardId::Limit(rub, _), _)) => {
                if let Rub::Slip(joint) = rub
                    && self.mode.rubs.contains_key(&Rub::Roll(joint))
                {
                    self.lost_grips.entry(joint).or_insert(false);
                }
                let holding = self.mode.holding(rub, self.assembly, &trial.poses, &trial.balance);
                let urge = (holding.iter())
                    .fold(vector::of([0.0; 3]), |sum, (force, way)| add_scaled(&sum, &-force, way));
                self.set_out(rub, self.onset(&urge, 0, trial));
            }
            _ => return false,
        }
        true
    }

    fn set_out(&mut self, rub: Rub, way: Option<Vec3<A>>) {
        let resisting = way.map(|way| self.mode.along(rub, &way, &self.now));
        self.mode.rubs.extend(resisting.map(|resisting| (rub, resisting)));
    }

    /// What has no force on it must not close, and if it opens it does not hold.
    fn mend_gaps(&mut self, trial: &Trial<A>) -> Result<bool, &'static str> {
        let mut idle = self.mode.holds.clone();
        idle.retain(|hold| !self.mode.kept.contains(&Role::Normal(hold.id)));
        let held = idle.len();
        idle.extend(self.loose.clone());
        for (place, touch) in idle.into_iter().enumerate() {
            let sign = self.lead(GuardId::Gap(touch.id), &touch.gap(&trial.poses), 2, trial);
            if sign.is_ne() && self.assembly.is(touch.id, LinkKind::Rod) {
                return Err(LOCKED);
            } else if sign.is_lt() {
                self.release(touch.id);
                self.loose.retain(|other| other.id != touch.id);
                let is_rod = |it: &Touch<A>| self.assembly.is(it.id, LinkKind::Rod);
                self.mode.holds.insert(self.mode.holds.partition_point(is_rod), touch);
                return Ok(true);
            } else if place < held && (sign.is_gt() || self.unreached.contains(&touch.id)) {
                self.release(touch.id);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn mend_motions(&mut self, trial: &Trial<A>) -> Result<bool, &'static str> {
        let (assembly, poses) = (self.assembly, &trial.poses);
        for (id, value) in self.mode.motion_guards(assembly, poses) {
            match id {
                _ if self.lead(id, &value, 0, trial).is_ge() => continue,
                GuardId::Row(body, row) => {
                    self.mode
                        .bands
                        .entry(body)
                        .and_modify(|it| *it = row + usize::from(*it == row));
                }
                GuardId::Motion(rub) => {
                    if let Rub::Slip(joint) = rub {
                        self.lost_grips.entry(joint).and_modify(|it| *it = true);
                    }
                    self.mode.rubs.insert(rub, Resisting::Stuck);
                }
                _ => continue,
            }
            return Ok(true);
        }
        for (rub, resisting) in self.mode.rubs.clone() {
            let ways = self.mode.ways(rub, &self.now, assembly.dimensions()).len();
            let is_held = (0..ways).all(|way| self.mode.kept.contains(&Role::Stuck(rub, way)));
            let motion = || self.mode.motion(rub, poses);
            match resisting {
                // Where other rows leave a resistance no say, they must keep its motion at zero.
                Resisting::Stuck if !is_held => {
                    let Some(way) = self.onset(&motion(), 1, trial) else { continue };
                    self.set_out(rub, Some(way));
                }
                Resisting::Along(_) if ways > 1 => {
                    let stray = self.mode.heading(rub, poses).map(|it| cross(&it, &motion()));
                    if stray.is_none_or(|stray| self.onset(&stray, 1, trial).is_none()) {
                        continue;
                    } else if !self.is_moving(rub) {
                        return Err(GRADUAL);
                    }
                    self.mode.rubs.insert(rub, Resisting::Swerve);
                }
                _ => continue,
            }
            return Ok(true);
        }
        Ok(false)
    }
}
