//! One step of the solver: a flight, up to its first guard, the end of its series or a deadline.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::{Expr, Gradient, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::margins::ROUNDING;
use truearc_math::num::quad::Quad;
use truearc_math::num::real::Real;
use truearc_math::num::triple;

use super::context::{Progress, Solver};
use super::guard::GuardId;
use super::stride::{Kind, Stride};
use super::watch::{Ending, Watch};
use super::world::{CAP, Contact};
use crate::judge::{Halt, Judge};
use crate::law::{Body, Errors, Flight, Jacobian, TIME, VELOCITY};
use crate::margins::STEEPEST_CLIMB;
use crate::piece::Piece;

/// A flight's state at one time, with the errors that evaluating it added and its rates of change.
struct Reached<A> {
    body: Body<A>,
    roundings: Gradient,
    flow: Gradient,
}

fn point<A: Kernels>(flight: &Flight<A>, start: &Body<A>, elapsed: &Real<A>) -> Reached<A> {
    let mut body = Body { time: &start.time + elapsed, ..start.clone() };
    let (mut roundings, mut flow) = ([0.0; VARIABLES], [0.0; VARIABLES]);
    for (index, motion) in flight.motions().enumerate() {
        let found =
            motion.at(elapsed, &Errors { force: flight.force_errors[index], ..Errors::default() });
        flow[VELOCITY + index] = motion.acceleration(elapsed, &found.values);
        for (part, (value, error)) in
            found.values.into_iter().zip(found.errors).enumerate().skip(usize::from(index >= 3))
        {
            (*body.get_mut(part * VELOCITY + index), roundings[part * VELOCITY + index]) =
                (value, error.approximate());
        }
    }
    (0..3).for_each(|axis| flow[axis] = body.velocity[axis].approximate());
    flow[TIME] = 1.0;
    Reached { body, roundings, flow }
}

/// The errors at a set time, from those at an instant whose own time is uncertain.
fn at_set_time(errors: &Gradient, flow: &Gradient) -> Gradient {
    from_fn(|index| errors[index] + flow[index].abs() * errors[TIME])
}

