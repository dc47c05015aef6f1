//! Least squares on the numbers of a loop's edits.

use super::edit::{Edit, Estimate};
use super::evidence::Evidence;
use super::hypothesis::Hypothesis;
use crate::least_squares;

/// A fit reads about this many rows, evenly spread, and every one of the last few.
const SPREAD_ROWS: usize = 100;
const LAST_ROWS: usize = 12;
const ITERATIONS: usize = 6;
/// The change that shows a number's effect, as a share of its size.
const NUDGE: f64 = 1e-6;

impl Evidence<'_> {
    /// Each number that is to be fitted, with a size that is usual for it.
    fn unknowns<'e>(
        &self,
        edits: &'e mut [Edit],
    ) -> impl Iterator<Item = (&'e mut Estimate, f64)> + use<'e> {
        let present = self.case.log.position.present;
        edits.iter_mut().flat_map(move |Edit { change, number, vector, prior, is_free, .. }| {
            let (has_vector, scale) = (change.has_vector(), prior.scale);
            let parts = vector.iter_mut().zip(present).filter(move |(_, it)| has_vector && *it);
            is_free
                .then_some(number)
                .into_iter()
                .chain(parts.map(|(part, _)| part))
                .map(move |it| (it, scale))
        })
    }

    /// A loop with the fitted numbers of its last edit moved by a share of their size.
    pub fn nudged(&self, hypothesis: &Hypothesis, share: f64) -> Hypothesis {
        let (mut own, last) = (hypothesis.clone(), hypothesis.edits.len().saturating_sub(1));
        let unknowns = self.unknowns(&mut own.edits[last..]);
        unknowns.for_each(|(it, scale)| it.value += share * it.value.abs().max(scale));
        own
    }

    /// Fits the loop's numbers to the first `rows` rows. `None` if it has none, or cannot run so far.
    /// It gives up once `most_work` is spent.
    pub fn fit(
        &self,
        hypothesis: &Hypothesis,
        rows: usize,
        most_work: usize,
    ) -> Option<Hypothesis> {
        hypothesis.is_fitted().then_some(())?;
        let (mut own, rows) = (hypothesis.clone(), rows.min(self.rows.len()));
        let (start, nudges): (Vec<f64>, Vec<f64>) = (self.unknowns(&mut own.edits))
            .map(|(it, scale)| (it.value, NUDGE * (it.value.abs() + scale)))
            .unzip();
        let stride = rows.div_ceil(SPREAD_ROWS);
        let found = least_squares::solve(&start, &nudges, ITERATIONS, |values| {
            self.unknowns(&mut own.edits)
                .zip(values)
                .for_each(|((it, _), &value)| it.value = value);
            let mut misses = Vec::with_capacity(6 * rows.min(SPREAD_ROWS + LAST_ROWS));
            let played = self.play(&own, rows, |row, seen| {
                if row % stride == 0 || row + LAST_ROWS > rows {
                    misses.extend(self.misses(row, seen).as_flattened());
                }
                true
            });
            (played == rows && self.spent.get() < most_work).then_some(misses)
        })?;
        let estimates = found.values.into_iter().zip(found.deviations);
        for ((it, _), (value, deviation)) in self.unknowns(&mut own.edits).zip(estimates) {
            *it = Estimate { value, uncertainty: 2.0 * deviation };
        }
        Some(own)
    }
}
