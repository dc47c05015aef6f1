//! How far a log's pieces can stand for it, when it is compared with another.

use std::ops::Range;

use truearc_log::Row;

use super::noise::scatter;
use super::piece::FEWEST_ROWS;
use super::{MOST_PIECES, MOST_ROWS, Measured};

impl Measured<'_> {
    /// Whether most of the motion is in long smooth runs, and not in fits and starts.
    pub fn is_regular(&self) -> bool {
        self.log.position.axes().all(|axis| {
            let Some(series) = &self.series[axis] else { return false };
            let end = self.pieces[axis]
                .get(MOST_PIECES - 1)
                .map_or(series.values.len(), |it| it.rows.end);
            let moves = |rows: Range<usize>| {
                series.values[rows]
                    .windows(2)
                    .map(|pair| (pair[1] - pair[0]).abs())
                    .collect::<Vec<_>>()
            };
            let long = self.smooth_runs(axis).into_iter().filter(|rows| rows.len() >= FEWEST_ROWS);
            let (all, smooth) = (moves(0..end), long.flat_map(moves).sum::<f64>());
            let (longest, printing) = (
                all.iter().copied().fold(0.0, f64::max),
                self.log.position.precision.error(series.values[0]),
            );
            let is_quiet =
                scatter(&series.times, &series.values) <= 2.0 * printing + 0.06 * longest;
            longest < 3.0 * series.tolerance && longest < 1e-2 * self.extent() * self.frame
                || is_quiet && smooth >= 0.7 * all.iter().sum::<f64>()
        })
    }

    /// The time at which the pieces end, if the log is too long for all of it to be cut.
    pub fn cut_short_at(&self) -> Option<f64> {
        let last = self.pieces.iter().filter_map(|pieces| pieces.last());
        let early = last.filter(|piece| piece.rows.end + 2 * FEWEST_ROWS < self.log.rows.len());
        early.map(|piece| piece.end).reduce(f64::min)
    }

    /// Whether the body stops dead for a frame, and goes on, again and again.
    pub fn stalls(&self) -> bool {
        let rows = &self.log.rows[..self.log.rows.len().min(MOST_ROWS)];
        let moved = |pair: &[Row]| self.log.position.distance(pair[0].position, pair[1].position);
        let is_stall = |four: &&[Row]| {
            let least = 5.0 * self.log.position.print_error(four[1].position);
            moved(&four[1..]) == 0.0 && moved(four) > least && moved(&four[2..]) > least
        };
        rows.windows(4).filter(is_stall).count() > 2
    }

    fn extent(&self) -> f64 {
        let rows = self.log.rows.iter().take(MOST_ROWS).take_while(|row| row.is_finite());
        rows.map(|row| self.log.position.distance(row.position, self.log.rows[0].position))
            .fold(0.0, f64::max)
    }
}