impl<A: Kernels> Solver<A> {
    /// Flies on, but not past `deadline`. Returns the piece, and the guards that have come to zero
    /// if an instant must follow.
    pub(super) fn fly(
        &mut self,
        deadline: &Real<A>,
        judge: &Judge,
    ) -> Progress<(Piece<A>, Option<Vec<GuardId>>)> {
        if self.is_fresh && self.mode.has_rows() {
            self.drop_lost_airspeed(judge);
        }
        let (world, start) = (self.world.clone(), self.estimate.body.clone());
        let remaining = deadline - &start.time;
        let fast = self.mode.fast_flight(&world, &start, judge);
        let kind = Kind {
            is_general: fast.is_none(),
            is_steady: fast.as_ref().map_or(!self.mode.has_rows(), |(_, is_steady)| *is_steady),
        };
        let mut flight = match fast {
            Some((flight, _)) => flight,
            None => self.general_flight()?,
        };
        let (start_errors, is_fresh) = (self.estimate.uncertainty.errors(), self.is_fresh);
        self.taped.take_if(|taped| is_fresh && taped.airborne.is_none());
        let mut stride = match flight.unsolved.take() {
            Some(unsolved) => Some(self.stride(&mut flight, *unsolved, &remaining, kind, judge)?),
            None => None,
        };
        self.steps += usize::from(stride.is_none());
        self.estimate.follow_parabolas(&flight, &start_errors);
        let is_clear = match &stride {
            Some(stride) => stride.is_clear,
            None => kind.is_steady && self.stays_clear(&flight, &remaining, &start_errors, judge),
        };

        let (mut ending, mut watched) = (None, None);
        let mut length = flight.length.clone().into_iter().fold(remaining.clone(), Real::min);
        if !is_clear {
            let sizes = self.estimate.uncertainty.sizes;
            let span = flight.span(&remaining, [sizes[1], sizes[2]]);
            let exponent = span.exponent;
            let watch = Watch::new(self, &flight, span, judge);
            let (found, path) = watch.run(kind.is_steady, stride.is_some());
            if let Some(fault) = found.fault {
                return Err(self.cannot(fault));
            }
            length = found.x.shifted(exponent);
            (watched, ending) = (Some((path, exponent, found.x.clone())), Some(found));
        }
        let trigger = ending.as_ref().and_then(|ending: &Ending<A>| ending.trigger);
        let is_on_time = length >= remaining;
        let mut piece = self.open_piece(flight, &start_errors, judge);
        if let Some(stride) = &mut stride {
            piece.panel_errors = std::mem::take(&mut stride.panel_errors);
        }

        let mut end = point(&piece.flight, &start, &length);
        end.body.time =
            if is_on_time { deadline.clone() } else { end.body.time.min(deadline.clone()) };
        if !length.is_zero() {
            let transition = self.transition(&mut piece, &mut stride, kind, &length, &mut end);
            let at_end = self.carry_errors(&end, &transition, &length, trigger, is_on_time, judge);
            if let Some(stride) = stride.as_ref().filter(|_| !is_clear) {
                let x = length.shifted(-stride.taped.expansion.exponent).approximate();
                let indices = stride.taped.expansion.tape().indices.chunks(4);
                for ([_, growth], indices) in piece.panel_errors.iter_mut().zip(indices) {
                    let error = |lane: usize| indices.get(lane).map_or(0.0, |&it| at_end[it]);
                    *growth = Quad::from_fn(|lane| (error(lane) / x).min(f64::MAX));
                }
            }
        }
        let is_taped = stride.map(|stride| self.keep_tape(stride.taped)).is_some();
        piece.end = self.estimate.body.time.clone();
        if let Some((path, exponent, x)) = watched.filter(|_| self.events.is_some()) {
            self.find_apexes(&piece, &path, exponent, &x, &start_errors, judge);
            self.note_stances(&piece.start, &path, exponent, &x);
        }
        let arrivals = ending.filter(|ending| ending.needs_instant).map(|ending| ending.arrivals);
        let is_cued = self.controller.schedule.next_time().is_some_and(|cue| *deadline >= cue);
        let arrivals = arrivals.or((is_on_time && (is_cued || !is_clear)).then(Vec::new));
        if let Some(arrivals) = &arrivals {
            if is_on_time && judge.met_tie() {
                self.require_decays_shown(arrivals, judge)?;
            }
            piece.time_depth = piece.time_depth.max(self.estimate.decays.depth_of_time());
            piece.time_errors[1] = self.estimate.uncertainty.errors()[TIME];
        } else if is_taped && self.mode.has_rows() && !is_on_time {
            let mode = &self.mode;
            self.estimate.correct(|phase| mode.confine(&world, phase, judge));
        }
        Ok((piece, arrivals))
    }

    /// Guards seem to fall just as a cue or the end comes. They do so only if no term in them has
    /// decayed out of sight.
    fn require_decays_shown(&self, arrivals: &[GuardId], judge: &Judge) -> Progress {
        let guards = arrivals.iter().filter_map(|&id| self.guard_now(id, judge));
        let depths = guards.map(|it| self.estimate.decays.depth_along(it.gradient(), self.time()));
        let depth = depths.fold(0.0, f64::max);
        if depth > self.spare_bits().max(0.0) {
            return Err(Halt::Tie { time: self.seconds(), lost: self.lost() });
        }
        Ok(())
    }

