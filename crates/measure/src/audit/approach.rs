//! A run as seen from one surface: its gap, and the samples at which it bounces.

use std::ops::RangeInclusive;

use truearc_model::geometry::{Extent, Separation, Shape};
use truearc_model::scenario::Surface;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, difference, dot, length};
use truearc_oracle::Scenario;

use super::recording::{Recording, slope};

pub(super) struct Approach {
    /// Walls are numbered first.
    pub(super) index: usize,
    pub(super) surface: Surface,
    pub(super) body: Extent,
    /// Infinite once the run has broken a brick.
    pub(super) gaps: Vec<f64>,
    pub(super) exact_gaps: Vec<f64>,
    /// The samples at which the body bounces.
    pub(super) turns: Vec<usize>,
    /// The greatest exact gap.
    pub(super) size: f64,
    /// How far rounding and printing may have moved a gap.
    pub(super) noise: f64,
}

impl Approach {
    pub(super) fn new(scenario: &Scenario, run: &Recording, index: usize, precision: f64) -> Self {
        let (surface, body) = (scenario.surface(index), scenario.extent());
        let separation = |state: &State| surface.separation(state.position, state.time, &body);
        let (mut exact_gaps, mut coordinates) = (Vec::with_capacity(run.exact.len()), 0.0_f64);
        for state in &run.exact {
            let Separation { gap, normal, .. } = separation(state);
            exact_gaps.push(gap);
            // A game in f32 rounds the coordinates that the gap is made of.
            coordinates = coordinates.max(dot(normal.map(f64::abs), state.position.map(f64::abs)));
        }
        let mut approach = Self {
            index,
            surface,
            body,
            gaps: run.own.iter().map(|state| separation(state).gap).collect(),
            size: exact_gaps.iter().copied().fold(0.0, f64::max),
            exact_gaps,
            turns: Vec::new(),
            noise: 2.0 * precision + 1e-6 * coordinates,
        };
        let mut free_from = 0;
        for sample in 1..approach.gaps.len().saturating_sub(1) {
            if sample >= free_from && approach.is_turn(run, sample, scenario.table.gravity.values) {
                approach.turns.push(sample);
                free_from = approach.contact(sample).end() + 1;
                if surface.breaks {
                    approach
                        .gaps
                        .iter_mut()
                        .skip(free_from + 2)
                        .for_each(|gap| *gap = f64::INFINITY);
                    break;
                }
            }
        }
        approach
    }

    /// Whether the run is on the exact path in these rows, as far as this surface shows.
    pub(super) fn is_exact(&self, rows: RangeInclusive<usize>) -> bool {
        let mut pairs = self.gaps[rows.clone()].iter().zip(&self.exact_gaps[rows]);
        pairs.all(|(own, exact)| (own - exact).abs() <= self.noise)
    }

    pub(super) fn is_wall(&self) -> bool {
        matches!(self.surface.shape, Shape::Plane { .. })
    }

    /// The samples around a turn at which the body is inside; a soft contact lasts for many.
    pub(super) fn contact(&self, turn: usize) -> RangeInclusive<usize> {
        let is_inside = |gap: &&f64| **gap < -self.noise;
        let before = self.gaps[..turn].iter().rev().take_while(is_inside).count();
        turn - before..=turn + self.gaps[turn + 1..].iter().take_while(is_inside).count()
    }

    /// Whether an approach ends here, within one step of the surface.
    fn is_turn(&self, run: &Recording, sample: usize, gravity: [f64; 3]) -> bool {
        let (gaps, earlier) = (&self.gaps, sample.saturating_sub(2));
        let closing = (gaps[sample - 1] - gaps[sample]).max(gaps[earlier] - gaps[sample - 1]);
        let is_nearest = gaps[sample] < gaps[sample - 1]
            && gaps[sample + 1] >= gaps[sample]
            && closing > self.noise
            && gaps[sample] <= 1.5 * closing + self.noise;
        if !is_nearest || self.is_wall() {
            return is_nearest;
        }
        // The gap to an obstacle is least on passing by it, or through it, too. Only a bounce
        // changes the velocity.
        let contact = self.contact(sample);
        let (from, to) =
            (contact.start().saturating_sub(2), (contact.end() + 1).min(gaps.len() - 2));
        let span = |from: usize| run.own[from + 1].time - run.own[from].time;
        let velocity = |from: usize| slope(&run.own[from], &run.own[from + 1]);
        let unhindered = add_scaled(velocity(from), run.own[to].time - run.own[from].time, gravity);
        length(difference(velocity(to), unhindered)) * span(sample - 1) > closing / 2.0 + self.noise
    }
}
