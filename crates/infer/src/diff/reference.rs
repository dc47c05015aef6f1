//! One log as the reference for another: its state between its rows.

use std::array::from_fn;

use truearc_log::{Log, Row};
use truearc_measure::judge::{Expected, LONGEST_STEP, Reference};
use truearc_model::state::State;
use truearc_model::vector::difference;

/// Two times that are this close are one.
const SAME_TIME: f64 = 1e-9;

/// Two logs at one time.
#[derive(Clone, Copy)]
pub struct Gap {
    pub time: f64,
    pub distance: f64,
}

/// The distance from each row of `sparse` to `dense` at the same time.
#[doc(hidden)]
pub fn gaps(sparse: &Log, dense: &Log) -> Vec<Gap> {
    let axes = sparse.position.within(&dense.position);
    let gap = |row: &Row| {
        let state = between_rows(dense, row.time).state;
        let distance = Some(axes.distance(row.position, state.position)).filter(|it| !it.is_nan());
        Gap { time: row.time, distance: distance.unwrap_or(f64::INFINITY) }
    };
    rows_within(sparse, dense).iter().map(gap).collect()
}

/// The rows of `log` in the time that `other` covers.
pub(super) fn rows_within<'a>(log: &'a Log, other: &Log) -> &'a [Row] {
    let first = log.rows.partition_point(|row| row.time < other.rows[0].time - SAME_TIME);
    let end = log.rows.partition_point(|row| row.time <= other.end() + SAME_TIME);
    &log.rows[first..end.max(first)]
}

/// The last row at or before a time that has another after it.
pub(super) fn row_before(log: &Log, time: f64) -> usize {
    let later = log.rows.partition_point(|row| row.time <= time + SAME_TIME);
    later.clamp(1, log.rows.len() - 1) - 1
}

/// A log's positions, with `leeway` added to their tolerance. Its velocity is their slope. `hz` is the
/// lower of the two rates that are compared.
pub(super) fn by_positions(log: &Log, hz: f64, leeway: f64) -> Reference<'_> {
    let lookup = move |time: f64| {
        let expected = between_rows(log, time.max(log.rows[0].time));
        Ok(Expected { slack: expected.slack + leeway, ..expected })
    };
    Reference::new(Box::new(lookup), log.end(), hz.max(LONGEST_STEP.recip()))
}

/// A log's own velocity and spin.
pub(super) fn by_rates(log: &Log, hz: f64, own_hz: f64) -> Reference<'_> {
    let lookup = |time: f64| {
        let time = time.max(log.rows[0].time);
        let at = row_before(log, time);
        Ok(state_of(log, at).towards(&state_of(log, at + 1), time).into())
    };
    let mut reference = Reference::new(Box::new(lookup), log.end(), hz.max(LONGEST_STEP.recip()));
    // A standing body may log the velocity that gravity gave it in one frame.
    reference.weight = from_fn(|axis| {
        let stands =
            |three: &&[Row]| three.iter().all(|it| it.position[axis] == three[0].position[axis]);
        let standing = log.rows.windows(3).filter(stands);
        standing.map(|three| three[1].velocity[axis].abs() * own_hz).fold(0.0, f64::max)
    });
    reference
}

fn state_of(log: &Log, at: usize) -> State {
    let Row { time, position, velocity, spin, .. } = log.rows[at];
    State {
        time,
        position,
        velocity,
        spin: (!log.spin.is_empty()).then_some(spin),
        orientation: None,
        dimensions: 3,
    }
}

fn between_rows(log: &Log, time: f64) -> Expected {
    let (rows, at) = (&log.rows, row_before(log, time));
    let slope = |at: usize| {
        let span = rows[at + 1].time - rows[at].time;
        difference(rows[at + 1].position, rows[at].position).map(|moved| moved / span)
    };
    let [earlier, own, later] = [at.saturating_sub(1), at, (at + 1).min(rows.len() - 2)].map(slope);
    let (since, until) = (time - rows[at].time, rows[at + 1].time - time);
    let position = if since.abs() < SAME_TIME {
        rows[at].position
    } else {
        state_of(log, at).towards(&state_of(log, at + 1), time).position
    };
    // The median of three slopes leaves out a teleport.
    let velocity = from_fn(|axis| {
        let (a, b) = (earlier[axis], later[axis]);
        own[axis].max(a.min(b)).min(a.max(b))
    });
    // Between two rows the path may bend, or turn a corner, by as much as it does beside them.
    let bend = log.position.distance(earlier, later);
    let slack = log.position.print_error(position)
        + bend * (since * until / (since + until)).abs()
        + log.time_error * log.position.distance(own, [0.0; 3]);
    Expected {
        state: State { time, position, velocity, spin: None, orientation: None, dimensions: 3 },
        slack: if slack.is_finite() { slack } else { 0.0 },
    }
}
