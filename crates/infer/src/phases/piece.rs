//! A stretch of one axis over which every frame does the same thing.
//!
//! If a frame does `v = f v + c` and moves by any mix of the old and the new velocity, the positions
//! lie on a solution of `v' = a - k v`, whatever the rule:
//! `p(t) = p0 + v0 t phi1(-k t) + a t^2 phi2(-k t)`. A force that piles up adds `j t^3 / 6` instead.

use std::ops::Range;

use nalgebra::{Matrix4, Vector4};

use crate::least_squares;

/// The fewest rows of a piece that say more than its own unknowns.
pub const FEWEST_ROWS: usize = 5;
/// A fit takes this many rows from each end, and as many again from between.
const END_ROWS: usize = 20;

/// One axis of a log.
#[derive(Clone)]
pub struct AxisLog {
    pub times: Vec<f64>,
    pub values: Vec<f64>,
    /// How far a value may be from its piece.
    pub tolerance: f64,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub rows: Range<usize>,
    pub start: f64,
    pub end: f64,
    /// `p0`, `v0`, `a` and `j`, and their standard deviations.
    pub terms: [f64; 4],
    pub deviations: [f64; 4],
    /// `k`, and its standard deviation.
    pub rate: [f64; 2],
    /// The misses, in tolerances: the sum of their squares, and the largest.
    squares: f64,
    pub worst: f64,
}

/// What multiplies each term after `t`.
fn basis(rate: f64, t: f64) -> [f64; 4] {
    let z = rate * t;
    let phi2 = match z.abs() < 1e-3 {
        true => 0.5 - z / 6.0 + z * z / 24.0,
        false => ((-z).exp_m1() + z) / (z * z),
    };
    [1.0, t * (1.0 - z * phi2), t * t * phi2, t * t * t / 6.0]
}

impl Piece {
    pub fn position(&self, time: f64) -> f64 {
        basis(self.rate[0], time - self.start)
            .iter()
            .zip(self.terms)
            .map(|(b, term)| b * term)
            .sum()
    }

    pub fn velocity(&self, time: f64) -> f64 {
        let (t, [_, v, a, j]) = (time - self.start, self.terms);
        v + (a - self.rate[0] * v) * basis(self.rate[0], t)[1] + j * t * t / 2.0
    }

    pub fn acceleration(&self, time: f64) -> f64 {
        self.terms[2] - self.rate[0] * self.velocity(time) + self.terms[3] * (time - self.start)
    }

    pub fn is_still(&self) -> bool {
        self.terms[1..] == [0.0; 3]
    }

    pub fn is_steady(&self) -> bool {
        self.terms[2..] == [0.0; 2] && self.rate[0] == 0.0
    }

    /// Whether it is a parabola, or simpler.
    pub fn is_plain(&self) -> bool {
        self.rate[0] == 0.0 && self.terms[3] == 0.0
    }

    /// The same curve over other rows, which have these first and last times.
    pub fn over(&self, [start, end]: [f64; 2], rows: Range<usize>) -> Self {
        let [.., pull, jerk] = self.terms;
        let pull = pull + jerk * (start - self.start);
        let terms = [self.position(start), self.velocity(start), pull, jerk];
        Self { rows, start, end, terms, ..self.clone() }
    }

    fn fits(&self) -> bool {
        self.worst <= 1.0
    }
}

impl AxisLog {
    fn picked(&self, rows: &Range<usize>) -> Vec<usize> {
        if rows.len() <= 3 * END_ROWS {
            return rows.clone().collect();
        }
        let middle = rows.start + END_ROWS..rows.end - END_ROWS;
        let spread = middle.clone().step_by(middle.len().div_ceil(END_ROWS));
        (rows.start..middle.start).chain(spread).chain(middle.end..rows.end).collect()
    }

