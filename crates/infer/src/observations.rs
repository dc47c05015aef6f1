//! A log's rows as the judge takes them, and the units that engines log a velocity or a spin in.

use std::borrow::Cow;

use truearc_log::{Columns, Log, Row};
use truearc_measure::Observation;
use truearc_message::digits::brief;
use truearc_message::note::Note;
use truearc_model::scenario::Axis;

/// A velocity is in another unit if the log's moves are within this of that unit's, as a logarithm.
const UNIT_MATCH: f64 = 0.2;
/// A unit that is nearer to a second than this cannot be told from a wrong velocity.
const LEAST_UNIT_RATIO: f64 = 2.0;

/// Which of a log's quantities are given to the judge.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub position: Columns,
    pub velocity: Columns,
    pub spin: Columns,
    pub time_error: f64,
}

impl Selection {
    pub fn all_of(log: &Log) -> Self {
        let Log { position, velocity, spin, time_error, .. } = *log;
        Self { position, velocity, spin, time_error }
    }

    pub fn without_spin(self) -> Self {
        Self { spin: Columns { present: [false; 3], ..self.spin }, ..self }
    }

    /// A row, with what its printing may have lost.
    pub fn observe(&self, row: &Row) -> Observation {
        self.observe_unprinted(row)
            .time_precision(self.time_error)
            .position_precision(self.position.print_error(row.position))
            .velocity_precision(self.velocity.print_error(row.velocity))
            .spin_precision(self.spin.print_error(row.spin))
    }

    pub fn observe_unprinted(&self, row: &Row) -> Observation {
        type Setter = fn(Observation, Axis, f64) -> Observation;
        let parts: [(&Columns, [f64; 3], Setter); 3] = [
            (&self.position, row.position, Observation::position_on),
            (&self.velocity, row.velocity, Observation::velocity_on),
            (&self.spin, row.spin, Observation::spin_about),
        ];
        parts.into_iter().fold(Observation::at(row.time), |seen, (columns, values, set)| {
            columns.axes().fold(seen, |seen, axis| set(seen, Axis::ALL[axis], values[axis]))
        })
    }
}

/// The log with its velocity per second, if it is per frame or per millisecond.
pub(super) fn per_second<'a>(log: &'a Log, hz: f64, warnings: &mut Vec<Note>) -> Cow<'a, Log> {
    let units = [(hz, "a frame"), (60.0, "a sixtieth of a second"), (1e3, "a millisecond")];
    let ratio = log.move_over_velocity();
    let off = |factor: f64| libm::log(ratio / factor).abs();
    let nearest = units.into_iter().min_by(|a, b| off(a.0).total_cmp(&off(b.0)));
    let is_clear =
        |&(factor, _): &(f64, &str)| off(factor) < UNIT_MATCH && factor > LEAST_UNIT_RATIO;
    let Some((factor, unit)) = nearest.filter(is_clear) else { return Cow::Borrowed(log) };
    warnings.push(Note::new(format!(
        "the velocity is in units {unit}, and was multiplied by {}",
        brief(factor)
    )));
    let mut log = log.clone();
    log.rescale_velocity(factor);
    Cow::Owned(log)
}

/// The log with positions from the origin, summed from its velocity, if it has only that.
pub(super) fn with_positions(log: &Log) -> Cow<'_, Log> {
    if !log.position.is_empty() {
        return Cow::Borrowed(log);
    }
    let mut log = log.clone();
    for at in 1..log.rows.len() {
        let (last, row) = (log.rows[at - 1], &mut log.rows[at]);
        row.position =
            truearc_model::vector::add_scaled(last.position, row.time - last.time, row.velocity);
    }
    // The errors of a sum gather: over a second's frames, to about this share of one velocity's.
    const GATHERED: f64 = 0.2;
    log.position = Columns { precision: log.velocity.precision.scaled(GATHERED), ..log.velocity };
    Cow::Owned(log)
}

/// The log with its spin taken as degrees a second, as Unity's 2D physics and Unreal give it.
pub(super) fn from_degrees(log: &Log, warnings: &mut Vec<Note>) -> Log {
    warnings.push(Note::new("the spin is in degrees a second, and was turned into radians"));
    let mut log = log.clone();
    log.rescale_spin(1_f64.to_radians());
    log
}
