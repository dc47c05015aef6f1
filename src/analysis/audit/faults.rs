//! The three ways that collisions go wrong. Each gives the sample at which it first shows.

use nalgebra::Vector3;

use super::{Approach, Auditor, Run};

/// A gain of less than this share of the motion's energy is not flagged.
const ENERGY_MARGIN: f64 = 0.005;

impl Auditor {
    /// The centre is well past the wall, and goes on deeper for two more samples or to the end.
    pub(super) fn tunnelling(
        &self,
        _: &Run,
        Approach { gaps, size, noise, .. }: &Approach,
    ) -> Option<usize> {
        let through = -(self.exact.scenario().radius() + 0.01 * size + noise + 1e-9);
        let keeps_going = |index: usize| {
            index + 1 < gaps.len() && gaps[index..].windows(2).take(2).all(|pair| pair[1] < pair[0])
        };
        (0..gaps.len()).find(|&index| gaps[index] < through && keeps_going(index))
    }

    /// A bounce leaves more energy than it found, beyond what wind and buttons add meanwhile; or
    /// more than the exact motion has ever had.
    pub(super) fn gained_energy(&self, run: &Run, approach: &Approach) -> Option<usize> {
        // Walls square to the axes never mix them, so motion along a wall need not hide a gain.
        let is_square = |wall: usize| self.normal(wall).amax() == 1.0;
        let counted = match (0..self.exact.scenario().walls().len()).all(is_square) {
            true => self.normal(approach.wall).abs(),
            false => Vector3::repeat(1.0),
        };
        let energy = |position: Vector3<f64>, velocity: Vector3<f64>| {
            self.energy(position.component_mul(&counted), velocity.component_mul(&counted))
        };
        let own = |index: usize| energy(run.positions[index], run.velocities[index]);
        let exact: Vec<f64> = run
            .exact
            .iter()
            .map(|state| energy(state.position_as(), state.velocity_as()))
            .collect();
        let most_so_far: Vec<f64> = exact
            .iter()
            .scan(f64::MIN, |most, &energy| {
                *most = most.max(energy);
                Some(*most)
            })
            .collect();
        let speeds = run
            .exact
            .iter()
            .map(|state| state.velocity_as::<_, Vector3<f64>>().component_mul(&counted).norm());
        let fastest = speeds.fold(0.0, f64::max);

        approach.turns.iter().copied().filter(|&turn| turn >= 2 && turn + 3 < run.times.len()).find(
            |&turn| {
                let supplied: f64 = exact[turn.saturating_sub(3)..=turn + 3]
                    .windows(2)
                    .map(|pair| (pair[1] - pair[0]).max(0.0))
                    .sum();
                let blur = approach.noise
                    * (self.gravity.norm() + fastest / (run.times[turn + 3] - run.times[turn + 1]));
                // A button acts a little late in a game, and from a slightly different state.
                let allowed =
                    (own(turn - 2) + 2.0 * supplied).min(most_so_far[turn + 3] + supplied);
                own(turn + 2) > allowed + ENERGY_MARGIN * fastest * fastest / 2.0 + blur
            },
        )
    }

    /// The exact body rests on the wall to the end, while the run's still hops, as high in the last
    /// quarter of that time as in the quarter before.
    pub(super) fn jitter(
        &self,
        _: &Run,
        Approach { gaps, exact_gaps, size, noise, .. }: &Approach,
    ) -> Option<usize> {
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
}
