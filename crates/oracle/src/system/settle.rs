//! The course of an instant, and its end: each island's next mode, and how that differs from its last.

use truearc_math::expression::vector::{self, across, cross, dot, only_axis};
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_model::scenario::{Law, LinkKind};

use super::choice::Choice;
use super::estimate::Value;
use super::flight::Flight;
use super::guard::{GuardId, Joint, Rub};
use super::instant::Instant;
use super::mode::Mode;
use super::touch::Touch;
use super::watch::Known;
use crate::event::EventKind;
use crate::ladder::Attempt;
use crate::law::{SPIN, VELOCITY};

impl<A: Kernels> Instant<'_, A> {
    /// A body that starts on a surface or a taut rope, with no speed across it, is resting there.
    pub(super) fn begin(mut self) -> Attempt {
        self.islands.clone().into_iter().try_for_each(|island| self.keep_rods(island))?;
        self.resting = self.level(|_| true);
        self.jumped.clear();
        self.finish(&[])
    }

    pub(super) fn act(mut self) -> Attempt {
        let mut apexes = Vec::new();
        for body in self.bodies() {
            self.still_the_air(body);
            if !self.stop_braking(body)? && self.solver.events.is_some() && self.tops_out(body) {
                apexes.push(body);
            }
        }
        self.finish(&apexes)
    }

    fn finish(mut self, apexes: &[usize]) -> Attempt {
        self.collide()?;
        self.take_cues()?;
        self.snap();
        let mut known = Known { is_fresh: true, ..Known::default() };
        for island in self.islands.clone() {
            self.settle(island, apexes, &mut known)?;
        }
        for touch in &self.touching {
            let id = GuardId::Gap(touch.id);
            known.starts.note(id, if self.departure(touch).is_eq() { 2 } else { 1 });
            known.inert.extend((!self.is_live(touch)).then_some(id));
        }
        for &island in &self.islands {
            let (mode, estimate) =
                (self.solver.islands[island].flight.mode.clone(), &mut self.solver.estimate);
            self.solver.islands[island].flight =
                Flight::new(mode, &self.assembly, estimate, self.judge);
        }
        known.expected = self.expected;
        self.solver.plan(&self.islands, &known, self.judge)
    }

    fn set_velocity(&mut self, body: usize, velocity: &[Expr<A>]) {
        (VELOCITY..)
            .zip(velocity)
            .for_each(|(slot, it)| self.solver.estimate.set((body, slot), it));
    }

    /// An airspeed that has passed through zero is set to it, for the next series to start from.
    fn still_the_air(&mut self, body: usize) {
        let scenario = self.assembly.members[body].scenario();
        let airspeed = || self.assembly.airspeed(body, &self.solver.estimate.now([body]));
        if scenario.law() == Law::Quadratic && self.judge.is_negligible(&airspeed()) {
            self.set_velocity(body, &vector::of(scenario.wind_vector()));
        }
    }

    /// Says whether the law `brake` has just stopped an axis along gravity.
    fn stop_braking(&mut self, body: usize) -> Attempt<bool> {
        let mut has_stopped = false;
        for axis in 0..self.assembly.dimensions() {
            let (rub, estimate) = (Rub::Brake(body, axis), &self.solver.estimate);
            let mode = &self.solver.islands[self.solver.island_of(body)].flight.mode;
            let speed = || estimate.ball(&estimate.bodies[body][VELOCITY + axis]);
            let expected = self.expected.of(GuardId::Motion(rub));
            let is_braking =
                mode.rubs.contains_key(&rub) && !mode.is_stuck(rub) && expected < JUDGED_ORDERS;
            if is_braking
                && self.has_flown(body)
                && self.judge.sign_of(&speed(), expected > 0).is_eq()
            {
                self.solver.estimate.set((body, VELOCITY + axis), &Expr::of(0.0));
                self.announce(EventKind::Stop, body, None)?;
                has_stopped |= self.assembly.scenario().gravity()[axis] != 0.0;
            }
        }
        Ok(has_stopped)
    }

    /// Whether any time has passed since its last instant.
    fn has_flown(&self, body: usize) -> bool {
        let mut pieces = self.solver.paths[body].iter().rev();
        pieces.find(|piece| piece.is_first).is_some_and(|piece| piece.start < *self.solver.time())
    }

    /// Whether a mode gives a body an acceleration along gravity.
    fn pulls_down(&self, mode: &Mode<A>, body: usize) -> bool {
        let unknowns = self.solver.estimate.unknowns(&self.assembly, mode.island);
        let rates = mode.balance(&self.assembly, &unknowns).rates;
        let falling = dot(&self.assembly.members[body].world.down(), &rates[&body][..3]);
        self.judge.sign_of(falling.ball(), true).is_gt()
    }

    /// Whether a body's climb has just come to zero. It is then made exactly so.
    fn tops_out(&mut self, body: usize) -> bool {
        let (assembly, id) = (self.assembly.clone(), GuardId::Climb(body));
        let (now, down) = (self.solver.estimate.now([body]), assembly.members[body].world.down());
        let (mode, climb) = (
            &self.solver.islands[self.solver.island_of(body)].flight.mode,
            assembly.climb(body, &now),
        );
        let is_there = || {
            self.expected.of(id) < JUDGED_ORDERS
                && self.has_flown(body)
                && self.judge.sign(&climb).is_eq()
                && self.pulls_down(mode, body)
        };
        if self.fallen != Some(id) && !is_there() {
            return false;
        }
        // In a plane, a bob that hangs from a fixed point stands still there, or else is upright.
        let hung = mode.holds.iter().filter(|it| assembly.dimensions() == 2 && it.body() == body);
        let hung: Vec<Touch<A>> = hung.filter(|it| it.pivot().is_some()).cloned().collect();
        let is_aslant = |it: &Touch<A>| !self.judge.is_negligible(&cross(&it.offset(&now), &down));
        let upright = only_axis(&down);
        if hung.iter().any(is_aslant) {
            self.set_velocity(body, &vector::of([0.0; 3]));
            let island = &self.solver.islands[assembly.members[body].island];
            if let Some((axis, height)) = upright.zip(island.turning_height.clone()) {
                self.solver.estimate.bodies[body][axis] = height;
            }
            return true;
        }
        let velocity = across(&self.solver.estimate.variables([body])[&body].phase.velocity, &down);
        self.set_velocity(body, &velocity);
        if let Some((axis, pivot)) = upright.zip(hung.first().and_then(Touch::pivot))
            && !self.judge.is_negligible(&now[&body].phase.velocity)
        {
            self.solver.estimate.set((body, 1 - axis), &Expr::of(pivot[1 - axis]));
        }
        true
    }

    /// The height at which a lone bob next turns back, if it stands still now and only gravity
    /// works on it.
    fn turning_height(&self, mode: &Mode<A>) -> Option<Value<A>> {
        let (&[body], [hold]) = (&self.assembly.islands[mode.island][..], &mode.holds[..]) else {
            return None;
        };
        let (member, values) = (&self.assembly.members[body], &self.solver.estimate.bodies[body]);
        let medium = &member.world.medium;
        let is_lossless = hold.pivot().is_some()
            && mode.rubs.is_empty()
            && mode.bands.is_empty()
            && medium.is_uniform(&medium.base)
            && member.scenario().forces().is_empty()
            && member.scenario().inputs().is_empty()
            && self.assembly.links(mode.island, LinkKind::Spring).next().is_none();
        let is_still = values[VELOCITY..SPIN].iter().all(Value::is_exactly_zero);
        only_axis(&member.world.down())
            .filter(|_| is_lossless && is_still)
            .map(|it| values[it].clone())
    }

    /// The surfaces and ropes of some bodies that can act, and that neither open nor close.
    fn level(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Touch<A>> {
        let is_level = |touch: &&Touch<A>| {
            !matches!(touch.id, Joint::Pair(..))
                && is_wanted(touch.body())
                && self.departure(touch).is_eq()
                && self.is_live(touch)
        };
        self.touching.iter().filter(is_level).cloned().collect()
    }

    fn settle(&mut self, island: usize, apexes: &[usize], known: &mut Known) -> Attempt {
        let assembly = self.assembly.clone();
        let is_here = |body: usize| assembly.members[body].island == island;
        for spring in
            assembly.links(island, LinkKind::Spring).filter(|it| assembly.has_direction(it))
        {
            if self.judge.is_negligible(&spring.offset(&self.now(spring))) {
                return Err(self
                    .solver
                    .refuse("the ends of a spring meet, where its force has no direction"));
            }
        }
        let mut mode = Mode::free(island, self.solver.islands[island].flight.mode.clock);
        mode.holds
            .extend(assembly.links(island, LinkKind::Rod).cloned().chain(self.level(is_here)));
        let is_unreached = |touch: &&Touch<A>| {
            touch.contact().is_some()
                && !self.arrived.contains(&touch.id)
                && self.find(touch, &self.resting).is_none()
        };
        let unreached: Vec<Joint> =
            mode.holds.iter().filter(is_unreached).map(|it| it.id).collect();
        let Choice { mode, passed, starts, .. } =
            Choice::make(self.solver, mode, &unreached, &self.expected, self.judge)?;
        known.inert.extend(passed.into_iter().map(GuardId::Gap));
        starts.0.into_iter().for_each(|(id, zeros)| known.starts.note(id, zeros));
        if !mode.kept.is_empty() {
            let estimate = &mut self.solver.estimate;
            for ((body, rate), value) in mode.pins(&assembly, &estimate.unknowns(&assembly, island))
            {
                estimate.set((body, VELOCITY + rate), &value);
            }
        }
        self.solver.islands[island].idle.clear();
        self.solver.islands[island].turning_height = self.turning_height(&mode);
        let before = std::mem::replace(&mut self.solver.islands[island].flight.mode, mode.clone());
        self.announce_changes(&before, &mode)?;
        for &body in apexes.iter().filter(|&&body| is_here(body)) {
            // A climb that a bounce or a button ends is no apex.
            let climb = assembly.climb(body, &self.solver.estimate.now([body]));
            let is_smooth = self.fallen == Some(GuardId::Climb(body))
                && !self.jumped.contains(&body)
                && before.holds.len() == mode.holds.len()
                && mode.rubs.is_empty();
            if is_smooth || (self.judge.is_negligible(&[climb]) && self.pulls_down(&mode, body)) {
                self.announce(EventKind::Apex, body, None)?;
            }
        }
        Ok(())
    }

    fn announce_changes(&mut self, before: &Mode<A>, mode: &Mode<A>) -> Attempt {
        let assembly = self.assembly.clone();
        let is_one_sided = |it: &&Touch<A>| {
            assembly.members[it.body()].island == mode.island
                && !matches!(it.id, Joint::Pair(..))
                && !assembly.is(it.id, LinkKind::Rod)
        };
        let [rested, rests]: [Vec<Touch<A>>; 2] = [&self.resting, &mode.holds]
            .map(|list| list.iter().filter(is_one_sided).cloned().collect());
        for (place, touch) in rests.iter().enumerate() {
            if self.find(touch, &rested).or(self.find(touch, &rests[..place])).is_none() {
                self.announce_arrival(touch)?;
            }
        }
        for (place, touch) in rested.iter().enumerate() {
            // At the start, leaving what nothing pressed a body to is no event.
            let has_held = !self.solver.time().is_zero() || self.jumped.contains(&touch.body());
            if has_held && self.find(touch, &rests).or(self.find(touch, &rested[..place])).is_none()
            {
                let kind =
                    if touch.contact().is_some() { EventKind::Leave } else { EventKind::Slack };
                self.announce(kind, touch.body(), Some(touch))?;
            }
        }
        for (place, touch) in rests.iter().enumerate() {
            let is_first = || self.find(touch, &rests[..place]).is_none();
            let old = self.find(touch, &before.holds);
            let rubs = |mode: &Mode<A>, it: &Touch<A>| mode.rubs.contains_key(&Rub::Slip(it.id));
            let is_idle = touch.friction > 0.0 && !rubs(mode, touch);
            let Some(old) = old.filter(|it| rubs(before, it) && !is_idle && is_first()) else {
                continue;
            };
            let stuck = |rub: fn(Joint) -> Rub| {
                [before.is_stuck(rub(old.id)), mode.is_stuck(rub(touch.id))]
            };
            let kinds = [
                (stuck(Rub::Slip) == [false, true], EventKind::Grip),
                (stuck(Rub::Slip) == [true, false] && touch.friction > 0.0, EventKind::Slip),
                (stuck(Rub::Roll) == [false, true], EventKind::Stop),
            ];
            for (_, kind) in kinds.into_iter().filter(|(has_happened, _)| *has_happened) {
                self.announce(kind, touch.body(), Some(touch))?;
            }
        }
        Ok(())
    }
}
