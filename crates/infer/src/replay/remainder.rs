//! The price of the rows that a loop does not reproduce.
//!
//! It is what their segments cost, with two changes. Any smooth fault mimics another for a while, so
//! a part of a smooth stretch is worth nothing. And the loop has already given most of a stretch's
//! constants, so a whole one is worth no more than one fitted number. A number that is fitted to one
//! stretch then only breaks even, and must be a round one or carry on to the next to gain.

use truearc_log::Motion;
use truearc_model::vector::{difference, length};

use super::edit::{FINEST, UNLISTED, UNNAMED};
use super::evidence::Evidence;
use super::hypothesis::Trial;
use crate::score;
use crate::segments::Segments;

/// Fewer rows than this are no stretch, and count with those that follow.
const FEWEST_ROWS: usize = 6;
/// The least that it costs to say that a loop does not hold, however little the body moves.
const LEAST_UNLISTED: f64 = 12.0;
/// An engine's solver or a wrong normal can make anything of a contact. So if a loop stops short, each
/// number that it has fitted to contacts pays this too.
const AT_A_CONTACT: f64 = 20.0;
/// A log may be too long to cut, or to fit to its end. A loop that holds for this many rows has shown
/// as much as one that explains a short log.
const ROWS_THAT_PROVE: usize = 2000;

struct Stretch {
    /// A loop that reproduces this many rows has reproduced it.
    end: usize,
    bits: f64,
}

pub struct Remainder<'a> {
    evidence: &'a Evidence<'a>,
    stretches: Vec<Stretch>,
}

impl<'a> Remainder<'a> {
    /// `sound` is the path of the best loop that has no bug, as far as that is known.
    pub fn of(evidence: &'a Evidence, segments: &Segments, sound: &[Motion]) -> Self {
        let (rows, columns) = (evidence.rows, evidence.case.log.position);
        let corners = segments
            .stretches()
            .into_iter()
            .filter_map(|it| segments.frames.rows.get(it.start).copied());
        let (mut stretches, mut start) = (Vec::new(), 0);
        for end in corners.filter(|&end| end < rows.len()).chain([rows.len()]) {
            if end < start + FEWEST_ROWS && end < rows.len() {
                continue;
            }
            // The number has to span the least of the body's travel and the sound loop's error.
            let travel = |row: usize| columns.distance(rows[row].position, rows[start].position);
            let error = |row: usize| {
                sound.get(row).map_or(f64::MAX, |it| columns.distance(it[0], rows[row].position))
            };
            let most = |of: &dyn Fn(usize) -> f64| (start..end).map(of).fold(0.0, f64::max);
            let size = most(&travel).min(most(&error));
            let digits = score::digits(size, evidence.bounds[end - 1].position.max(FINEST * size));
            // Many rows fix it better than one does, and the stretch must say where it ends.
            let rest = score::EDIT + UNNAMED + 2.0 * libm::log2((end - start) as f64);
            let own = if end < rows.len() {
                segments.bits_from(start + 1) - segments.bits_from(end + 1)
            } else {
                f64::MAX
            };
            stretches
                .push(Stretch { end, bits: own.max(0.0).min(digits + rest.min(2.0 * digits)) });
            start = end;
        }
        if segments.cut_short_at().is_some() {
            stretches.push(Stretch { end: sound.len() + ROWS_THAT_PROVE, bits: UNLISTED });
        }
        Self { evidence, stretches }
    }

    /// The description length of a loop, but for the misses of the rows that it reproduces.
    pub fn bits(&self, &Trial { ref hypothesis, reach }: &Trial) -> f64 {
        if reach == self.evidence.rows.len() {
            return hypothesis.bits();
        }
        let doubts = hypothesis.edits.iter().filter(|it| it.is_free && it.change.is_at_contacts());
        let is_stretch = reach + FEWEST_ROWS <= self.evidence.rows.len();
        let left =
            self.stretches.iter().filter(|it| is_stretch && it.end > reach).map(|it| it.bits);
        hypothesis.bits()
            + doubts.count() as f64 * AT_A_CONTACT
            + self.unlisted(reach)
            + left.sum::<f64>()
    }

    /// The price of saying that a loop does something that is on no list, from a row on. It is less
    /// if the moves that are left are few enough to spell out.
    fn unlisted(&self, from: usize) -> f64 {
        let Evidence { rows, bounds, .. } = self.evidence;
        let moves = (from.max(1)..rows.len()).map(|row| {
            let moved = length(difference(rows[row].position, rows[row - 1].position));
            score::digits(moved, bounds[row].position).min(UNNAMED)
        });
        let sums = moves
            .scan(LEAST_UNLISTED, |sum, bits| (*sum < UNLISTED).then(|| (*sum += bits, *sum).1));
        sums.last().unwrap_or(LEAST_UNLISTED).min(UNLISTED)
    }
}
