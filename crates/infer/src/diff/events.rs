//! The causes that show in how a motion starts or is stopped, and not in one piece's numbers.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_model::vector::{AXIS_NAMES, length};

use super::pair::{Pair, Scaling};
use crate::joined::joined;
use crate::phases::{FEWEST_ROWS, Piece};

impl Pair<'_> {
    /// A force that piles up on any axis.
    pub fn kept_force(&self) -> Option<Diagnosis> {
        let (cause, rows) =
            ((0..3).find_map(|axis| self.growing_force(axis))?, &self.measured[1].log.rows);
        joined(vec![cause], rows, rows.len())
    }

    /// From the start of the motion, the acceleration grows from nothing, as fast as the frames come.
    fn growing_force(&self, axis: usize) -> Option<Diagnosis> {
        let [slow, fast] = self.measured.map(|it| {
            let (series, first) = (
                it.series[axis].as_ref()?,
                it.pieces[axis].iter().find(|piece| !piece.is_still())?,
            );
            let contact = it.contacts().first().map_or(usize::MAX, |contact| contact.rows[0]);
            let end = series
                .times
                .partition_point(|&time| time <= first.start + (15.0 / self.rates[0]).max(0.6));
            let cubic = series.cubic(&(first.rows.start..end.min(contact)))?;
            // Drag leaves a little over; a jump and its landing leave far more.
            let gained = (cubic.terms[3] * (cubic.end - cubic.start).powi(3) / 6.0).abs();
            (cubic.worst < 1.0 + 0.004 * gained / series.tolerance
                && gained > 30.0 * series.tolerance)
                .then_some(cubic)
        });
        let pieces = [slow?, fast?];
        let jerk = [0, 1].map(|at| pieces[at].terms[3]);
        let grows = |it: &Piece| {
            (-0.05..0.3).contains(&(it.terms[2] / (it.terms[3] * (it.end - it.start))))
                && it.terms[3].abs() > 10.0 * it.deviations[3]
        };
        let slack = [0, 1].map(|at| 4.0 * pieces[at].deviations[3] + 0.04 * jerk[at].abs());
        (pieces.iter().all(grows) && self.scaling(jerk, slack) == Scaling::Power(1))
            .then_some(())?;
        let (name, force) =
            (AXIS_NAMES[axis], truearc_message::text::significant(jerk[1] / self.rates[1], 2));
        let finding = format!(
            "last frame's force is kept: the acceleration along {name} grows by about {force} every frame"
        );
        Some(Diagnosis::new(
            Cause::ForceNotCleared,
            finding,
            "set the force to zero after each step",
            format!("a.{name} = {force}; v += a * dt"),
        ))
    }

    /// A jump so weak at the higher rate that it makes no piece still has a first frame.
    pub fn lost_jump(&self) -> Option<Diagnosis> {
        let (axis, down) = self.measured[0].down?;
        let flight =
            self.measured[0].pieces[axis].iter().find(|it| it.velocity(it.start) * down < 0.0)?;
        let [slow, fast] = self.measured.map(|it| {
            let rows = it.log.rows.iter().filter(|row| {
                (flight.start - 2.0 / self.rates[0]..=flight.end).contains(&row.time)
            });
            let heights: Vec<f64> = rows.map(|row| -down * row.position[axis]).collect();
            heights.iter().fold(0.0, |most, height| (height - heights[0]).max(most))
        });
        let expected = slow * (self.rates[0] / self.rates[1]).powi(2);
        let frame = (2.0 * expected * flight.terms[2].abs()).sqrt() / self.rates[0];
        let air = (flight.end - flight.start) * self.rates[0];
        (air < 2.0 * FEWEST_ROWS as f64
            && (fast - expected).abs() < frame
            && slow - fast > 2.0 * frame)
            .then(|| {
                let finding = format!(
                    "the jump's speed is multiplied by dt once too often: its height is {}",
                    self.both([slow, fast])
                );
                Diagnosis::new(
                    Cause::ExtraDt,
                    finding,
                    "a velocity that is set takes no dt",
                    format!("v.{} = jump_speed", AXIS_NAMES[axis]),
                )
            })
    }

    /// One log turns at a surface, and the other's piece carries on through it.
    pub fn tunnelling(&self) -> Option<Diagnosis> {
        let contact = self.measured[1].contacts().into_iter().find(|contact| {
            let piece = self.measured[0].pieces[contact.axis]
                .iter()
                .find(|it| it.start < contact.time && contact.time + 5.0 / self.rates[0] < it.end);
            let (speed, place) =
                (contact.velocities[0][contact.axis], contact.position[contact.axis]);
            // A body that went another way, as after a round obstacle, has only missed it.
            let slow = self.measured[0].log;
            let row = &slow.rows
                [slow.rows.partition_point(|it| it.time < contact.time).saturating_sub(1)];
            let [before, after] = contact.velocities;
            let is_flat = (0..3).all(|axis| {
                axis == contact.axis || (after[axis] - before[axis]).abs() < 0.2 * speed.abs()
            });
            let is_there = slow.position.distance(row.position, contact.position)
                < 3.0 * length(before) / self.rates[0];
            piece.filter(|_| is_flat && is_there).is_some_and(|it| {
                (it.position(contact.time) - place).abs() < 2.0 * speed.abs() / self.rates[0]
                    && (it.position(it.end) - place) / speed > 4.0 / self.rates[0]
            })
        })?;
        let finding = format!(
            "at {} Hz the body passes through what it meets at {} Hz, at t = {} and {} = {}",
            brief(self.rates[0]),
            brief(self.rates[1]),
            brief(contact.time),
            AXIS_NAMES[contact.axis],
            brief(contact.position[contact.axis])
        );
        let help = "test the whole move against the surface, not only where it ends";
        Some(Diagnosis::new(Cause::Tunnelling, finding, help, "hit = sweep(p, p + v * dt)"))
    }
}
