//! The three ways that collisions go wrong. Each gives the sample at which it first shows.
//!
//! A fault fails a check, so each must be larger than what sampling, printing and a sound engine's
//! conventions can make of a right motion.

use std::array::from_fn;

use truearc_math::bisection::bisect;
use truearc_model::geometry::Shape;
use truearc_model::scenario::Surface;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, difference, dot, length, only_axis};

use super::approach::Approach;
use super::auditor::Auditor;
use super::recording::{Recording, slope};
use crate::frame_times::USUAL_STEP;
use crate::measure::energy;

/// A gain of less than this share of the motion's energy is not flagged.
const ENERGY_MARGIN: f64 = 0.005;
/// Nor is one under this many times (g h)², the energy of a hop that lasts eight rows. The rows do not
/// resolve smaller bounces.
const LEAST_HOP: f64 = 8.0;
/// An engine that bounces the velocity from after a step's gravity gains g h v. This is the margin on that.
const STEP_GAIN_MARGIN: f64 = 1.5;
/// The rows on either side of a bounce in which the forces' work is looked for, as a run drifts.
const DRIFT_ROWS: usize = 32;
/// A body is through a surface once its centre is past it by this share of the motion.
const THROUGH: f64 = 0.01;
/// Hops that keep this share of their height, from one quarter of a rest to the next, do not end.
const UNDAMPED: f64 = 0.7;
/// A soft surface stops the body with at least this many gravities, within this share of the path.
const SOFT_GRAVITIES: f64 = 3.0;
const SOFT_DEPTH: f64 = 0.25;

impl Auditor {
    /// What a body falls in one usual frame. An engine's contacts sink and tremble by less, unseen.
    fn slop(&self) -> f64 {
        length(self.gravity) * USUAL_STEP * USUAL_STEP / 2.0
    }

    pub(super) fn tunnelling(&self, run: &Recording, approach: &Approach) -> Option<usize> {
        match approach.surface.shape {
            Shape::Plane { .. } | Shape::Ball { hollow: true, .. } => self.sinking(run, approach),
            _ => {
                (0..run.own.len().saturating_sub(1)).find(|&from| self.crosses(run, approach, from))
            }
        }
    }

    /// The centre is well past the surface, and goes on deeper for two more samples or to the end,
    /// and the surface is not a soft one that pushes it back.
    fn sinking(&self, run: &Recording, approach: &Approach) -> Option<usize> {
        let Approach { gaps, size, noise, .. } = approach;
        let reach = approach.body.radius + length(approach.body.size) / 2.0;
        let through = -(reach + THROUGH * size + noise + self.slop() + 1e-9);
        let keeps_going = |index: usize| {
            index + 1 < gaps.len() && gaps[index..].windows(2).take(2).all(|pair| pair[1] < pair[0])
        };
        let (mut index, mut was_soft) = (0, false);
        loop {
            index =
                (index..gaps.len()).find(|&index| gaps[index] < through && keeps_going(index))?;
            let (contact, time) = (approach.contact(index), |index: usize| run.own[index].time);
            let entry = contact.start().saturating_sub(1);
            let bottom = (index..gaps.len() - 1).find(|&index| gaps[index + 1] >= gaps[index]);
            let speed = (gaps[entry] - gaps[entry + 1]) / (time(entry + 1) - time(entry));
            was_soft = match bottom {
                Some(bottom) => {
                    speed > SOFT_GRAVITIES * length(self.gravity) * (time(bottom) - time(entry))
                        && -gaps[bottom] < SOFT_DEPTH * size + reach
                }
                None => was_soft && -gaps[gaps.len() - 1] < SOFT_DEPTH * size + reach,
            };
            if !was_soft {
                return Some(index);
            }
            index = bottom? + 1;
        }
    }

    /// Whether the centre enters an obstacle, or crosses a segment, between one sample and the
    /// next, with no bounce.
    fn crosses(&self, run: &Recording, approach: &Approach, from: usize) -> bool {
        // The true path bows away from its chord: under gravity, and where its velocity jumps.
        let own = &run.own;
        let span = own[from + 1].time - own[from].time;
        let chord = |from: usize| slope(&own[from], &own[from + 1]);
        let margin = || {
            let bend =
                difference(chord((from + 1).min(own.len() - 2)), chord(from.saturating_sub(1)));
            approach.noise
                + self.slop()
                + span * (length(bend) / 2.0).max(length(self.gravity) * span)
        };
        let is_through = |states: &[State], gaps: &[f64]| {
            chord_depth(approach, &states[from..], gaps[from]).is_some_and(|depth| depth > margin())
        };
        // A brick that the exact body has broken is no longer there to be met.
        let is_gone = || {
            let mut earlier =
                self.events.iter().take_while(|it| it.state.time < own[from].time - 4.0 * span);
            approach.surface.breaks && earlier.any(|it| self.surface_of(it) == Some(approach.index))
        };
        let next_turn = approach.turns.get(approach.turns.partition_point(|&turn| turn + 2 < from));
        is_through(own, &approach.gaps)
            && !is_through(&run.exact, &approach.exact_gaps)
            && next_turn.is_none_or(|&turn| *approach.contact(turn).start() > from + 2)
            && !is_gone()
    }

