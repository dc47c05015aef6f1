//! The solver during an instant: the islands that take part, and what they touch.

use std::array::from_fn;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use truearc_math::expression::vector::approximate;
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_model::geometry::margins::BOX_LEEWAY;
use truearc_model::scenario::LinkKind;
use truearc_model::vector::{difference, length};

use super::assembly::Assembly;
use super::estimate::{NO_ERROR, add_scaled};
use super::guard::{GuardId, Joint, Rub, Zeros};
use super::mode::Resisting;
use super::pose::{Poses, SLOTS};
use super::solver::{ExactEvent, Solver, Trigger};
use super::touch::Touch;
use crate::event::EventKind;
use crate::judge::Judge;
use crate::ladder::Attempt;
use crate::solver::{Contact, is_continuation};

pub(super) struct Instant<'a, A> {
    pub(super) solver: &'a mut Solver<A>,
    pub(super) assembly: Arc<Assembly<A>>,
    pub(super) judge: &'a Judge,
    pub(super) islands: BTreeSet<usize>,
    pub(super) expected: Zeros,
    /// The guard that brought it about.
    pub(super) fallen: Option<GuardId>,
    /// The surfaces that bodies have come to from outside, besides those that they rest on.
    pub(super) arrived: Vec<Joint>,
    /// In the order in which they act.
    pub(super) touching: Vec<Touch<A>>,
    /// What held the bodies before, and what they have come to rest on since.
    pub(super) resting: Vec<Touch<A>>,
    /// The bodies whose velocity has changed.
    pub(super) jumped: BTreeSet<usize>,
}

fn contacts_of<A: Kernels>(body: usize, touches: &[Touch<A>]) -> Vec<Arc<Contact<A>>> {
    let own = touches.iter().filter(|touch| touch.body() == body);
    own.filter_map(Touch::contact).cloned().collect()
}

impl<'a, A: Kernels> Instant<'a, A> {
    fn new(solver: &'a mut Solver<A>, judge: &'a Judge) -> Self {
        let (islands, expected, fallen, arrived, touching, resting, jumped) = Default::default();
        let assembly = solver.assembly.clone();
        Self {
            solver,
            assembly,
            judge,
            islands,
            expected,
            fallen,
            arrived,
            touching,
            resting,
            jumped,
        }
    }

    /// Time 0.
    pub(super) fn first(solver: &'a mut Solver<A>, judge: &'a Judge) -> Attempt<Self> {
        let mut instant = Self::new(solver, judge);
        let assembly = instant.assembly.clone();
        instant.islands.extend(0..assembly.islands.len());
        for (body, member) in assembly.members.iter().enumerate() {
            let (alone, start) = (member.scenario(), member.scenario().table.position.values);
            let mut obstacles = alone.surfaces().skip(alone.walls().len());
            if member.tumbles
                && obstacles.any(|it| it.separation(start, 0.0, &alone.extent()).gap < 0.0)
            {
                return Err(instant.solver.refuse_tumbling(body));
            }
            for contact in &member.started_on {
                instant.expected.note(GuardId::Gap(Joint::Surface(body, contact.id)), 1);
            }
        }
        let pairs = instant.gather();
        for touch in assembly.links.iter().chain(&pairs).filter(|it| assembly.starts_closed(it)) {
            instant.expected.note(GuardId::Gap(touch.id), 1);
        }
        instant.find_touching(pairs)?;
        Ok(instant)
    }

    /// A later time, which the estimate has, and at which a guard may have fallen.
    pub(super) fn later(
        solver: &'a mut Solver<A>,
        islands: [usize; 2],
        trigger: Option<&Trigger<A>>,
        judge: &'a Judge,
    ) -> Attempt<Self> {
        let mut instant = Self::new(solver, judge);
        islands.into_iter().for_each(|island| instant.include(island));
        if let Some(trigger) = trigger {
            instant.time_by(trigger);
            instant.expected.reached(trigger.id);
            if let GuardId::Gap(Joint::Surface(body, side)) = trigger.id
                && instant.assembly.members[body].world.has_two_sides(side)
            {
                instant.expected.note(GuardId::Gap(Joint::Surface(body, side.back())), 1);
            }
            instant.fallen = Some(trigger.id);
            instant.arrived.extend(trigger.touch.iter().map(|touch| touch.id));
        }
        let pairs = instant.gather();
        instant.snap();
        instant.find_touching(pairs)?;
        instant.bodies().into_iter().for_each(|body| instant.keep_to_own_side(body));
        Ok(instant)
    }

