//! A flight that has no closed form, from its mode's tape.
//!
//! On most panels a few sums of plain `f64` show that no guard comes near zero. The flight strides
//! over as many of those as follow each other. Any other panel is a flight by itself, to be watched.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::vector::{self, approximate, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::quad::Quad;
use truearc_math::num::real::Real;
use truearc_message::error::Error;
use truearc_model::geometry::Bounds;
use truearc_model::geometry::margins::BOX_LEEWAY;

use super::context::{Progress, Solver};
use super::mode::Friction;
use super::taped::{Taped, Watched};
use super::world::Contact;
use crate::judge::{Halt, Judge};
use crate::law::{Flight, Jacobian, Motion, Panel, Parabola, TIME, Unsolved, VELOCITY};
use crate::margins::{GENERAL_STEP, MOST_STEPS, PANEL_ROUNDING};
use crate::tape::Panels;

/// The most panels of one flight, in a double-double and in other arithmetics. Between flights the
/// body is put back on its surfaces, the limits are checked, and a closed form may take over.
const MOST_PANELS: [usize; 2] = [96, 8];
/// A panel is halved this often to keep the tape's guards clear of zero, before it is watched.
const HALVINGS: usize = 2;
/// A panel near more obstacles than this is watched, which tests only those that it gets to.
const NEAR_OBSTACLES: usize = 3;

const UNBOUNDED: &str = "the forces on the body grow without bound";

pub(super) struct Stride<A> {
    pub(super) taped: Box<Taped<A>>,
    /// Whether nothing happens on it. Its panels' errors have then been carried already.
    pub(super) is_clear: bool,
    /// As in [`Piece`](crate::piece::Piece). A watched panel's do not grow yet.
    pub(super) panel_errors: Vec<[Quad; 2]>,
}

/// How the forces of a flight are known.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// Whether they are more than a steady load and one law of drag.
    pub(super) is_general: bool,
    /// Whether the constraints' forces stay as they are.
    pub(super) is_steady: bool,
}

/// Buffers, and what stays the same from one panel of a flight to the next.
struct Outlook {
    signs: Vec<f64>,
    ranges: Vec<[Quad; 2]>,
    may_be_clear: bool,
    has_surfaces: bool,
}

