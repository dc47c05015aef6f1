//! The phases as a user sees them: each is named by its rows, and has the constants of its segments.

use std::ops::Range;

use truearc_measure::findings::{Phase, PhaseKind};
use truearc_message::digits::roundest;

use super::channel::Channel;
use super::contacts::Contact;
use super::cut::Segments;
use super::law::Law;

/// With fewer frames, a stretch is only the way from one phase to the next.
const FEWEST_FRAMES: usize = 3;
/// Numbers are shown to this share of themselves, at the finest.
const SHOWN: f64 = 1e-5;

impl Segments<'_> {
    /// Every phase, in order.
    pub fn phases(&self) -> Vec<Phase> {
        let mut contacts = self.contacts();
        let kind_at = |frame: usize| {
            let (row, later) = (
                self.frames.rows[frame],
                contacts.partition_point(|it| it.rows[1] < self.frames.rows[frame]),
            );
            let is_inside = contacts
                .get(later)
                .is_some_and(|it| it.rows[0] < row && it.rows[1] > it.rows[0] + 1);
            if is_inside { PhaseKind::Contact } else { self.kind_at(frame) }
        };
        let mut runs: Vec<(PhaseKind, Range<usize>)> = Vec::new();
        for stretch in self.stretches() {
            let moves: Vec<usize> = stretch.skip(1).collect();
            let alike = moves.chunk_by(|&a, &b| kind_at(a) == kind_at(b));
            let long = alike
                .filter(|run| run.len() >= FEWEST_FRAMES && kind_at(run[0]) != PhaseKind::Contact);
            runs.extend(long.map(|run| (self.kind_at(run[0]), run[0] - 1..run[run.len() - 1] + 1)));
        }
        runs.dedup_by(|later, earlier| {
            let is_one = [later.0, earlier.0] == [PhaseKind::Standing; 2];
            earlier.1.end = if is_one { later.1.end } else { earlier.1.end };
            is_one
        });
        let mut phases: Vec<Phase> = runs.into_iter().map(|it| self.phase(it.0, it.1)).collect();
        // A run that stops dead was as likely stopped by its button.
        contacts.retain(|it| {
            it.speeds()[1] > it.uncertainty || self.down.is_some_and(|(axis, _)| axis == it.axis)
        });
        // Off a slope two axes may turn at once; the faster is the nearer to the normal.
        contacts.sort_by(|a, b| a.rows.cmp(&b.rows).then(b.speeds()[0].total_cmp(&a.speeds()[0])));
        contacts.dedup_by_key(|it| it.rows);
        phases.extend(contacts.iter().map(|contact| self.contact_phase(contact)));
        phases.sort_by_key(|phase| phase.lines);
        phases
    }

    /// Of the move that ends at a frame.
    fn kind_at(&self, frame: usize) -> PhaseKind {
        let velocity = self.velocity(frame);
        let falls = |(axis, down): (usize, f64)| {
            self.axes[axis]
                .as_ref()?
                .segment_at(frame)?
                .moves
                .then_some(velocity[axis] * down >= 0.0)
        };
        match self.down.and_then(falls) {
            Some(true) => PhaseKind::Falling,
            Some(false) => PhaseKind::Rising,
            None if velocity != [0.0; 3] => PhaseKind::Running,
            None => PhaseKind::Standing,
        }
    }

    fn phase(&self, kind: PhaseKind, frames: Range<usize>) -> Phase {
        let (hz, ends) = (self.frames.hz, [frames.start + 1, frames.end - 1]);
        let rows = [frames.start, frames.end - 1].map(|frame| self.frames.row(frame));
        let tidy = |value: f64, deviation: f64| roundest(value, deviation.max(SHOWN * value.abs()));
        let measure = |channel: &Channel| {
            let [Some(first), Some(last)] = ends.map(|it| channel.segment_at(it)) else {
                return [0.0; 3];
            };
            let (fit, speeds) = (&first.fit, ends.map(|it| channel.velocity(it)));
            let start = speeds[0] - first.acceleration(ends[0], hz) / hz / 2.0;
            let velocity = tidy(start * f64::from(first.moves), fit.speed.deviation);
            let is_drag = fit.law == Law::Damped && (0.0..1.0).contains(&fit.loss.value);
            if first.rows == last.rows && first.moves && is_drag {
                let rate = -libm::log1p(-fit.loss.value) * hz;
                let push = fit.push.times(rate / hz / fit.loss.value);
                return [
                    velocity,
                    tidy(push.value, push.deviation),
                    tidy(rate, fit.loss.deviation * hz),
                ];
            }
            let mean = (speeds[1] - speeds[0]) * hz / (ends[1] - ends[0]) as f64;
            let mean = if first.rows == last.rows && fit.law == Law::Pushed {
                fit.push.value
            } else {
                mean
            };
            [velocity, tidy(mean, fit.push.deviation.min(mean.abs() / 20.0)), 0.0]
        };
        let measures: Vec<[f64; 3]> = self.channels().map(|(_, it)| measure(it)).collect();
        let [velocity, acceleration, drag_rate] =
            [0, 1, 2].map(|part| measures.iter().map(|it| it[part]).collect());
        let (lines, times) = (rows.map(|row| row.line), rows.map(|row| row.time));
        Phase { kind, lines, times, velocity, acceleration, drag_rate, restitution: None }
    }

    fn contact_phase(&self, contact: &Contact) -> Phase {
        let rows = contact.rows.map(|row| &self.log.rows[row]);
        // A digit more than is certain.
        let within = contact.uncertainty / 10.0;
        let velocity = |axis: usize| roundest(contact.velocities[0][axis], within);
        Phase {
            kind: PhaseKind::Contact,
            lines: rows.map(|row| row.line),
            times: rows.map(|row| row.time),
            velocity: self.log.position.axes().map(velocity).collect(),
            acceleration: Vec::new(),
            drag_rate: Vec::new(),
            restitution: Some(roundest(
                contact.restitution(),
                SHOWN + within / contact.speeds()[0],
            )),
        }
    }
}