    /// A bounce leaves more energy than it found, beyond what wind, buttons and moving obstacles add
    /// meanwhile; or, where nothing adds any, more than the motion began with. A soft surface stores
    /// energy, so that is measured outside it, and from the positions alone.
    pub(super) fn gained_energy(
        &self,
        run: &Recording,
        approach: &Approach,
        apex_tolerance: Option<f64>,
    ) -> Option<usize> {
        let scenario = self.scenario();
        // A moving surface does work.
        if approach.surface.velocity != [0.0; 3] || approach.turns.is_empty() {
            return None;
        }
        // Friction may turn spin, which is not counted, into speed along the surface.
        let rubs = scenario.inertia().is_some() && approach.surface.friction > 0.0;
        // Walls square to the axes never mix them, so motion along a wall need not hide a gain.
        let axis_of = |surface: Surface| match surface.shape {
            Shape::Plane { normal, .. } => only_axis(normal),
            _ => None,
        };
        let is_square =
            scenario.lift() == 0.0 && scenario.surfaces().all(|it| axis_of(it).is_some());
        let axis = axis_of(approach.surface).filter(|_| is_square);
        if rubs && axis.is_none() {
            return None;
        }
        let counted = |vector: [f64; 3]| {
            from_fn(|i| if axis.is_none_or(|axis| axis == i) { vector[i] } else { 0.0 })
        };
        let energy = |state: &State, velocity: [f64; 3]| {
            let (position, velocity) = (counted(state.position), counted(velocity));
            energy(scenario, &State { position, velocity, ..*state })
        };
        let own = |row: usize| energy(&run.own[row], run.slope_around(row));
        let exact: Vec<f64> = run.exact.iter().map(|state| energy(state, state.velocity)).collect();
        let speeds = run.exact.iter().map(|state| length(counted(state.velocity)));
        let (fastest, gravity) = (speeds.fold(0.0, f64::max), length(self.gravity));
        let margin = ENERGY_MARGIN * fastest * fastest / 2.0;
        let is_driven =
            !scenario.inputs().is_empty() || exact.iter().any(|it| it - exact[0] > margin);

        let has_gained = |&(count, turn): &(usize, usize)| {
            let contact = approach.contact(turn);
            let (before, after) = (contact.start().saturating_sub(2), contact.end() + 2);
            if before == 0 || after + 1 >= exact.len() || approach.is_exact(before - 1..=after + 1)
            {
                return false;
            }
            let [from, to] = [before - 1, after + 1].map(|row| run.own[row].time);
            let step = (to - from) / (after + 2 - before) as f64;
            // Another bounce, or a button, spoils the slopes.
            let others = &run.turns[run.turns.partition_point(|&other| other + 1 < before)..];
            let is_crowded = others.iter().take_while(|&&it| it <= after + 1).any(|&it| it != turn);
            if is_crowded || scenario.inputs().iter().any(|it| (from - step..=to).contains(&it.at))
            {
                return false;
            }
            let nearby =
                &exact[before.saturating_sub(DRIFT_ROWS)..(after + DRIFT_ROWS).min(exact.len())];
            let work = nearby.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
            // A first-order loop's flight starts half a step's gravity off, which is g h v / 2.
            let truncation = gravity * step * fastest;
            let excused = |bounces: usize| {
                let convention = STEP_GAIN_MARGIN * truncation * bounces as f64;
                margin.max(LEAST_HOP * (gravity * step).powi(2))
                    + approach.noise * (gravity + fastest / step)
                    + (gravity * apex_tolerance.unwrap_or(0.0)).min(convention)
            };
            let found = own(before).max(exact[before]) + work * (after - before) as f64;
            own(after) > found + excused(1)
                || !is_driven && own(after) > exact[0] + truncation + excused(count + 1)
        };
        approach.turns.iter().copied().enumerate().find(has_gained).map(|(_, turn)| turn)
    }

    /// The exact body rests on the surface to the end, while the run's still hops, as high in the last
    /// quarter of that time as in the quarter before.
    pub(super) fn jitter(&self, approach: &Approach) -> Option<usize> {
        let Approach { gaps, exact_gaps, size, noise, .. } = approach;
        let touching = noise + 1e-9 * size.max(1.0);
        let resting = exact_gaps.iter().rev().take_while(|gap| gap.abs() <= touching).count();
        let (earlier, later) = gaps[gaps.len() - resting / 2..].split_at(resting / 4);
        let swing = |gaps: &[f64]| {
            gaps.iter().copied().fold(f64::MIN, f64::max)
                - gaps.iter().copied().fold(f64::MAX, f64::min)
        };
        let hops = |gaps: &[f64]| {
            let dips = |three: &[f64]| three[1] < three[0].min(three[2]) - noise;
            swing(gaps) > noise + self.slop() && gaps.windows(3).any(dips)
        };
        (hops(earlier) && hops(later) && swing(later) > UNDAMPED * swing(earlier))
            .then(|| gaps.len() - resting)
    }
}

/// How deep the centre gets into an obstacle on the straight line between the first two states, if it
/// can reach it from outside. Across a segment, that is infinite.
fn chord_depth(approach: &Approach, states: &[State], gap: f64) -> Option<f64> {
    let (start, end, Approach { surface, body, .. }) = (&states[0], &states[1], approach);
    let span = end.time - start.time;
    let chord = difference(end.position, start.position);
    let relative = add_scaled(chord, -span, surface.velocity);
    (gap <= length(relative)).then_some(())?;
    let at = |share: f64| {
        surface.separation(
            add_scaled(start.position, share, chord),
            start.time + share * span,
            body,
        )
    };
    (gap >= -approach.noise - body.reach(at(0.0).normal)).then_some(())?;
    let [nearest, _] = bisect([0.0, 1.0], 1e-9, |share| dot(at(share).normal, relative) > 0.0);
    let depth = -at(nearest).gap - body.reach(at(nearest).normal);
    match surface.shape {
        Shape::Segment { .. } => {
            let is_across = dot(at(0.0).normal, at(1.0).normal) < 0.0;
            (is_across && depth > -1e-6 * length(relative)).then_some(f64::INFINITY)
        }
        _ => Some(depth),
    }
}
