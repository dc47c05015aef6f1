//! The phases as a user sees them: each is named by its rows, and measured on those alone.

use std::ops::Range;

use truearc_measure::findings::{Phase, PhaseKind};
use truearc_message::digits::roundest;

use super::noise::scatter;
use super::piece::{AxisLog, FEWEST_ROWS, Piece};
use super::{FINEST_PHASE, Measured};

impl Measured<'_> {
    /// Every phase, in order.
    pub fn phases(&self) -> Vec<Phase> {
        let mut coarse = self.down_to(FINEST_PHASE);
        let stretches = coarse.whole_stretches();
        coarse.pieces = [0, 1, 2].map(|axis| {
            let of = |stretch| coarse.own_pieces(axis, stretch);
            stretches.iter().flat_map(of).collect()
        });
        coarse.list(&stretches)
    }

    /// The stretches, without the breaks that one piece on every axis runs across.
    fn whole_stretches(&self) -> Vec<Range<usize>> {
        let mut stretches = self.stretches();
        stretches.dedup_by(|later, earlier| {
            let both = earlier.start..later.end;
            let inner = self.inner(&both);
            // A sliver is what is left of a soft contact.
            let is_sliver = 20 * earlier.len().min(later.len()) < both.len();
            let fits = |axis: &AxisLog| {
                axis.parabola(&inner).is_some()
                    || is_sliver && axis.fit(&inner).is_some_and(|it| it.worst <= 1.0)
            };
            let is_one = inner.start + 2 < earlier.end
                && later.start + 2 < inner.end
                && self.series.iter().flatten().all(fits);
            *earlier = if is_one { both } else { earlier.clone() };
            is_one
        });
        stretches
    }

    /// A row next to a corner may belong to either side of it, or to neither.
    fn inner(&self, rows: &Range<usize>) -> Range<usize> {
        let spare = (rows.len().saturating_sub(FEWEST_ROWS) / 3).min(2);
        let is_last = rows.end == self.log.rows.len();
        rows.start + spare.min(rows.start)..rows.end - if is_last { 0 } else { spare }
    }

    /// A piece may run on through another axis's corners, and bend itself to the slight ones. These
    /// are fitted to the stretch alone.
    fn own_pieces(&self, axis: usize, stretch: &Range<usize>) -> Vec<Piece> {
        let Some(series) = &self.series[axis] else { return Vec::new() };
        let inner = self.inner(stretch);
        let over = |piece: &Piece, rows: Range<usize>| {
            piece.over([rows.start, rows.end - 1].map(|row| series.times[row]), rows)
        };
        let cropped = self.pieces[axis].iter().filter_map(|piece| {
            let rows = piece.rows.start.max(stretch.start)..piece.rows.end.min(stretch.end);
            (!rows.is_empty()).then(|| over(piece, rows))
        });
        let cropped: Vec<Piece> = cropped.collect();
        // One that has few rows here was better measured on all of its own.
        let is_settled =
            cropped.len() == 1 && inner.len() < 2 * FEWEST_ROWS && cropped[0].is_plain();
        let own = series.fit(&inner).filter(|piece| piece.worst <= 1.0 && !is_settled);
        // A flight too short to prove its gravity still has it.
        let is_brief =
            self.down.is_some_and(|it| it.0 == axis) && is_settled && !cropped[0].is_still();
        match own.or_else(|| {
            series
                .parabola(&inner)
                .filter(|_| is_brief && cropped[0].is_steady() && inner.len() > 3)
        }) {
            Some(piece) => vec![over(&piece, stretch.clone())],
            None => cropped,
        }
    }

    fn moving(&self, axis: usize, row: usize) -> Option<&Piece> {
        let series = self.series[axis].as_ref()?;
        let goes = |it: &&Piece| {
            let rows = [(it.rows.start + it.rows.end) / 2, it.rows.end - 1];
            let gone = |row: usize| (series.values[row] - series.values[it.rows.start]).abs();
            rows.into_iter().any(|row| gone(row) > 3.0 * series.tolerance)
        };
        self.piece_at(axis, row).filter(goes)
    }

    fn kind_at(&self, row: usize) -> PhaseKind {
        let time = self.log.rows[row].time;
        match self.down.and_then(|(axis, down)| Some(self.moving(axis, row)?.velocity(time) * down))
        {
            Some(fall) if fall >= 0.0 => PhaseKind::Falling,
            Some(_) => PhaseKind::Rising,
            None if (0..3).any(|axis| self.moving(axis, row).is_some()) => PhaseKind::Running,
            None => PhaseKind::Standing,
        }
    }

    /// Whether the rows go the way that their piece does. Near its ends a piece may turn round
    /// within its tolerance.
    fn is_borne_out(&self, (kind, rows): &(PhaseKind, [usize; 2])) -> bool {
        let Some((axis, down)) = self.down else { return true };
        let height = |row: usize| -down * self.log.rows[row].position[axis];
        let least = self.series[axis].as_ref().map_or(0.0, |it| it.tolerance);
        match kind {
            PhaseKind::Rising => height(rows[1]) - height(rows[0]) > least,
            PhaseKind::Falling => height(rows[0]) - height(rows[1]) > least,
            _ => true,
        }
    }

    /// The kinds of motion in a stretch, each with its first and last row.
    fn runs(&self, stretch: &Range<usize>) -> Vec<(PhaseKind, [usize; 2])> {
        let mut runs: Vec<_> = stretch.clone().map(|row| (self.kind_at(row), [row; 2])).collect();
        let mut join = |belongs: &dyn Fn(&_, &_) -> Option<PhaseKind>| {
            runs.dedup_by(|later, earlier| {
                let kind = belongs(earlier, later);
                *earlier = kind.map_or(*earlier, |kind| (kind, [earlier.1[0], later.1[1]]));
                kind.is_some()
            });
        };
        join(&|earlier, later| (earlier.0 == later.0).then_some(later.0));
        join(&|earlier, later| match (self.is_borne_out(earlier), self.is_borne_out(later)) {
            (true, true) => (earlier.0 == later.0).then_some(later.0),
            (true, false) => Some(earlier.0),
            (false, _) => Some(later.0),
        });
        runs.retain(|run| run.1[0] < run.1[1] && self.is_borne_out(run));
        runs
    }

    fn list(&self, stretches: &[Range<usize>]) -> Vec<Phase> {
        let runs = stretches.iter().flat_map(|stretch| self.runs(stretch));
        let mut phases: Vec<Phase> = runs.map(|(kind, rows)| self.phase(kind, rows)).collect();
        let mut contacts = self.contacts();
        // A run that stops dead was as likely stopped by its button.
        contacts.retain(|it| {
            it.speeds()[1] > it.uncertainty || self.down.is_some_and(|(axis, _)| axis == it.axis)
        });
        // Off a slope two axes may turn at once; the faster is the nearer to the normal.
        contacts.sort_by(|a, b| a.rows.cmp(&b.rows).then(b.speeds()[0].total_cmp(&a.speeds()[0])));
        contacts.dedup_by_key(|it| it.rows);
        phases.extend(contacts.iter().map(|contact| {
            let within = contact.uncertainty / contact.speeds()[0] / 4.0;
            let velocity =
                |axis: usize| roundest(contact.velocities[0][axis], contact.uncertainty / 20.0);
            Phase {
                velocity: self.log.position.axes().map(velocity).collect(),
                acceleration: Vec::new(),
                drag_rate: Vec::new(),
                restitution: Some(roundest(contact.restitution(), within.max(1e-4))),
                ..self.phase(PhaseKind::Contact, contact.rows)
            }
        }));
        phases.sort_by_key(|phase| phase.lines);
        phases.dedup_by(|later, earlier| {
            let is_one = later.kind == PhaseKind::Standing && earlier.kind == later.kind;
            if is_one {
                (earlier.lines[1], earlier.times[1]) = (later.lines[1], later.times[1]);
            }
            is_one
        });
        phases
    }

    /// The velocity at a row, and how far it may be off. A long piece can be far off at its ends,
    /// so it is mended by what the next rows show beyond doubt.
    fn velocity_at(&self, axis: usize, piece: &Piece, row: usize) -> [f64; 2] {
        let own = [piece.velocity(self.log.rows[row].time), piece.deviations[1]];
        let first = row.max(self.inner(&piece.rows).start);
        // The noise is estimated from 16 rows, which may run past the piece.
        let is_long = |it: &&AxisLog| {
            first + 2 * FEWEST_ROWS <= piece.rows.end && first + 16 <= it.times.len()
        };
        let series = self.series[axis].as_ref().filter(is_long);
        let Some(series) = series else { return own };
        let (times, values) = (&series.times[first..first + 16], &series.values[first..first + 16]);
        let miss = |at: usize| values[at] - piece.position(times[at]);
        let span = times[2] - times[0];
        let blur = 8.0 * self.log.position.precision.error(values[0])
            + 16.0 * self.noise.unwrap_or_else(|| scatter(times, values))
            + (2.0 * self.log.time_error + span / 20.0) * (values[2] - values[0]).abs() / span;
        // The slope at the first row of a parabola through three misses.
        let slope = |at: usize| (miss(at + 1) - miss(at)) / (times[at + 1] - times[at]);
        let gained = slope(0) * span - (slope(1) - slope(0)) * (times[1] - times[0]);
        let fastest = own[0].abs().max(piece.velocity(piece.end).abs());
        let is_off = gained.abs() > blur.max(0.01 * fastest * span);
        if is_off { [own[0] + gained / span, gained.abs() / span / 4.0] } else { own }
    }

    fn phase(&self, kind: PhaseKind, rows: [usize; 2]) -> Phase {
        let times = rows.map(|row| self.log.rows[row].time);
        let tidy = |value: f64, deviation: f64| roundest(value, deviation.max(1e-5 * value.abs()));
        let measure = |axis: usize| {
            let [Some(first), Some(last)] = rows.map(|row| self.piece_at(axis, row)) else {
                return [0.0; 3];
            };
            let [start, deviation] = self.velocity_at(axis, first, rows[0]);
            let velocity = tidy(start, deviation);
            // A piece may have bent itself round a corner with a rate that is no drag.
            let is_drag = first.rate[0] >= 10.0 * first.rate[1] && first.rate[0] >= 0.0;
            let is_true = start == first.velocity(times[0]);
            if first.rows == last.rows && first.terms[3] == 0.0 && is_drag && is_true {
                return [
                    velocity,
                    tidy(first.terms[2], first.deviations[2]),
                    tidy(first.rate[0], first.rate[1]),
                ];
            }
            let open = 2.0 * first.deviations[1] / (times[1] - times[0]);
            let mean = (last.velocity(times[1]) - start) / (times[1] - times[0]);
            [velocity, tidy(mean, 1e-3 * mean.abs() + open), 0.0]
        };
        let measures: Vec<[f64; 3]> = self.log.position.axes().map(measure).collect();
        let [velocity, acceleration, drag_rate] =
            [0, 1, 2].map(|part| measures.iter().map(|it| it[part]).collect());
        let lines = rows.map(|row| self.log.rows[row].line);
        Phase { kind, lines, times, velocity, acceleration, drag_rate, restitution: None }
    }
}
