//! Which kinds of row are of one body. A body's states take turns, and each takes up the path where
//! the last left it. Two bodies are logged at the same times, or in different places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::record::{Record, Sheet};
use super::slots::{FRAME, POSITION, TIME, VELOCITY};
use crate::precision::Precision;

/// A path goes on if it moves no more than this many times as far as in a row before or after.
const REACH: f64 = 4.0;
/// Rows nearer in time than this share of the mean step are of one frame.
const SAME_FRAME: f64 = 0.25;
/// The most kinds of row that may come between two rows of one body.
const MOST_BETWEEN: usize = 8;

/// How the log passes between two kinds of row.
#[derive(Default)]
struct Handovers {
    count: usize,
    /// Those at which the path goes on, and those at which both rows are of one frame.
    smooth: usize,
    simultaneous: usize,
}

struct Path<'a> {
    rows: &'a [(usize, Record)],
    /// The slot of the loop's own clock, and its mean step.
    clock: Option<(usize, f64)>,
    precision: Precision,
}

impl Path<'_> {
    fn position(&self, row: usize) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.rows[row].1.slots[POSITION + axis].value)
    }

    fn distance(&self, a: usize, b: usize) -> f64 {
        truearc_model::vector::length(truearc_model::vector::difference(
            self.position(a),
            self.position(b),
        ))
    }

    /// How far apart printing can put two rows at this place.
    fn blur(&self, row: usize) -> f64 {
        self.position(row).iter().map(|&value| 2.0 * self.precision.error(value)).sum()
    }

    fn kind(&self, row: usize) -> Option<usize> {
        self.rows.get(row).map(|it| it.0)
    }

    fn share_a_frame(&self, a: usize, b: usize) -> bool {
        let is_enclosed = a > 0 && b == a + 1 && b + 1 < self.rows.len();
        // Two bodies in turn zigzag, however near they are: |a - b| + |b - c| is not |a - c|, or
        // the two steps are unequal.
        let zigzags = is_enclosed
            && (self.kind(a - 1), self.kind(a)) == (self.kind(b), self.kind(b + 1))
            && (2.0 * self.distance(a, b) - self.distance(a, b + 1)).abs()
                > self.distance(a, b + 1) / 2.0 + 3.0 * self.blur(b);
        zigzags
            || match self.clock {
                Some((slot, step)) => {
                    let [a, b] = [a, b].map(|row| self.rows[row].1.slots[slot].value);
                    (b - a).abs() < SAME_FRAME * step
                }
                // A message about an event repeats the position of a body that is moving.
                None => {
                    is_enclosed
                        && self.distance(a, b) == 0.0
                        && self.distance(a - 1, a).min(self.distance(b, b + 1)) > self.blur(b)
                }
            }
    }

    /// For each row, the distance a row to the last row of its kind, and to the next.
    fn paces(&self, kinds: usize) -> Vec<[f64; 2]> {
        let (mut paces, mut latest) = (vec![[0.0; 2]; self.rows.len()], vec![None; kinds]);
        for (row, (kind, _)) in self.rows.iter().enumerate() {
            if let Some(before) = latest[*kind].replace(row) {
                let pace = self.distance(before, row) / (row - before) as f64;
                (paces[row][0], paces[before][1]) = (pace, pace);
            }
        }
        paces
    }

    fn handovers(&self, kinds: usize) -> BTreeMap<[usize; 2], Handovers> {
        let (paces, mut found) = (self.paces(kinds), BTreeMap::<_, Handovers>::new());
        // The last row of each recent kind, the latest first.
        let mut recent: Vec<usize> = Vec::new();
        for (b, &(kind, _)) in self.rows.iter().enumerate() {
            for &a in recent.iter().take_while(|&&a| self.rows[a].0 != kind) {
                let other = self.rows[a].0;
                let is_simultaneous = self.share_a_frame(a, b);
                let reach = REACH * paces[a][0].max(paces[b][1]) + self.blur(b);
                // A state that lasts one frame, as a dash may, has no pace to judge by. Nor has a
                // row that is not finite.
                let has_own_frame = self.clock.is_some()
                    && a + 1 == b
                    && self.kind(b + 1).is_some_and(|next| next != kind)
                    && !self.share_a_frame(b, b + 1);
                let distance = self.distance(a, b);
                let goes_on = distance <= reach || has_own_frame || !distance.is_finite();
                let pair = found.entry([kind.min(other), kind.max(other)]).or_default();
                pair.count += 1;
                pair.smooth += usize::from(goes_on);
                pair.simultaneous += usize::from(is_simultaneous);
            }
            recent.retain(|&a| self.rows[a].0 != kind);
            recent.insert(0, b);
            recent.truncate(MOST_BETWEEN + 1);
        }
        found
    }
}

/// For each of so many kinds, the first kind that is of the same body. `rows` are a sheet's records,
/// each with its kind.
pub fn bodies(sheet: &Sheet, rows: &[(usize, Record)], kinds: usize) -> Vec<usize> {
    let is_own = |&slot: &usize| sheet.has(slot) && !(slot == TIME && sheet.wall_clock);
    let clock = [TIME, FRAME].into_iter().find(is_own).map(|slot| {
        let steps = rows.windows(2).map(|it| it[1].1.slots[slot].value - it[0].1.slots[slot].value);
        (slot, steps.map(|step| step.max(0.0)).sum::<f64>() / rows.len() as f64)
    });
    let positions = rows.iter().flat_map(|row| &row.1.slots[POSITION..VELOCITY]).copied();
    let handovers = Path { rows, clock, precision: Precision::of(positions) }.handovers(kinds);

    let mut counts = vec![0; kinds];
    rows.iter().for_each(|row| counts[row.0] += 1);
    let mut shared = vec![0; kinds];
    for (pair, handovers) in &handovers {
        pair.iter().for_each(|&kind| shared[kind] += handovers.simultaneous);
    }
    // A state may share a frame with the next. One that mostly shares its frames is no state.
    let (rivals, mut links): (Vec<_>, Vec<_>) = handovers.into_iter().partition(|(pair, it)| {
        it.simultaneous > 0 && pair.iter().any(|&kind| 2 * shared[kind] > counts[kind])
    });
    let fewer = |[a, b]: [usize; 2]| counts[a].min(counts[b]);
    links.retain(|(_, it)| 2 * it.smooth >= it.count);
    links.sort_by_key(|(pair, _)| Reverse(fewer(*pair)));

    let mut bodies: Vec<usize> = (0..kinds).collect();
    for (pair, _) in links {
        let sorted = |[a, b]: [usize; 2]| [bodies[a].min(bodies[b]), bodies[a].max(bodies[b])];
        let [kept, joined] = sorted(pair);
        if kept != joined && rivals.iter().all(|(rivals, _)| sorted(*rivals) != [kept, joined]) {
            bodies.iter_mut().filter(|body| **body == joined).for_each(|body| *body = kept);
        }
    }
    bodies
}