    /// Whether a steady flight needs no watch for its whole `length`: it has no guards, or a spring
    /// keeps it off every surface. It is then one formula, in which a velocity that dies away keeps
    /// its digits. Each new piece would start from a position that has been rounded.
    fn stays_clear(
        &self,
        flight: &Flight<A>,
        length: &Real<A>,
        errors: &Gradient,
        judge: &Judge,
    ) -> bool {
        let world = &self.world;
        let is_left = |contact: &Arc<Contact<A>>| !self.rests_on(contact.id.surface);
        if self.events.is_some()
            || !self.mode.sides.is_empty()
            || self.mode.supports.iter().any(|support| support.contact.surface.friction > 0.0)
            || world.cap.iter().any(is_left)
        {
            return false;
        } else if world.problem.obstacles.is_empty() && !world.walls.iter().any(is_left) {
            return true;
        } else if world.medium.stiffness == [0.0; 3]
            || !world.problem.is_moderate
            || self.resting.iter().any(|contact| !contact.feature.region.is_empty())
        {
            return false;
        }
        let (start, time) = (self.time().approximate(), length.approximate());
        let range = |axis: usize| {
            let errors = [axis, VELOCITY + axis].map(|it| errors[it] * judge.rough_slack());
            let is_sure = flight.force_errors[axis] == 0.0 || world.medium.stiffness[axis] > 0.0;
            flight.axes[axis]
                .range(time, errors)
                .filter(|it| is_sure && (it[1] - it[0]).is_finite())
        };
        let [Some(x), Some(y), Some(z)] = from_fn(range) else { return false };
        let path = from_fn(|side| [x[side], y[side], z[side]]);
        self.misses_all(&path, &[[-f64::MAX; 3], [f64::MAX; 3]], [start, start + time])
    }

    fn general_flight(&self) -> Progress<Flight<A>> {
        let mode = &self.mode;
        let held =
            mode.hold.wished.iter().flatten().fold(0.0, |most: f64, held| most.max(held.abs()));
        let speed = truearc_model::vector::largest_component(triple::approximate(
            &self.estimate.body.velocity,
        ));
        let is_curved = mode.supports.iter().any(|support| !support.contact.feature.is_flat());
        if is_curved
            && held > 0.0
            && speed > STEEPEST_CLIMB * held
            && speed >= self.estimate.uncertainty.sizes[1]
            && !self.is_fresh
        {
            return Err(self
                .refuse("a held velocity would have to climb a round surface that turns upright"));
        }
        Ok(Flight::general(self.world.freedom.has(TIME - 1)))
    }

    /// A piece that starts now.
    fn open_piece(&mut self, flight: Flight<A>, errors: &Gradient, judge: &Judge) -> Piece<A> {
        let body = &self.estimate.body;
        let mut piece_errors = [Default::default(); 6];
        for (index, motion) in flight.motions().enumerate() {
            let rate = body.get(VELOCITY + index);
            let position = if index < 3 { body.position[index].clone() } else { Real::zero() };
            let acceleration = motion.acceleration(&Real::zero(), &[position, rate.clone()]);
            let start = Errors {
                position: if index < 3 { errors[index] + rate.size() * errors[TIME] } else { 0.0 },
                velocity: errors[VELOCITY + index] + acceleration.abs() * errors[TIME],
                force: flight.force_errors[index],
            };
            piece_errors[index] = start;
            if index < 3 {
                self.estimate.decays.follow(index, motion, &start, &body.time, judge.unit());
            }
        }
        Piece {
            start: body.time.clone(),
            end: body.time.clone(),
            flight,
            unit: judge.unit(),
            time_errors: [if self.is_fresh { errors[TIME] } else { 0.0 }, 0.0],
            errors: piece_errors,
            panel_errors: Vec::new(),
            exact: self.estimate.exact,
            decays: self.estimate.decays.clone(),
            time_depth: self.estimate.decays.depth_of_time(),
        }
    }

    /// How errors have yet to grow over the `length` of a piece that starts now.
    fn transition(
        &mut self,
        piece: &mut Piece<A>,
        stride: &mut Option<Stride<A>>,
        kind: Kind,
        length: &Real<A>,
        end: &mut Reached<A>,
    ) -> Jacobian {
        let mut transition = piece.flight.transition(length);
        if let Some(stride) = stride {
            self.panel_transition(stride, length, &mut end.roundings, &mut transition);
        }
        let damping = if kind.is_general { self.mode.damping() } else { 0.0 };
        self.estimate.decays.fly(&transition, damping * length.approximate());
        if let Some(stride) = stride.as_ref().filter(|stride| stride.is_clear) {
            piece.decays = self.estimate.decays.clone();
            for &index in &stride.taped.expansion.tape().indices {
                transition.row_mut(index).fill(0.0);
                transition[(index, index)] = 1.0;
            }
        }
        transition
    }