    pub(super) fn bodies(&self) -> Vec<usize> {
        self.bodies_of(self.islands.iter().copied())
    }

    pub(super) fn bodies_of(&self, islands: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let bodies = islands.into_iter().flat_map(|island| &self.assembly.islands[island]);
        bodies.copied().collect::<BTreeSet<usize>>().into_iter().collect()
    }

    pub(super) fn now(&self, touch: &Touch<A>) -> Poses<A> {
        self.solver.estimate.now(touch.bodies())
    }

    /// Brings an island to this instant, with what its mode says of the guards.
    fn include(&mut self, index: usize) {
        if !self.islands.insert(index) {
            return;
        }
        self.solver.arrive(index);
        self.follow_time(index);
        let island = &self.solver.islands[index];
        for hold in &island.flight.mode.holds {
            self.expected.note(GuardId::Gap(hold.id), 2);
            self.resting.push(hold.clone());
            for rub in [Rub::Slip(hold.id), Rub::Roll(hold.id)] {
                // A motion that swerves as it dies away ends once it is within its error of zero.
                let resisting = island.flight.mode.rubs.get(&rub);
                let may_be_zero = matches!(resisting, Some(Resisting::Stuck | Resisting::Swerve));
                self.expected.note(GuardId::Motion(rub), usize::from(may_be_zero));
            }
        }
        island.idle.iter().for_each(|&id| self.expected.note(id, JUDGED_ORDERS));
    }

    /// An error in the time of the instant moves an island's bodies along their paths.
    fn follow_time(&mut self, island: usize) {
        let Solver { estimate, paths, .. } = &mut *self.solver;
        for &body in
            self.assembly.islands[island].iter().filter(|_| estimate.time.loadings != NO_ERROR)
        {
            let series = paths[body].last().into_iter().flat_map(|piece| &piece.series);
            for (value, series) in estimate.bodies[body].iter_mut().zip(series) {
                let rate = series.as_ref().map_or(0.0, |it| it.rate(&estimate.time.number));
                add_scaled(&mut value.loadings, rate, &estimate.time.loadings);
            }
        }
    }

    /// An error in a guard, over its rate, is one in the time at which it falls.
    fn time_by(&mut self, Trigger { id, touch, rate }: &Trigger<A>) {
        let (assembly, poses) = (&*self.assembly, self.solver.estimate.variables(self.bodies()));
        let mode = self.islands.first().map(|&island| &self.solver.islands[island].flight.mode);
        let guard = mode.filter(|_| *rate != 0.0).and_then(|mode| {
            let guards = match *id {
                GuardId::Gap(_) => return Some(touch.as_ref()?.gap(&poses)),
                GuardId::Climb(body) => return Some(assembly.climb(body, &poses)),
                GuardId::Turn(_) | GuardId::Corner(_) => return None,
                GuardId::Force(_) | GuardId::Limit(..) => {
                    mode.force_guards(assembly, &poses, &mode.balance(assembly, &poses))
                }
                _ => mode.motion_guards(assembly, &poses),
            };
            guards.into_iter().find(|(own, _)| own == id).map(|(_, value)| value)
        });
        let Some(guard) = guard else { return };
        let (estimate, residual) =
            (&mut self.solver.estimate, guard.ball().value.shifted(A::precision()).size());
        let mut loadings = estimate.value_of(&guard).loadings;
        estimate.add_error(&mut loadings, residual);
        estimate.time.loadings = loadings.map(|part| -part / rate);
        self.islands.clone().into_iter().for_each(|island| self.follow_time(island));
    }

