//! Where to cut a series: optimal partitioning, pruned as in PELT, under the description length.

use truearc_oracle::interrupt::poll_seldom;

use super::columns::{Columns, EVEN, UNEVEN};
use super::law::Law;
use super::regression::Regression;
use super::series::Series;
use crate::score::{CONSTANT, CUT, digits, misfit};

/// A start that costs this many bits more than the best is given up. A new segment's constants cost less.
const HOPELESS: f64 = 160.0;
/// A start is kept, even if it is old, while it is this near to the best.
const PROMISING: f64 = 8.0;
/// Of other starts, every one is kept for this many rows, then every second for as many again, then
/// every fourth for twice as many, and so on.
const DENSE: usize = 12;
/// A column is tried as a model's last only if it explains this many variances.
const SIGNIFICANT: f64 = 9.0;

/// A segment that may have begun at some row.
struct Candidate<const N: usize> {
    columns: Columns<N>,
    regression: Regression<N>,
    variances: f64,
    /// Of the whole series so far, if its last cut is this one.
    bits: f64,
}

impl<const N: usize> Candidate<N> {
    fn new(series: &Series, start: usize) -> Self {
        let (columns, mut regression) = (Columns::new(start), Regression::new());
        regression.add(columns.position, 0.0);
        Self { columns, regression, variances: series.variances[start], bits: 0.0 }
    }

    /// Takes in a row, and returns the segment's price under the best of the nested models.
    fn extend(&mut self, series: &Series, at: usize, most_constants: usize) -> f64 {
        let start = self.columns.start;
        self.columns.advance(series, at);
        self.regression.add(self.columns.position, series.values[at] - series.values[start]);
        self.variances += series.variances[at];
        let (moves, floor) = (at - start, self.variances / (at - start + 1) as f64);
        let (mut left, mut least) = (self.regression.unexplained, f64::INFINITY);
        for constants in (0..N).rev() {
            let freedom = moves.saturating_sub(constants) as f64;
            let variance = (left / freedom.max(1.0)).max(floor);
            let last = self.regression.explained(constants);
            if constants == 0
                || constants <= moves.min(most_constants) && last > SIGNIFICANT * variance
            {
                let size = |column: usize| 1.0 + self.regression.explained(column) / variance;
                let sizes = (1..=constants).map(size).fold(1.0, |all, it| (all * it).min(f64::MAX));
                let named = CONSTANT * constants as f64 + digits(sizes, 1.0) / 2.0;
                least = least.min(named + misfit(left, freedom, floor));
            }
            left += last;
        }
        CUT + least
    }
}

/// The rows at which segments meet, with the first and the last, and the price of the series so cut.
/// No segment has a richer law than `richest`.
pub fn partition(series: &Series, richest: Law) -> (Vec<usize>, f64) {
    let most_constants = |all: usize| match richest {
        Law::Still | Law::Steady | Law::Pushed => 2,
        Law::Damped => all - 3,
        _ => all,
    };
    if series.is_even() {
        partition_by::<EVEN>(series, most_constants(EVEN))
    } else {
        partition_by::<UNEVEN>(series, most_constants(UNEVEN))
    }
}

fn partition_by<const N: usize>(series: &Series, most_constants: usize) -> (Vec<usize>, f64) {
    // For each row, the least price of the series up to it, and the last cut that gives it.
    let mut best = vec![(0.0, 0); series.len()];
    let mut candidates: Vec<Candidate<N>> = Vec::new();
    for at in 1..series.len() {
        poll_seldom();
        // A cut inside a stretch of equal values gains nothing.
        let stands = |row: usize| series.values[row] == series.values[row - 1];
        if at < 2 || !stands(at) || !stands(at - 1) {
            candidates.push(Candidate::new(series, at - 1));
        }
        best[at] = (f64::INFINITY, at - 1);
        for candidate in &mut candidates {
            let start = candidate.columns.start;
            candidate.bits = best[start].0 + candidate.extend(series, at, most_constants);
            if candidate.bits < best[at].0 {
                best[at] = (candidate.bits, start);
            }
        }
        candidates.retain(|it| {
            let (start, behind) = (it.columns.start, it.bits - best[at].0);
            let spacing = ((at - start) / DENSE + 1).next_power_of_two();
            // A start that was the best way to reach the next row is where something changed.
            let is_marked = best[start + 1].1 == start || best[(start + 2).min(at)].1 == start;
            behind < PROMISING || behind < HOPELESS && (start % spacing == 0 || is_marked)
        });
    }
    let last = series.len().saturating_sub(1);
    let mut cuts: Vec<usize> =
        std::iter::successors(Some(last), |&at| (at > 0).then(|| best[at].1)).collect();
    cuts.reverse();
    (cuts, best.last().map_or(0.0, |it| it.0))
}