impl<A: Kernels> Solver<A> {
    /// Gives `flight` its panels and its length, which is at most what `remains` if it is clear.
    pub(super) fn stride(
        &mut self,
        flight: &mut Flight<A>,
        unsolved: Unsolved<A>,
        remains: &Real<A>,
        kind: Kind,
        judge: &Judge,
    ) -> Progress<Stride<A>> {
        let taped = self.take_tape(&unsolved, kind.is_steady, judge);
        let mut taped = taped.ok_or_else(|| self.cannot(UNBOUNDED))?;
        let (mut outlook, indices) = (self.outlook(&taped), taped.expansion.tape().indices.clone());
        let mut reach = self.next_panel(&mut taped, &unsolved, &Real::zero())?;
        let most = if taped.is_provisional { 1 } else { MOST_PANELS[usize::from(!A::IS_DD)] };
        let expected = remains.shifted(-taped.expansion.exponent).approximate() / reach * 1.5;
        let shown = indices.partition_point(|&index| index < TIME);
        let mut panels =
            taped.expansion.panels(shown, (expected as usize).clamp(1, most.min(taped.room)));
        let mut panel_errors = Vec::with_capacity(panels.starts.capacity() * panels.width());
        let mut added = taped.errors.clone();

        let mut offset = Real::zero();
        let is_clear = loop {
            let exponent = taped.expansion.exponent;
            let left = (remains - &offset).shifted(-exponent);
            let start = self.time().approximate() + offset.approximate();
            let clear = self.clear_length(
                &taped,
                &mut outlook,
                start,
                reach.min(left.approximate()),
                judge,
            );
            if clear.is_none() && !panels.starts.is_empty() {
                break true;
            }
            let is_last = clear.is_some_and(|x| x >= left.approximate());
            let x = if is_last { left } else { Real::of(clear.unwrap_or(reach)) };
            let (Taped { expansion, errors, .. }, length) = (&mut *taped, x.shifted(exponent));
            let first = panel_errors.len();
            expansion.keep(&mut panels, offset.clone());
            expansion.measure(x.approximate(), &mut added);
            for (four, values) in expansion.point()[..shown].chunks(4).enumerate() {
                let rounded =
                    |lane| values.get(lane).map_or(0.0, |it: &Real<A>| PANEL_ROUNDING * it.size());
                panel_errors
                    .push([Quad::from_fn(|it| errors[four].0[it] + rounded(it)), Quad::ZERO]);
            }
            offset = if is_last { remains.clone() } else { offset + &length };
            let time = length.approximate();
            self.count_panel(kind, time, remains.approximate() - offset.approximate() + time)?;
            if clear.is_none() {
                for (motion, error) in flight.force_errors.iter_mut().enumerate() {
                    let place = expansion.tape().places[VELOCITY + motion];
                    if let Some(place) = place.filter(|_| unsolved.motions[motion]) {
                        *error = added[place / 4].0[place % 4] / time + expansion.rate_error(place);
                    }
                }
                break false;
            }

            expansion.advance(&x);
            // The last point starts no panel, so it needs no closed form.
            let known = if is_last { &Unsolved::nothing() } else { &unsolved };
            self.set_known(&mut taped, known, &offset);
            self.carry_across(&mut taped, &indices, time, &mut added);
            let per_x = 1.0 / x.approximate();
            for ([_, growth], after) in panel_errors[first..].iter_mut().zip(&taped.errors) {
                *growth = Quad(after.0.map(|error| error * per_x));
            }
            if is_last || panels.starts.len() == most || taped.expansion.is_stale() {
                break true;
            }
            reach = self.next_panel(&mut taped, &unsolved, &offset)?;
        };
        if is_clear
            && let Some(place) = taped.watched.iter().position(|it| matches!(it, Watched::Climb))
        {
            self.is_rising = outlook.signs[place] > 0.0;
        }
        if is_clear {
            // Flights on one tape are often alike, as the bounces of a ball are.
            taped.room = panels.starts.len() * 3 / 2 + 1;
        }
        panels.trim();
        flight.length = Some(offset);
        self.fill_in(flight, unsolved, &taped, panels);
        Ok(Stride { taped, is_clear, panel_errors })
    }

    /// Expands about the tape's point, which is so long after the start. Returns the series' reach.
    fn next_panel(
        &self,
        taped: &mut Taped<A>,
        unsolved: &Unsolved<A>,
        offset: &Real<A>,
    ) -> Progress<f64> {
        const SPARE_BITS: i32 = 16;
        let before = taped.expansion.last_bits();
        let reach =
            taped.expansion.expand(unsolved.longest).ok_or_else(|| self.cannot(UNBOUNDED))?;
        let (bits, clock) = (taped.expansion.last_bits(), self.time().bits().max(offset.bits()));
        // Panels that are too short for the clock grow again past a corner, but not before a pole.
        let is_lost = bits <= clock - f64::from(A::precision() + SPARE_BITS);
        if is_lost && bits <= before && !(self.is_fresh && offset.is_zero()) {
            return Err(self.cannot(UNBOUNDED));
        }
        Ok(reach)
    }

    fn count_panel(&mut self, kind: Kind, time: f64, remains: f64) -> Progress {
        self.steps += if kind.is_general { GENERAL_STEP } else { 1 };
        if kind.is_general && self.pace.is_hopeless_after(time.min(remains), remains) {
            return Err(Halt::Refused(Error::invalid(format!(
                "at its pace by t = {:?}, the motion is far past the limit of {MOST_STEPS} stretches of flight; \
                 shorten `duration`, or weaken its stiffest force",
                self.seconds()
            ))));
        }
        Ok(())
    }