    /// Includes every island that a ball here may touch, and returns those pairs.
    fn gather(&mut self) -> Vec<Touch<A>> {
        let (assembly, time) = (self.assembly.clone(), self.solver.time().approximate());
        if assembly.scenario().collisions().is_none() {
            return Vec::new();
        }
        let place = |body: usize| match self.solver.paths[body].last() {
            Some(piece) => piece.rough([time; 2]).map(|it| [it.middle, it.bend]),
            None => from_fn(|axis| {
                let start = self.solver.estimate.bodies[body][axis].number.approximate();
                [start, BOX_LEEWAY * start.abs()]
            }),
        };
        let places: Vec<[[f64; 2]; 3]> = (0..assembly.members.len()).map(place).collect();
        let is_near = |pair: [usize; 2]| {
            let [a, b] = pair.map(|body| places[body].map(|[middle, _]| middle));
            let leeway: f64 = pair.iter().flat_map(|&body| places[body]).map(|[_, it]| it).sum();
            let reach: f64 = pair.iter().map(|&it| assembly.members[it].scenario().radius()).sum();
            length(difference(a, b)) <= reach * (1.0 + BOX_LEEWAY) + leeway
        };
        let (mut pending, mut pairs) = (self.bodies(), BTreeSet::new());
        while let Some(body) = pending.pop() {
            for other in (0..places.len()).filter(|&other| other != body && is_near([body, other]))
            {
                pairs.insert([body.min(other), body.max(other)]);
                let island = assembly.members[other].island;
                if !self.islands.contains(&island) {
                    self.include(island);
                    pending.extend(&assembly.islands[island]);
                }
            }
        }
        let pairs: Vec<Touch<A>> = pairs.into_iter().map(|pair| assembly.pair(pair)).collect();
        for pair in pairs.iter().filter(|pair| self.solver.abreast.remove(&pair.id)) {
            self.expected.note(GuardId::Gap(pair.id), JUDGED_ORDERS);
        }
        pairs
    }

    /// Where ties are accepted, what is within its error of an `f64` is that. So a ball that an
    /// impact stops is exactly at rest, and an event may be at the very time of a row.
    pub(super) fn snap(&mut self) {
        if !self.solver.accepts_ties() {
            return;
        }
        let (bodies, estimate) = (self.bodies(), &mut self.solver.estimate);
        estimate.time = estimate.snapped(&estimate.time, self.judge);
        for (body, slot) in bodies.into_iter().flat_map(|body| (0..SLOTS).map(move |it| (body, it)))
        {
            estimate.bodies[body][slot] =
                estimate.snapped(&estimate.bodies[body][slot], self.judge);
        }
    }

    fn find_touching(&mut self, pairs: Vec<Touch<A>>) -> Attempt {
        let (assembly, mut near) = (self.assembly.clone(), Vec::new());
        for body in self.bodies().into_iter().filter(|_| assembly.scenario().has_surfaces()) {
            let (member, now) = (&assembly.members[body], self.solver.estimate.now([body]));
            let position = approximate(&now[&body].phase.position);
            // A coordinate that should be zero is off by a share of the others, and not of itself.
            let leeway = BOX_LEEWAY * self.solver.estimate.sizes[0];
            let bounds = [-leeway, leeway].map(|leeway| position.map(|it| it + leeway));
            let (times, is_whole) =
                ([self.solver.time().approximate(); 2], |it| !self.solver.broken.contains(&it));
            let obstacles = member.world.obstacles_near(&bounds, times, usize::MAX, is_whole);
            let walls = member.world.walls.iter().filter(|_| member.corners.is_empty()).cloned();
            let features = obstacles.into_iter().flat_map(|it| member.world.features(it));
            near.extend(walls.chain(features).map(|contact| assembly.on_surface(body, contact)));
        }
        near.extend(
            self.islands.iter().flat_map(|&it| assembly.links(it, LinkKind::Rope)).cloned(),
        );
        near.extend(pairs);
        near.retain(|touch| self.touches(touch));
        near.sort_by_key(|touch| touch.id);
        for touch in &near {
            let tumbling = touch.bodies().find(|&body| assembly.members[body].tumbles);
            if let Some(body) = tumbling.filter(|_| assembly.link_of(touch.id).is_none()) {
                return Err(self.solver.refuse_tumbling(body));
            }
            self.expected.note(GuardId::Gap(touch.id), 1);
            let Some(contact) = touch.contact() else { continue };
            if let Some((axis, level)) = contact.feature.level() {
                let travel = self.solver.estimate.time.seeded() * contact.surface.velocity[axis];
                self.solver.estimate.set((touch.body(), axis), &(level + travel));
            }
        }
        self.touching = near;
        Ok(())
    }

