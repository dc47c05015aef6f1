//! Giving islands their next pieces, and putting on the agenda what ends those.
//!
//! Boxes in plain `f64` around stretches of the paths rule out nearly every surface and pair. A pair
//! that they do not is watched only once the time comes at which it may meet.

use std::array::from_fn;
use std::cell::LazyCell;
use std::collections::BTreeSet;

use truearc_math::expression::JUDGED_ORDERS;
use truearc_math::expression::vector::{self, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_message::error::Error;
use truearc_model::geometry::Bounds;
use truearc_model::geometry::margins::BOX_LEEWAY;
use truearc_model::scenario::{Axis, Law, LinkKind};
use truearc_model::vector::length;

use super::guard::{GuardId, Joint};
use super::margins::{MOST_BYTES, MOST_HALVINGS, NEAR_OBSTACLES};
use super::path::Rough;
use super::pose::{Poses, SLOTS, along};
use super::solver::{Cause, Solver};
use super::touch::Touch;
use super::watch::{Known, Start, Watch};
use crate::judge::{Halt, Judge};
use crate::ladder::Attempt;
use crate::law::VELOCITY;

const UNBOUNDED: &str = "the forces on the bodies grow without bound";
const PASSES: &str = "a body would pass through a surface or a link that it was found to keep to";

fn bounds(path: [Rough; 3]) -> Bounds {
    [-1.0, 1.0].map(|sign| path.map(|it| it.middle + sign * (it.drift.abs() + it.bend)))
}

impl<A: Kernels> Solver<A> {
    /// These islands are at the present time, in the modes that they go on in.
    pub(super) fn plan(
        &mut self,
        islands: &BTreeSet<usize>,
        known: &Known,
        judge: &Judge,
    ) -> Attempt {
        for &island in islands {
            self.plan_island(island, known, judge)?;
        }
        let assembly = self.assembly.clone();
        for &island in islands.iter().filter(|_| assembly.scenario().collisions().is_some()) {
            for &body in &assembly.islands[island] {
                for other in 0..assembly.members.len() {
                    if other > body || !islands.contains(&assembly.members[other].island) {
                        self.plan_pair([body.min(other), body.max(other)], known, judge)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn plan_island(&mut self, index: usize, known: &Known, judge: &Judge) -> Attempt {
        let (assembly, now) = (self.assembly.clone(), self.time().clone());
        let (bodies, island) = (&assembly.islands[index], &mut self.islands[index]);
        let cue = island.cues.last().map(|&cue| Real::of(cue)).filter(|cue| *cue <= self.horizon);
        let deadline = cue.clone().unwrap_or(self.horizon.clone());
        let remains = (&deadline - &now).max(Real::zero());
        let pieces = island.flight.pieces(
            &assembly,
            &mut self.estimate,
            remains.approximate(),
            known.is_fresh,
        );
        let pieces =
            pieces.filter(|it| it.1.as_ref().is_none_or(|it| !it.vanishes_beside(&now, 0)));
        let (pieces, length) = pieces.ok_or_else(|| self.cannot(UNBOUNDED))?;
        for (&body, piece) in bodies.iter().zip(pieces) {
            self.bytes += piece.bytes();
            self.paths[body].push(piece);
        }
        if self.bytes > MOST_BYTES {
            return Err(Halt::Refused(Error::invalid(format!(
                "the paths are past the limit of {} MiB at t = {:?}; shorten `duration`, or weaken \
                 the stiffest force",
                MOST_BYTES >> 20,
                self.seconds()
            ))));
        }

        let fading = if length.is_some() { self.fading(index) } else { 0.0 };
        let exponent = bodies.iter().filter_map(|&it| self.piece(it).exponent()).min().unwrap_or(0);
        let whole = remains.shifted(-exponent);
        let end =
            length.map_or(whole.clone(), |length| length.shifted(-exponent).min(whole.clone()));
        let mut watch = Watch { judge, known, exponent, end, trigger: None };
        let idle = self.watch_island(index, &mut watch)?;
        let is_whole = watch.end >= whole;
        let end =
            if is_whole { deadline } else { (&now + watch.end.shifted(exponent)).min(deadline) };
        let cause = match watch.trigger {
            Some(trigger) => Some(Cause::Fall(Box::new(trigger))),
            None if is_whole => cue.map(|_| Cause::Cue),
            None => Some(Cause::PanelEnd),
        };
        let island = &mut self.islands[index];
        self.faded = self.faded.max(island.faded + fading * (&end - &now).approximate());
        island.idle.extend(idle);
        (island.pieces, island.end, island.fading) = (island.pieces + 1, end.clone(), fading);
        cause.into_iter().for_each(|cause| self.schedule(end.clone(), [bodies[0]; 2], cause));
        Ok(())
    }

    /// The most bits a second by which drag and dampers shrink anything on an island.
    fn fading(&self, island: usize) -> f64 {
        let assembly = &self.assembly;
        let own = assembly.islands[island].iter().map(|&body| {
            let (values, body) = (&self.estimate.bodies[body], assembly.members[body].scenario());
            let wind = body.wind_vector();
            let airspeed =
                length(from_fn(|it| values[VELOCITY + it].number.approximate() - wind[it]));
            let rows = body.drag_by_speed().unwrap_or_default().iter();
            let coefficient = rows.map(|row| row[1]).fold(body.coefficient(), f64::max);
            let linear = |axis| body.rate(axis) + body.spring().map_or(0.0, |it| it.damping(axis));
            let linear = Axis::ALL[..body.dimensions()].iter().map(|&axis| linear(axis));
            linear.fold(body.angular_drag(), f64::max) + 2.0 * coefficient * airspeed
        });
        let dampers = assembly.links(island, LinkKind::Spring).map(|spring| {
            let mobility = spring.bodies().map(|it| assembly.mobility[it][0].value.approximate());
            assembly.link_of(spring.id).map_or(0.0, |link| link.damping()) * mobility.sum::<f64>()
        });
        (own.fold(0.0, f64::max) + 2.0 * dampers.fold(0.0, f64::max)) * std::f64::consts::LOG2_E
    }

    /// Returns the guards that stay at zero.
    fn watch_island(&self, index: usize, watch: &mut Watch<A>) -> Attempt<Vec<GuardId>> {
        let (assembly, island, exponent) = (&*self.assembly, &self.islands[index], watch.exponent);
        let (bodies, mode) = (&assembly.islands[index], &island.flight.mode);
        let pose = |&body: &usize| (body, self.piece(body).about(self.time(), exponent, SLOTS));
        let poses = LazyCell::new(|| bodies.iter().map(pose).collect::<Poses<A>>());
        let mut guards = Vec::new();
        if mode.has_bounds(assembly) {
            guards.extend(mode.force_guards(assembly, &poses, &mode.balance(assembly, &poses)));
        }
        if mode.has_bounds(assembly) || !mode.bands.is_empty() {
            guards.extend(mode.motion_guards(assembly, &poses));
        }
        if self.events.is_some() && assembly.scenario().gravity().iter().any(|&it| it != 0.0) {
            guards
                .extend(bodies.iter().map(|&it| (GuardId::Climb(it), assembly.climb(it, &poses))));
        }
        let is_dragged = |&body: &usize| assembly.members[body].scenario().law() == Law::Quadratic;
        let has_springs = assembly.links(index, LinkKind::Spring).next().is_some();
        if has_springs || !mode.rubs.is_empty() || bodies.iter().any(is_dragged) {
            (0..)
                .zip(mode.cornered(assembly, &poses))
                .for_each(|(at, it)| watch.watch_turn(at, &it));
        }
        let mut idle = Vec::new();
        let mut note = |id: GuardId, start: Start| {
            idle.extend((start == Start::StaysZero).then_some(id));
            if start == Start::Broken { Err(self.cannot(PASSES)) } else { Ok(()) }
        };
        for (id, value) in guards.into_iter().filter(|(id, _)| !island.idle.contains(id)) {
            note(id, watch.watch(id, &value, None, &[]))?;
        }
        let is_held = |touch: &Touch<A>| mode.holds.iter().any(|hold| hold.id == touch.id);
        let mut watch_gap = |watch: &mut Watch<A>, touch: &Touch<A>| {
            let id = GuardId::Gap(touch.id);
            if is_held(touch) || island.idle.contains(&id) {
                return Ok(());
            }
            note(id, watch.watch(id, &touch.gap(&poses), Some(touch), &touch.region(&poses)))
        };
        assembly.links(index, LinkKind::Rope).try_for_each(|rope| watch_gap(watch, rope))?;
        for &body in bodies.iter().filter(|_| assembly.scenario().has_surfaces()) {
            self.visit_surfaces(body, watch, &mut |watch, touch| {
                let is_wall = touch
                    .contact()
                    .is_some_and(|it| it.id.surface < assembly.scenario().walls().len());
                if is_wall && !assembly.members[body].corners.is_empty() {
                    return self.watch_corners(watch, touch, &poses);
                }
                watch_gap(watch, touch)
            })?;
        }
        Ok(idle)
    }

    fn watch_corners(&self, watch: &mut Watch<A>, wall: &Touch<A>, poses: &Poses<A>) -> Attempt {
        let (body, member) = (wall.body(), &self.assembly.members[wall.body()]);
        let (axes, normal) = (poses[&body].axes(self.assembly.dimensions()), wall.normal(poses));
        for &corner in &member.corners {
            let height = dot(&normal, &along(&axes, &vector::of(corner)));
            let gap = wall.gap(poses) + member.scenario().radius() + height;
            if watch.judge.sign(&gap).is_le() {
                return Err(self.refuse_tumbling(body));
            }
            watch.watch(GuardId::Corner(wall.id), &gap, None, &[]);
        }
        Ok(())
    }

    /// Visits the features that a body may touch before the watch ends, but for those of a surface
    /// that it rests on. Each stretch near many obstacles is halved, so only the first are tested.
    fn visit_surfaces(
        &self,
        body: usize,
        watch: &mut Watch<A>,
        visit: &mut dyn FnMut(&mut Watch<A>, &Touch<A>) -> Attempt,
    ) -> Attempt {
        let (world, piece) = (&self.assembly.members[body].world, self.piece(body));
        let holds = self.islands[self.island_of(body)].flight.mode.holds.iter();
        let held = holds.filter(|hold| hold.body() == body).filter_map(Touch::contact);
        let mut tested: BTreeSet<usize> = held.map(|contact| contact.id.surface).collect();
        let now = self.time().approximate();
        let end = |watch: &Watch<A>| {
            (now + watch.end.shifted(watch.exponent).approximate()) * (1.0 + BOX_LEEWAY)
        };
        let whole = [now, end(watch)];
        let path = bounds(piece.rough(whole));
        for wall in world.walls.iter().filter(|it| !tested.contains(&it.id.surface)) {
            if !wall.misses(&path, whole) {
                visit(watch, &self.assembly.on_surface(body, wall.clone()))?;
            }
        }
        let mut stretches = vec![(whole, 0)];
        while let Some(([early, late], halvings)) = stretches.pop() {
            let times = [early, late.min(end(watch))];
            if early > times[1] {
                break;
            }
            let is_new = |surface| !self.broken.contains(&surface) && !tested.contains(&surface);
            let most = if halvings < MOST_HALVINGS { NEAR_OBSTACLES + 1 } else { usize::MAX };
            let near = world.obstacles_near(&bounds(piece.rough(times)), times, most, is_new);
            if near.len() == most {
                let middle = (early + times[1]) / 2.0;
                stretches
                    .extend([[middle, times[1]], [early, middle]].map(|it| (it, halvings + 1)));
                continue;
            }
            let rest = [early, end(watch)];
            for contact in near.iter().flat_map(|&surface| world.features(surface)) {
                if !contact.misses(&bounds(piece.rough(rest)), rest) {
                    visit(watch, &self.assembly.on_surface(body, contact))?;
                }
            }
            tested.extend(near);
        }
        Ok(())
    }

    /// A time before which two balls surely stay apart, unless they do so all through.
    fn first_approach(&self, pair: [usize; 2], times: [f64; 2], halvings: u32) -> Option<f64> {
        let [a, b] = pair.map(|body| self.piece(body).rough(times));
        let reach: f64 = pair.iter().map(|&it| self.assembly.members[it].scenario().radius()).sum();
        let spreads = from_fn(|it| (a[it].drift - b[it].drift).abs() + a[it].bend + b[it].bend);
        let apart = from_fn(|it| (a[it].middle - b[it].middle).abs());
        let nearest = from_fn(|it| (apart[it] - spreads[it]).max(0.0));
        (length(nearest) <= reach * (1.0 + BOX_LEEWAY)).then_some(())?;
        if halvings == MOST_HALVINGS
            || 8.0 * length(spreads) < reach
            || length(apart) < reach && halvings > 3
        {
            return Some(times[0]);
        }
        let middle = (times[0] + times[1]) / 2.0;
        let halves = [[times[0], middle], [middle, times[1]]];
        halves.into_iter().find_map(|half| self.first_approach(pair, half, halvings + 1))
    }

    fn common_end(&self, pair: [usize; 2]) -> &Real<A> {
        let [a, b] = pair.map(|body| &self.islands[self.island_of(body)].end);
        if a < b { a } else { b }
    }

    fn plan_pair(&mut self, pair: [usize; 2], known: &Known, judge: &Judge) -> Attempt {
        let now = self.time().approximate();
        match self.first_approach(pair, [now, self.common_end(pair).approximate().max(now)], 0) {
            Some(time) if time <= now => return self.watch_pair(pair, known, judge),
            Some(time) => self.schedule(Real::of(time), pair, Cause::Approach(pair)),
            None => {}
        }
        Ok(())
    }

    pub(super) fn watch_pair(&mut self, pair: [usize; 2], known: &Known, judge: &Judge) -> Attempt {
        let (touch, now) = (self.assembly.pair(pair), self.time().clone());
        let (id, mut abreast) = (GuardId::Gap(Joint::Pair(pair[0], pair[1])), Known::default());
        abreast.expected.note(id, JUDGED_ORDERS);
        let known = if self.abreast.remove(&touch.id) { &abreast } else { known };
        let exponent = pair.iter().filter_map(|&it| self.piece(it).exponent()).min().unwrap_or(0);
        let poses = pair.map(|body| (body, self.piece(body).about(&now, exponent, VELOCITY)));
        let end = (self.common_end(pair) - &now).max(Real::zero()).shifted(-exponent);
        let mut watch = Watch { judge, known, exponent, end, trigger: None };
        match watch.watch(id, &touch.gap(&poses.into()), Some(&touch), &[]) {
            Start::Watched => {}
            Start::StaysZero => drop(self.abreast.insert(touch.id)),
            Start::Broken => {
                let [a, b] = pair.map(|body| self.assembly.called(body));
                return Err(self.refuse(&format!(
                    "{a} and {b} would rest against each other under load, as in a stack, which is not solved"
                )));
            }
        }
        if let Some(trigger) = watch.trigger {
            self.schedule(now + watch.end.shifted(exponent), pair, Cause::Fall(Box::new(trigger)));
        }
        Ok(())
    }
}