    /// The first `count` terms by linear least squares, and each row's miss.
    fn linear(&self, rows: &Range<usize>, count: usize, rate: f64) -> Option<(Piece, Vec<f64>)> {
        let (start, end) = (self.times[rows.start], self.times[rows.end - 1]);
        let (span, origin) = ((end - start).max(1e-30), self.values[rows.start]);
        let point = |row: usize| {
            let mut parts = basis(rate * span, (self.times[row] - start) / span);
            parts[count..].fill(0.0);
            (Vector4::from(parts), (self.values[row] - origin) / self.tolerance)
        };
        let points: Vec<(Vector4<f64>, f64)> = self.picked(rows).into_iter().map(point).collect();
        let unused = Vector4::from_fn(|term, _| f64::from(term >= count));
        let (mut normal, mut sums) = (Matrix4::from_diagonal(&unused), Vector4::zeros());
        for (parts, value) in &points {
            normal += parts * parts.transpose();
            sums += parts * *value;
        }
        let factored = normal.cholesky()?;
        let (solved, covariance) = (factored.solve(&sums), factored.inverse());
        let misses: Vec<f64> =
            points.iter().map(|(parts, value)| parts.dot(&solved) - value).collect();
        let unit = |term: usize| f64::from(term < count) * self.tolerance / span.powi(term as i32);
        let mut terms = [0, 1, 2, 3].map(|term| solved[term] * unit(term));
        terms[0] += origin;
        let piece = Piece {
            rows: rows.clone(),
            start,
            end,
            terms,
            // A tolerance is some three standard deviations.
            deviations: [0, 1, 2, 3].map(|term| covariance[(term, term)].sqrt() * unit(term) / 3.0),
            rate: [rate, 0.0],
            squares: misses.iter().map(|miss| miss * miss).sum(),
            worst: misses.iter().fold(0.0, |worst, miss| miss.abs().max(worst)),
        };
        piece.squares.is_finite().then_some((piece, misses))
    }

    /// The parabola that the rows fit, if they fit one.
    pub fn parabola(&self, rows: &Range<usize>) -> Option<Piece> {
        Some(self.linear(rows, 3, 0.0)?.0).filter(Piece::fits)
    }

    /// The best piece with a force that piles up.
    pub fn cubic(&self, rows: &Range<usize>) -> Option<Piece> {
        Some(self.linear(rows, 4, 0.0).filter(|_| rows.len() >= FEWEST_ROWS)?.0)
    }

    /// The best piece with a decay rate. The other terms are solved for at each rate.
    fn decaying(&self, rows: &Range<usize>) -> Option<Piece> {
        (rows.len() >= FEWEST_ROWS).then_some(())?;
        let span = self.times[rows.end - 1] - self.times[rows.start];
        let at = |rate: f64| self.linear(rows, 3, rate);
        let ladder = [0.0, 3.0, 20.0, -6.0].into_iter().filter_map(|decays| at(decays / span));
        let guess = ladder.min_by(|a, b| a.0.squares.total_cmp(&b.0.squares))?.0.rate[0];
        let nudge = 1e-5 / span;
        let found = least_squares::solve(&[guess], &[nudge], 12, |rate| Some(at(rate[0])?.1))?;
        let (rate, spread) = (found.values[0], found.deviations[0] / 3.0);
        let (mut piece, other) = (at(rate)?.0, at(rate + nudge)?.0);
        // What the rate leaves open, it leaves open in the other terms.
        for term in 0..3 {
            let slope = (other.terms[term] - piece.terms[term]) / nudge;
            piece.deviations[term] = piece.deviations[term].hypot(slope * spread);
        }
        Some(Piece { rate: [rate, spread], ..piece })
    }

    /// The simplest piece that the rows fit; if none does, the nearest.
    fn first_fit(&self, rows: &Range<usize>) -> Option<Piece> {
        let mut nearest = None;
        for count in 1..=rows.len().min(4) {
            nearest = self.linear(rows, count, 0.0).map(|(piece, _)| piece).or(nearest);
            if nearest.as_ref().is_some_and(Piece::fits) {
                return nearest;
            }
        }
        nearest
            .into_iter()
            .chain(self.decaying(rows))
            .min_by(|a, b| a.squares.total_cmp(&b.squares))
    }

    /// The piece with every term that the rows show beyond doubt, and no other.
    pub fn fit(&self, rows: &Range<usize>) -> Option<Piece> {
        let polynomial = |count| Some(self.linear(rows, count, 0.0)?.0);
        let cubic = self.cubic(rows);
        // Drag is far commoner than a force that piles up, and it does not speed a body up.
        let curved = match (self.decaying(rows), cubic) {
            (Some(decaying), Some(cubic)) => {
                let margin =
                    if decaying.rate[0] < 0.0 { 0.0 } else { decaying.squares / 2.0 + 2.0 };
                Some(if cubic.squares + margin < decaying.squares { cubic } else { decaying })
            }
            (decaying, cubic) => decaying.or(cubic),
        };
        let simple = (1..=rows.len().min(3)).filter_map(polynomial);
        // Each term must pay for itself with four standard deviations, squared.
        let cost = |(terms, piece): &(usize, Piece)| piece.squares + 2.0 * *terms as f64;
        Some(simple.chain(curved).enumerate().min_by(|a, b| cost(a).total_cmp(&cost(b)))?.1)
    }