    /// Puts into the tape's point what is known without its series, so long after the start, and
    /// takes that point up.
    fn set_known(&self, taped: &mut Taped<A>, unsolved: &Unsolved<A>, elapsed: &Real<A>) {
        let expansion = &mut taped.expansion;
        if let Some(place) = expansion.tape().places[TIME] {
            expansion.point()[place] = self.time() + elapsed;
        }
        for (axis, form) in unsolved.velocities.iter().enumerate() {
            if let (Some(form), Some(place)) = (form, expansion.tape().places[VELOCITY + axis]) {
                expansion.point()[place] = form.velocity_after(elapsed);
            }
        }
        expansion.linearize();
    }

    /// Carries the errors over a panel that has just been crossed, and that `added` its own.
    fn carry_across(
        &mut self,
        taped: &mut Taped<A>,
        indices: &[usize],
        time: f64,
        added: &mut [Quad],
    ) {
        let (Taped { expansion, errors, .. }, uncertainty) =
            (taped, &mut self.estimate.uncertainty);
        for (place, &index) in indices.iter().enumerate().filter(|(_, index)| **index < TIME) {
            added[place / 4].0[place % 4] += expansion.rate_error(place) * time;
            uncertainty.reach(index, expansion.point()[place].size());
        }
        uncertainty.cross(indices, expansion.transition(time, false), added);
        let late = uncertainty.error_of(TIME);
        for place in 0..indices.len() {
            errors[place / 4].0[place % 4] =
                added[place / 4].0[place % 4] + expansion.rate(place).abs() * late;
        }
    }

    /// Gives the flight its unsolved motions.
    fn fill_in(
        &self,
        flight: &mut Flight<A>,
        mut unsolved: Unsolved<A>,
        taped: &Taped<A>,
        panels: Panels<A>,
    ) {
        let (tape, panels) = (taped.expansion.tape(), Arc::new(panels));
        for motion in (0..6).filter(|&motion| unsolved.motions[motion]) {
            let (index, body) = (VELOCITY + motion, &self.estimate.body);
            let steady = tape.steady_rate(index);
            let Some(velocity) = tape.places[index].filter(|_| steady.is_none()) else {
                flight.force_errors[motion] = steady.map_or(0.0, |rate| rate.radius);
                *flight.motion_mut(motion) = Motion::Parabola(Parabola {
                    position: body.position.get(motion).map_or(Real::zero(), Real::clone),
                    velocity: body.get(index).clone(),
                    acceleration: steady.map_or(Real::zero(), |rate| rate.value.clone()),
                });
                continue;
            };
            let closed_form = unsolved.velocities.get_mut(motion).and_then(Option::take);
            *flight.motion_mut(motion) = Motion::Panel(Panel {
                panels: panels.clone(),
                position: tape.places[motion].filter(|_| motion < 3),
                velocity,
                closed_form: closed_form.map(Box::new),
            });
        }
    }

    fn outlook(&self, taped: &Taped<A>) -> Outlook {
        let (world, mode) = (&self.world, &self.mode);
        let sign = |(place, watched): (usize, &Watched)| match *watched {
            Watched::Guard(id) => f64::from(self.start_of(id).is_some()),
            Watched::Climb if self.is_rising => 1.0,
            Watched::Climb if taped.expansion.tape().is_always_zero(place) => 0.0,
            Watched::Climb => {
                -dot(&world.down(), &self.estimate.now().velocity).approximate().signum()
            }
        };
        // A slide in 3D is watched for leaving its plane, which is no guard.
        let may_stray = world.scenario().dimensions() == 3
            && mode.supports.iter().any(|support| matches!(support.friction, Friction::Slide(_)));
        let has_surfaces = world.scenario().surfaces().take(self.resting.len() + 1).count();
        Outlook {
            signs: taped.watched.iter().enumerate().map(sign).collect(),
            ranges: vec![[Quad::ZERO; 2]; taped.expansion.width()],
            may_be_clear: !(may_stray
                || self.stances.is_some()
                || taped.expansion.tape().is_at_corner),
            has_surfaces: !(0..has_surfaces).all(|surface| self.rests_on(surface)),
        }
    }

