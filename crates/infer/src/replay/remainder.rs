//! The price of the rows that a loop does not reproduce.
//!
//! A log is a chain of smooth arcs, with corners at its contacts and jumps. Any smooth fault mimics
//! another for a while, so a part of an arc is worth nothing: the reader of the message would need
//! the arc's own description all the same. A whole arc is worth one fitted number. So a number that
//! is fitted to one arc only breaks even, and must be a round one or carry on to the next to gain.

use truearc_log::Motion;
use truearc_model::vector::{difference, length};

use super::edit::{FINEST, UNLISTED, UNNAMED};
use super::evidence::Evidence;
use super::hypothesis::Hypothesis;
use crate::score;

/// At a corner the velocity changes this many times as much as it does some rows before.
const SHARPNESS: f64 = 3.0;
const ROWS_AWAY: usize = 3;
/// Fewer rows than this are no arc, and count with those that follow.
const FEWEST_ROWS: usize = 6;
/// The least that it costs to say that a loop does not hold, however little the body moves.
const LEAST_UNLISTED: f64 = 12.0;
/// An engine's solver or a wrong normal can make anything of a contact. So if a loop stops short, each
/// number that it has fitted to contacts pays this too.
const AT_A_CONTACT: f64 = 20.0;

pub struct Remainder {
    /// The first row after each arc, and the price of that arc and of all after it.
    arcs: Vec<(usize, f64)>,
    /// For each of the last rows, the price of spelling out the moves from it on.
    spelt: Vec<f64>,
    rows: usize,
}

impl Remainder {
    /// `sound` is the path of the best loop that has no bug, as far as that is known.
    pub fn of(evidence: &Evidence, sound: &[Motion]) -> Self {
        let (rows, bounds) = (evidence.rows, &evidence.bounds);
        let turn = |row: usize| {
            let row = row.clamp(1, rows.len() - 2);
            length(difference(
                evidence.mean_velocity(row, row + 1),
                evidence.mean_velocity(row - 1, row),
            ))
        };
        let is_corner = |row: usize| {
            let unsure = 2.0 * bounds[row].position / (rows[row].time - rows[row - 1].time);
            let own = turn(row);
            own > unsure && own > SHARPNESS * turn(row.saturating_sub(ROWS_AWAY))
        };
        let (mut arcs, mut start, mut extent, mut error) = (Vec::new(), 0, 0f64, 0f64);
        for (index, row) in rows.iter().enumerate() {
            extent = extent.max(length(difference(row.position, rows[start].position)));
            let off =
                sound.get(index).map(|it| evidence.case.log.position.distance(it[0], row.position));
            error = error.max(off.filter(|it| it.is_finite()).unwrap_or(f64::MAX));
            let is_last = index + 1 == rows.len();
            if is_last || index + 1 >= start + FEWEST_ROWS && is_corner(index + 1) {
                let size = extent.min(error);
                let digits = score::digits(size, bounds[index].position.max(FINEST * size));
                // Its rows fix the number better than one does, and it must say where it ends.
                let rest = score::EDIT + UNNAMED + 2.0 * ((index + 1 - start) as f64).log2();
                arcs.push((index + 1, digits + rest.min(2.0 * digits)));
                (start, extent, error) = (index + 1, 0.0, 0.0);
            }
        }
        for index in (1..arcs.len()).rev() {
            arcs[index - 1].1 += arcs[index].1;
        }
        let mut sum = LEAST_UNLISTED;
        let spelt = (1..rows.len()).rev().map_while(|row| {
            let moved = length(difference(rows[row].position, rows[row - 1].position));
            sum += score::digits(moved, bounds[row].position).min(UNNAMED);
            (sum < UNLISTED).then_some(sum)
        });
        Self { spelt: spelt.collect(), arcs, rows: rows.len() }
    }

    /// The description length of a loop that reproduces so many rows, but for their misses.
    pub fn bits_with(&self, hypothesis: &Hypothesis, reach: usize) -> f64 {
        let at_contacts =
            hypothesis.edits.iter().filter(|it| it.is_free && it.change.is_at_contacts());
        let doubts = if reach < self.rows { at_contacts.count() as f64 } else { 0.0 };
        hypothesis.bits() + doubts * AT_A_CONTACT + self.bits_from(reach)
    }

    /// The price of the rows from `row` on.
    fn bits_from(&self, row: usize) -> f64 {
        let Some(later) = self.rows.checked_sub(row + 1) else { return 0.0 };
        let arc = self.arcs.partition_point(|&(end, _)| end <= row).min(self.arcs.len() - 1);
        let is_all_spelt = self.spelt.len() + 1 == self.rows;
        let spelt = self.spelt.get(later).or(self.spelt.last().filter(|_| is_all_spelt));
        self.arcs[arc].1 + spelt.copied().unwrap_or(UNLISTED)
    }
}
