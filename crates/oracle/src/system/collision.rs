//! The impulses of an instant: impacts, round after round until nothing closes, and inputs.

use std::array::from_fn;
use std::collections::BTreeSet;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_model::scenario::{Input, LinkKind};

use super::estimate::Value;
use super::guard::{GuardId, Rub};
use super::impact::Struck;
use super::instant::Instant;
use super::margins::MOST_STRIKES;
use super::pose::{Poses, Rates};
use super::touch::Touch;
use crate::event::EventKind;
use crate::ladder::Attempt;

const CRUSH: &str = "a body is crushed: what it touches closes in, and its links cannot give way";

impl<A: Kernels> Instant<'_, A> {
    pub(super) fn collide(&mut self) -> Attempt {
        let mut strikes = 0;
        loop {
            let before = strikes;
            let are_met_together = |a: &Touch<A>, b: &Touch<A>| {
                a.body() == b.body() && a.contact().is_some() && b.contact().is_some()
            };
            for touches in self.touching.clone().chunk_by(are_met_together) {
                strikes += self.strike_together(touches)?;
            }
            if strikes == before {
                break;
            } else if strikes > MOST_STRIKES {
                return Err(self.solver.refuse(&format!(
                    "there are over {MOST_STRIKES} impacts at one instant: bodies are crushed, or jammed"
                )));
            }
        }
        // What breaks does so at any touch.
        while let Some(touch) = self.touching.iter().find(|it| it.breakable().is_some()).cloned() {
            self.shatter(&touch);
            self.announce(EventKind::Impact, touch.body(), Some(&touch))?;
        }
        Ok(())
    }

    /// Strikes those that close, and counts them. Which faces of a corner act is decided before the
    /// first, and nothing breaks until after the last: a body that one face turns away still meets
    /// the other.
    fn strike_together(&mut self, touches: &[Touch<A>]) -> Attempt<usize> {
        let is_whole = |touch: &&Touch<A>| {
            touch.breakable().is_none_or(|it| !self.solver.broken.contains(&it))
        };
        let mut live: Vec<&Touch<A>> = touches.iter().filter(is_whole).collect();
        if !live.iter().any(|touch| self.departure(touch).is_lt()) {
            return Ok(0);
        }
        live.retain(|touch| self.is_live(touch));
        let mut struck = Vec::new();
        for touch in live {
            if self.departure(touch).is_lt() {
                self.strike(touch)?;
                struck.push(touch);
            }
        }
        struck.iter().for_each(|touch| self.shatter(touch));
        Ok(struck.len())
    }

    fn shatter(&mut self, touch: &Touch<A>) {
        if let Some(surface) = touch.breakable() {
            self.solver.broken.insert(surface);
            self.touching.retain(|other| other.breakable() != Some(surface));
        }
    }

    /// Changes the velocities of the islands of some bodies by an impulse, which their rods and
    /// taut ropes pass on. Returns whatever else `find` gives.
    fn pass_impulse<T>(
        &mut self,
        bodies: impl IntoIterator<Item = usize>,
        closed: &[Touch<A>],
        find: impl FnOnce(&mut Struck<A>) -> Option<(Rates<A>, T)>,
    ) -> Attempt<T> {
        let (assembly, estimate) = (self.assembly.clone(), &self.solver.estimate);
        let islands: BTreeSet<usize> =
            bodies.into_iter().map(|it| self.solver.island_of(it)).collect();
        let rods = islands.iter().flat_map(|&island| assembly.links(island, LinkKind::Rod));
        let ropes = self.touching.iter().filter(|touch| {
            assembly.is(touch.id, LinkKind::Rope)
                && islands.contains(&self.solver.island_of(touch.body()))
                && closed.iter().all(|other| other.id != touch.id)
                && self.departure(touch).is_eq()
        });
        let bodies = self.bodies_of(islands.iter().copied());
        let mut struck = Struck {
            assembly: &assembly,
            judge: self.judge,
            now: estimate.now(bodies.iter().copied()),
            variables: estimate.variables(bodies),
            links: rods.chain(ropes).cloned().collect(),
        };
        let (rates, found) = find(&mut struck).ok_or_else(|| self.solver.refuse(CRUSH))?;
        self.change_rates(&struck.variables, &rates);
        struck.links.iter().chain(closed).for_each(|it| self.expected.note(GuardId::Gap(it.id), 2));
        Ok(found)
    }

    fn change_rates(&mut self, before: &Poses<A>, rates: &Rates<A>) {
        let changed = self.solver.estimate.set_rates(before, rates);
        self.expected.forget_velocities(&|body| changed.contains(&body));
        self.jumped.extend(changed);
    }

    /// Takes away what would stretch an island's rods.
    pub(super) fn keep_rods(&mut self, island: usize) -> Attempt {
        let assembly = self.assembly.clone();
        let is_stretched = |rod: &Touch<A>| !rod.departure(&self.now(rod)).is_always(0.0);
        if !assembly.links(island, LinkKind::Rod).any(is_stretched) {
            return Ok(());
        }
        self.pass_impulse([assembly.islands[island][0]], &[], |it| Some((it.keep_closed(&[]), ())))
    }

    fn strike(&mut self, touch: &Touch<A>) -> Attempt {
        // Once it has bounced, its speed no longer tells which side of a segment a point came from.
        if !self.arrived.contains(&touch.id) {
            self.arrived.push(touch.id);
        }
        let rest_speed = self.assembly.scenario().rest_speed();
        let rebound = touch.departure(&self.now(touch)) * -touch.restitution;
        let bounces = touch.breakable().is_some()
            || (touch.restitution > 0.0 && self.judge.sign(&(rebound - rest_speed)).is_ge());
        let mut fellows = if bounces { Vec::new() } else { self.touching.clone() };
        fellows.retain(|other| {
            other.id != touch.id
                && self.find(other, &self.resting).is_some()
                && self.departure(other).is_eq()
                && self.is_live(other)
        });
        let restitution = if bounces { touch.restitution } else { 0.0 };
        let mut closed = if bounces { Vec::new() } else { vec![touch.clone()] };
        let grips = self.pass_impulse(touch.bodies(), &closed, |struck| {
            struck.impact(touch, restitution).map(|rebound| (rebound.rates, rebound.grips))
        })?;
        self.expected.note(GuardId::Motion(Rub::Slip(touch.id)), usize::from(grips));
        if bounces {
            return self.announce(EventKind::Impact, touch.body(), Some(touch));
        }
        // What was at rest, and would now close or open slower than `rest_speed`, stays at rest too.
        // That ends the endless back and forth in a groove, or in a row of balls.
        loop {
            let is_kept = |fellow: &mut Touch<A>| {
                let lift = fellow.departure(&self.now(fellow));
                self.expected.of(GuardId::Gap(fellow.id)) < 2
                    && !lift.is_always(0.0)
                    && self.judge.sign(&(lift - rest_speed)).is_lt()
            };
            let before = closed.len();
            closed.extend(fellows.extract_if(.., is_kept));
            if closed.len() == before {
                break;
            }
            let bodies: Vec<usize> = closed.iter().flat_map(Touch::bodies).collect();
            self.pass_impulse(bodies, &closed, |struck| Some((struck.keep_closed(&closed), ())))?;
        }
        if self.find(touch, &self.resting).is_some() {
            return self.solver.count_change();
        }
        self.resting.push(touch.clone());
        self.announce_arrival(touch)
    }

    /// Takes the cues whose time has come. An event within its error of one is at its time.
    pub(super) fn take_cues(&mut self) -> Attempt {
        let assembly = self.assembly.clone();
        for index in self.islands.clone() {
            let (estimate, island) = (&mut self.solver.estimate, &mut self.solver.islands[index]);
            let now = Expr::Constant(estimate.ball(&estimate.time));
            let Some(cue) = island.cues.pop_if(|cue| self.judge.sign(&(now - *cue)).is_ge()) else {
                continue;
            };
            (estimate.time, island.flight.mode.clock) = (Value::exact(Real::of(cue)), cue);
            for &body in &assembly.islands[index] {
                let inputs = assembly.members[body].scenario().inputs().iter();
                inputs.filter(|input| input.at == cue).for_each(|input| self.press(body, input));
            }
            if assembly.islands[index].iter().any(|body| self.jumped.contains(body)) {
                self.keep_rods(index)?;
            }
        }
        self.collide()
    }

    fn press(&mut self, body: usize, input: &Input) {
        let before = self.solver.estimate.variables([body]);
        let own = before[&body].phase.rates();
        let rates = from_fn(|rate| {
            let (axis, own) = (rate.min(2), own[rate].clone());
            let kept = input.velocity.get(axis).map_or(own.clone(), Expr::of);
            let pressed = kept * input.scale.get(axis).unwrap_or(1.0);
            if rate < 3 { pressed + input.impulse.get(axis).unwrap_or(0.0) } else { own }
        });
        self.change_rates(&before, &[(body, rates)].into());
    }
}