    /// Moves the body to the `end` of a piece, and its errors with it. Returns those that the piece's
    /// own formulas have there.
    fn carry_errors(
        &mut self,
        end: &Reached<A>,
        transition: &Jacobian,
        length: &Real<A>,
        trigger: Option<(GuardId, usize)>,
        is_on_time: bool,
        judge: &Judge,
    ) -> Gradient {
        let start = std::mem::replace(&mut self.estimate.body, end.body.clone());
        let guard = trigger.and_then(|(id, zeros)| {
            let guard = self.guard_now(id, judge)?;
            // A gap that started at zero was measured from its start, so the position's rounding is
            // not in it. Any other guard is off by its rounding, and by what the root has left of it.
            let is_relative = zeros > 0 && matches!(id, GuardId::Gap(contact) if contact != CAP);
            let residual = guard.ball().value.shifted(A::precision()).size();
            Some((
                *guard.gradient(),
                if is_relative { 0.0 } else { guard.ball().radius + residual },
            ))
        });
        let (estimate, time) = (&mut self.estimate, length.approximate());
        // Only the move is rounded before an event is found; the new position is rounded after.
        let mut moved = end.roundings;
        for (axis, moved) in moved[..3].iter_mut().enumerate() {
            let speeds = start.velocity[axis].size() + end.flow[axis].abs();
            *moved = moved.min((end.roundings[VELOCITY + axis] + 2.0 * ROUNDING * speeds) * time);
        }
        let mut placed: Gradient =
            from_fn(
                |index| {
                    if moved[index] < end.roundings[index] { end.roundings[index] } else { 0.0 }
                },
            );
        let uncertainty = &mut estimate.uncertainty;
        uncertainty.count_step();
        uncertainty.map(transition);
        uncertainty.add_each(&moved);
        let errors = at_set_time(&uncertainty.errors(), &end.flow);
        let at_end = from_fn(|index| errors[index] + placed[index]);
        match guard {
            Some((gradient, error)) => {
                let depth = estimate.decays.depth_along(&gradient, &end.body.time);
                estimate.decays.stop_at(depth, &end.flow);
                uncertainty.stop_at(&gradient, error, &end.flow)
            }
            None if is_on_time => {
                estimate.decays.forget_time();
                let clock: Gradient = from_fn(|index| f64::from(index == TIME));
                uncertainty.stop_at(&clock, 0.0, &end.flow)
            }
            None => {}
        }
        let is_clocked = is_on_time && trigger.is_none();
        if !is_clocked && (trigger.is_some() || !end.body.time.0.is_f64()) {
            placed[TIME] = ROUNDING * end.body.time.size();
        }
        uncertainty.add_each(&placed);
        if is_clocked && end.body.time.0.is_f64() {
            estimate.adopt_exact_axes();
        }
        estimate.note_sizes();

        // An event within its error of an f64 is at that time, as a sample may well be.
        if trigger.is_some() && self.spare_bits() >= self.estimate.decays.depth_of_time() {
            let (time, error) =
                (&self.estimate.body.time, self.estimate.uncertainty.errors()[TIME]);
            let nearest = Real::of(time.rounded());
            if (&nearest - time).abs() <= judge.slack(error) && nearest >= start.time {
                self.estimate.body.time = nearest;
            }
        }
        at_end
    }

    /// A guard as a formula on the present state.
    fn guard_now(&self, id: GuardId, judge: &Judge) -> Option<Expr<A>> {
        let (world, mode, phase) = (&self.world, &self.mode, self.estimate.variables());
        let contact = |id| world.contact(id, &self.resting);
        let guards = match id {
            GuardId::Gap(id) => return Some(contact(id)?.gap(&phase)),
            GuardId::Region(id, index) => return contact(id)?.region(&phase).nth(index),
            GuardId::Turn(_) | GuardId::Onset(_) => return None,
            GuardId::Edge(_)
            | GuardId::Throat(_)
            | GuardId::Press(_)
            | GuardId::Slip(_)
            | GuardId::Upright(_) => mode.motion_guards(world, &phase),
            _ => mode.force_guards(&mode.balance(world, &phase, judge)?),
        };
        guards.into_iter().find(|guard| guard.id == id).map(|guard| guard.value)
    }
}