    /// Where the longest piece that begins at `start` ends.
    fn reach(&self, start: usize) -> usize {
        let fits = |end: usize| self.first_fit(&(start..end)).is_some_and(|piece| piece.fits());
        let (mut good, mut bad) = (start + 1, self.values.len() + 1);
        while good + 1 < bad {
            let end = (start + 2 * (good - start) + 2).min((good + bad) / 2);
            *(if fits(end) { &mut good } else { &mut bad }) = end;
        }
        good
    }

    /// The first `most` pieces. Rows between them, as in a contact, belong to none.
    pub fn cut(&self, most: usize) -> Vec<Piece> {
        let (mut ranges, mut start) = (Vec::<Range<usize>>::new(), 0);
        while start < self.values.len() && ranges.len() < most {
            let end = self.reach(start);
            // Four terms fit any four rows, so so short a piece must be simpler than that.
            let is_plain = |end: usize| {
                let line = (end <= self.values.len()).then(|| self.linear(&(start..end), 2, 0.0));
                line.flatten().is_some_and(|(piece, _)| piece.fits())
            };
            let plain =
                (start + 3..=end).rev().find(|&end| end < start + FEWEST_ROWS && is_plain(end));
            let Some(end) = Some(end).filter(|&end| end >= start + FEWEST_ROWS).or(plain) else {
                start += 1;
                continue;
            };
            let own = start..end;
            let start_of_own = match ranges.last_mut().filter(|last| last.end == start) {
                Some(last) => {
                    last.end = self.boundary(last, &own);
                    last.end
                }
                None => start,
            };
            ranges.push(start_of_own..end);
            start = end;
        }
        let pieces = ranges.iter().filter_map(|rows| self.fit(rows));
        pieces.flat_map(|piece| self.unbent(&piece).map_or(vec![piece], Vec::from)).collect()
    }

    /// A ramp up to a steady speed can pass for a curve. These are the two parabolas that it is made
    /// of, if they fit far better.
    fn unbent(&self, piece: &Piece) -> Option<[Piece; 2]> {
        let Range { start, end } = piece.rows;
        (!piece.is_plain() && end - start > 2 * FEWEST_ROWS && piece.squares > 1.0).then_some(())?;
        let squares = |rows| self.linear(&rows, 3, 0.0).map_or(f64::INFINITY, |it| it.0.squares);
        let cost = |at: usize| squares(start..at) + squares(at..end);
        let best = |places: Range<usize>, stride: usize| {
            let places = places.start.max(start + FEWEST_ROWS)..places.end.min(end - FEWEST_ROWS);
            places.step_by(stride).map(|at| (at, cost(at))).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let stride = (end - start).isqrt();
        let (near, _) = best(start..end, stride)?;
        let (at, least) = best(near.saturating_sub(stride)..near + stride, 1)?;
        (least < piece.squares / 2.0).then_some(())?;
        let parts = [self.fit(&(start..at))?, self.fit(&(at..end))?];
        let [before, after] = parts.each_ref().map(|it| it.terms[2]);
        let [first, second] = parts.each_ref().map(|it| it.end - it.start);
        let shown = 30.0 * self.tolerance / first.min(second).powi(2);
        let is_corner = (before - after).abs() > shown.max(0.6 * before.abs().max(after.abs()));
        (is_corner && parts.iter().all(|it| it.is_plain() && it.fits())).then_some(parts)
    }

    /// A piece grows past a corner until the corner shows above the tolerance. This goes back to
    /// where the two pieces fit best.
    fn boundary(&self, first: &Range<usize>, second: &Range<usize>) -> usize {
        let cost = |at: usize| {
            let parts = [first.start..at, at..second.end].map(|rows| self.fit(&rows));
            let cost = |it: &Piece| {
                it.squares + 2.0 * it.terms.iter().filter(|&&term| term != 0.0).count() as f64
            };
            parts.iter().map(|piece| piece.as_ref().map_or(f64::INFINITY, cost)).sum::<f64>()
        };
        let (mut best, mut least, mut stride) = (first.end, cost(first.end), 1);
        while best >= first.start + FEWEST_ROWS + stride {
            match cost(best - stride) {
                lower if lower < least => {
                    (best, least, stride) = (best - stride, lower, stride * 2)
                }
                _ if stride > 1 => stride = 1,
                _ => break,
            }
        }
        best
    }
}
