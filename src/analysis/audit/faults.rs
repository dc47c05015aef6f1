//! The three ways that collisions go wrong. Each gives the sample at which it first shows.

use std::array::from_fn;

use super::{Approach, Auditor, Recording};
use crate::analysis::measure::energy;
use crate::bisection::bisect;
use crate::geometry::Shape;
use crate::scenario::Surface;
use crate::state::State;
use crate::vector::{add_scaled, difference, dot, length, only_axis};

/// A gain of less than this share of the motion's energy is not flagged.
const ENERGY_MARGIN: f64 = 0.005;
/// A soft surface stops the body with at least this many gravities, within this share of the path.
const SOFT_GRAVITIES: f64 = 3.0;
const SOFT_DEPTH: f64 = 0.25;

impl Auditor {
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
        let through = -(reach + 0.01 * size + noise + 1e-9);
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
        let (start, end, surface) = (&run.own[from], &run.own[from + 1], &approach.surface);
        let span = end.time - start.time;
        let chord = difference(end.position, start.position);
        let relative = add_scaled(chord, -span, surface.velocity);
        if approach.gaps[from] > length(relative)
            || approach.gaps[from] < -approach.noise - approach.body.radius
        {
            return false;
        }
        let at = |share: f64| {
            let position = add_scaled(start.position, share, chord);
            surface.separation(position, start.time + share * span, &approach.body)
        };
        let [nearest, _] = bisect([0.0, 1.0], 1e-9, |share| dot(at(share).normal, relative) > 0.0);
        let depth = -at(nearest).gap - approach.body.radius;
        // The true path bows away from its chord.
        let margin = approach.noise + length(self.gravity) * span * span;
        let is_through = match surface.shape {
            Shape::Segment { .. } => {
                depth > -1e-6 * length(relative) && dot(at(0.0).normal, at(1.0).normal) < 0.0
            }
            _ => depth > margin,
        };
        let next_turn = approach.turns.get(approach.turns.partition_point(|&turn| turn + 2 < from));
        is_through && next_turn.is_none_or(|&turn| *approach.contact(turn).start() > from + 2)
    }

    /// A bounce leaves more energy than it found, beyond what wind, buttons and moving obstacles add
    /// meanwhile; or more than the exact motion has ever had. A soft surface stores energy, so that
    /// is measured outside it.
    pub(super) fn gained_energy(&self, run: &Recording, approach: &Approach) -> Option<usize> {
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
        let counted = |state: &State| {
            let part = |vector: [f64; 3]| {
                from_fn(|i| if axis.is_none_or(|axis| axis == i) { vector[i] } else { 0.0 })
            };
            State { position: part(state.position), velocity: part(state.velocity), ..*state }
        };
        let energy = |state: &State| energy(scenario, &counted(state));
        let exact: Vec<f64> = run.exact.iter().map(energy).collect();
        let mut most_so_far = exact.clone();
        (1..exact.len())
            .for_each(|index| most_so_far[index] = exact[index].max(most_so_far[index - 1]));
        let fastest =
            run.exact.iter().map(|state| length(counted(state).velocity)).fold(0.0, f64::max);

        approach.turns.iter().copied().find(|&turn| {
            let contact = approach.contact(turn);
            let (Some(before), after) = (contact.start().checked_sub(2), contact.end() + 2) else {
                return false;
            };
            if after + 1 >= exact.len() {
                return false;
            }
            let steps = exact[before.saturating_sub(1)..=after + 1].windows(2);
            let supplied: f64 = steps.map(|pair| (pair[1] - pair[0]).max(0.0)).sum();
            let span = run.own[after + 1].time - run.own[after - 1].time;
            let blur = approach.noise * (length(self.gravity) + fastest / span);
            // A button acts a little late in a game, and from a slightly different state.
            let allowed =
                (energy(&run.own[before]) + 2.0 * supplied).min(most_so_far[after + 1] + supplied);
            energy(&run.own[after]) > allowed + ENERGY_MARGIN * fastest * fastest / 2.0 + blur
        })
    }
}

/// The exact body rests on the surface to the end, while the run's still hops, as high in the last
/// quarter of that time as in the quarter before.
pub(super) fn jitter(Approach { gaps, exact_gaps, size, noise, .. }: &Approach) -> Option<usize> {
    let resting =
        exact_gaps.iter().rev().take_while(|gap| gap.abs() <= 1e-9 * size.max(1.0)).count();
    let (earlier, later) = gaps[gaps.len() - resting / 2..].split_at(resting / 4);
    let swing = |gaps: &[f64]| {
        gaps.iter().copied().fold(f64::MIN, f64::max)
            - gaps.iter().copied().fold(f64::MAX, f64::min)
    };
    let hops =
        |gaps: &[f64]| gaps.windows(3).any(|three| three[1] < three[0].min(three[2]) - noise);
    (hops(earlier) && hops(later) && swing(later) > swing(earlier) * 0.7)
        .then(|| gaps.len() - resting)
}