    /// A point does not change sides of a segment at its end.
    fn keep_to_own_side(&mut self, body: usize) {
        let [resting, touching] = [&self.resting, &self.touching].map(|it| contacts_of(body, it));
        if resting.is_empty() {
            return;
        }
        let (world, now) = (&self.assembly.members[body].world, self.solver.estimate.now([body]));
        for side in world.own_sides(&resting, &touching, &now[&body].phase, self.judge) {
            self.arrived.retain(|&it| it != Joint::Surface(body, side.back()));
            self.arrived.push(Joint::Surface(body, side));
        }
    }

    fn touches(&self, touch: &Touch<A>) -> bool {
        let (judge, now) = (self.judge, self.now(touch));
        let (gap, region) = (touch.gap(&now), touch.region(&now));
        let is_known = self.expected.of(GuardId::Gap(touch.id)) > 0;
        let sign = judge.certain_sign(gap.ball());
        if (!is_known && sign.is_some_and(Ordering::is_ne))
            || region.iter().any(|it| judge.certain_sign(it.ball()) == Some(Ordering::Less))
        {
            return false;
        }
        judge.sign_of(gap.ball(), is_known);
        for (bound, height) in region.iter().enumerate() {
            judge.sign_of(height.ball(), self.expected.of(GuardId::Region(touch.id, bound)) > 0);
        }
        true
    }

    /// Whether something touched can act. A point at a corner touches faces that it only passes.
    pub(super) fn is_live(&self, touch: &Touch<A>) -> bool {
        let (body, member) = (touch.body(), &self.assembly.members[touch.body()]);
        let Some(contact) = touch.contact().filter(|_| member.scenario().radius() == 0.0) else {
            return true;
        };
        let contacts = contacts_of(body, &self.touching);
        let now = self.solver.estimate.now(self.bodies_of([member.island]));
        let pushed = || {
            let clock = self.solver.islands[member.island].flight.mode.clock;
            let free = self.assembly.free_accelerations(member.island, &now, clock, |_| 0);
            from_fn(|axis| free[&body][axis].clone())
        };
        let arrived = |id| {
            let joint = Joint::Surface(body, id);
            self.arrived.contains(&joint) || self.resting.iter().any(|it| it.id == joint)
        };
        member.world.is_live(contact, &contacts, &now[&body].phase, &pushed, &arrived, self.judge)
    }

    pub(super) fn departure(&self, touch: &Touch<A>) -> Ordering {
        let departure: Expr<A> = touch.departure(&self.now(touch));
        self.judge.sign_of(departure.ball(), self.expected.of(GuardId::Gap(touch.id)) > 1)
    }

    /// The one in a list that is this, or that this continues across a seam.
    pub(super) fn find<'t>(&self, touch: &Touch<A>, list: &'t [Touch<A>]) -> Option<&'t Touch<A>> {
        list.iter().find(|other| {
            let contacts =
                touch.contact().zip(other.contact()).filter(|_| other.body() == touch.body());
            other.id == touch.id
                || contacts.is_some_and(|(own, other)| {
                    is_continuation(own, other, &self.now(touch)[&touch.body()].phase, self.judge)
                })
        })
    }

    /// Records an event of a body, or of all that take part in a touch, with the present state.
    pub(super) fn announce(
        &mut self,
        kind: EventKind,
        body: usize,
        touch: Option<&Touch<A>>,
    ) -> Attempt {
        let Solver { events, estimate, .. } = &mut *self.solver;
        if let Some(events) = events {
            let bodies = touch.map_or(vec![body], |touch| touch.bodies().collect());
            let values =
                |body: usize| (body, estimate.bodies[body].each_ref().map(|it| estimate.ball(it)));
            let event = ExactEvent {
                kind,
                joint: touch.map(|touch| touch.id),
                time: estimate.ball(&estimate.time),
                bodies: bodies.into_iter().map(values).collect(),
                rank: self.islands.first().copied().unwrap_or(0),
            };
            let is_after = |other: &&ExactEvent<A>| {
                let apart = other.time.sum(&event.time.negated());
                other.rank > event.rank && self.judge.sign_of(&apart, false).is_eq()
            };
            events.insert(events.len() - events.iter().rev().take_while(is_after).count(), event);
        }
        if kind == EventKind::Apex { Ok(()) } else { self.solver.count_change() }
    }

    pub(super) fn announce_arrival(&mut self, touch: &Touch<A>) -> Attempt {
        let kind = if let Joint::Link(..) = touch.id { EventKind::Taut } else { EventKind::Rest };
        self.announce(kind, touch.body(), Some(touch))
    }
}