    /// The argument, at most `x`, up to which nothing happens on the panel that has just been
    /// expanded at the time `start`.
    fn clear_length(
        &self,
        taped: &Taped<A>,
        outlook: &mut Outlook,
        start: f64,
        x: f64,
        judge: &Judge,
    ) -> Option<f64> {
        let Taped { expansion, errors, .. } = taped;
        (outlook.may_be_clear && x > 0.0).then_some(())?;
        let mut lengths = (0..=HALVINGS).map(|halvings| x / f64::from(1 << halvings));
        let x = lengths.find(|&x| expansion.guards_hold(x, &outlook.signs, errors, judge))?;
        if !outlook.has_surfaces {
            return Some(x);
        }
        expansion.ranges(x, BOX_LEEWAY, &mut outlook.ranges);
        let (places, slack) = (&expansion.tape().places, judge.rough_slack());
        let bounds = |first: usize| -> Bounds {
            let end = |end: usize, place: usize| {
                let error = slack * errors[place / 4].0[place % 4];
                outlook.ranges[place / 4][end].0[place % 4] + if end == 0 { -error } else { error }
            };
            from_fn(|side| {
                from_fn(|axis| places[first + axis].map_or(0.0, |place| end(side, place)))
            })
        };
        let times = [start, start + libm::scalbn(x, expansion.exponent)];
        self.misses_all(&bounds(0), &bounds(VELOCITY), times).then_some(x)
    }

    /// Whether a body that keeps within these bounds between two times surely meets no surface.
    pub(super) fn misses_all(
        &self,
        path: &Bounds,
        [slowest, fastest]: &Bounds,
        times: [f64; 2],
    ) -> bool {
        let world = &self.world;
        let is_left = |wall: &Contact<A>| {
            let normal = approximate(&wall.feature.normal(|| vector::of([0.0; 3])));
            let least = |axis: usize| {
                let ends = [slowest, fastest]
                    .map(|it| normal[axis] * (it[axis] - wall.surface.velocity[axis]));
                ends[0].min(ends[1])
            };
            least(0) + least(1) + least(2) > 0.0
        };
        let mut walls = world.walls.iter().filter(|wall| !self.rests_on(wall.id.surface));
        if !walls.all(|wall| wall.misses(path, times) || is_left(wall)) {
            return false;
        }
        let is_open = |surface: usize| self.is_whole(surface) && !self.rests_on(surface);
        let near = world.obstacles_near(path, times, NEAR_OBSTACLES + 1, is_open);
        near.len() <= NEAR_OBSTACLES
            && near.into_iter().flat_map(|it| world.features(it)).all(|it| it.misses(path, times))
    }

    /// How errors grow over the `length` of a flight with panels that starts now. The panel of one
    /// that was watched is taken at its middle, and adds to the `roundings` what cancels there.
    pub(super) fn panel_transition(
        &self,
        stride: &mut Stride<A>,
        length: &Real<A>,
        roundings: &mut [f64],
        jacobian: &mut Jacobian,
    ) {
        let (taped, time) = (&mut stride.taped, length.approximate());
        if !stride.is_clear {
            let half = length.shifted(-1);
            taped.expansion.advance(&half.shifted(-taped.expansion.exponent));
            self.set_known(taped, &Unsolved::nothing(), &half);
            taped.expansion.transition(time, true);
            for (place, &index) in taped.expansion.tape().indices.iter().enumerate() {
                roundings[index] += 2.0 * taped.expansion.rate_error(place) * time;
            }
        }
        let (indices, last) = (&taped.expansion.tape().indices, taped.expansion.last_transition());
        for (row, &index) in indices.iter().enumerate() {
            jacobian.row_mut(index).fill(0.0);
            for (column, &by) in indices.iter().enumerate() {
                jacobian[(index, by)] = last.get(row, column);
            }
        }
    }
}
