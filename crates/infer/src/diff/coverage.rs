//! What logs that agree could not show, and when that is too much to call it a pass.

use std::borrow::Cow;

use truearc_log::{Columns, Log, Row};
use truearc_measure::judge::{WHOLE_RUN, least_visible_at};
use truearc_message::digits::brief;
use truearc_model::vector::AXIS_NAMES;

use super::pair::are_distinct;

/// A move is not in the common part if it is this many times as fast as any there.
const FASTER: f64 = 2.0;
/// Speeds are measured over this long, in seconds, so that a last digit or one odd frame is no move.
const SPAN: f64 = 0.1;

/// The logs on the clock of the one with the shortest wait. A longer wait starts before time 0.
pub(super) fn aligned<'a>(logs: &'a [Log], delays: &[f64]) -> Cow<'a, [Log]> {
    let (mut logs, least) = (Cow::Borrowed(logs), delays.iter().copied().fold(0.0, f64::min));
    for (at, delay) in delays.iter().map(|it| it - least).enumerate().filter(|it| it.1 != 0.0) {
        logs.to_mut()[at].rows.iter_mut().for_each(|row| row.time -= delay);
    }
    logs
}

/// The first and the last time that every log covers.
fn common_part(logs: &[Log]) -> [f64; 2] {
    let first = logs.iter().map(|log| log.rows[0].time).fold(f64::MIN, f64::max);
    [first, logs.iter().map(Log::end).fold(f64::MAX, f64::min)]
}

/// Why logs in which nothing failed show no pass, if they do not.
pub(super) fn doubt(logs: &[Log], rates: &[f64]) -> Option<String> {
    let [slowest, fastest] =
        [f64::min, f64::max].map(|of| rates.iter().copied().fold(f64::NAN, of));
    if !are_distinct([slowest, fastest]) {
        return Some(format!(
            "every log is at {} Hz, so they say nothing of the frame rate; log one at another rate",
            brief(slowest)
        ));
    }
    let [from, to] = common_part(logs);
    for (number, log) in (1..).zip(logs) {
        if let Some((axis, time)) = move_outside(log, [from, to]) {
            return Some(format!(
                "log {number} has a move along {} at t = {} s, and the others cover only t = {} to {}; log the same moves in each",
                AXIS_NAMES[axis],
                brief(time),
                brief(from),
                brief(to)
            ));
        }
    }
    let is_shared = |axis: &usize| logs.iter().all(|log| log.position.present[*axis]);
    let moves = |log: &Log| {
        let shifts =
            |axis: usize| log.rows.iter().any(|it| it.position[axis] != log.rows[0].position[axis]);
        (0..3).filter(is_shared).any(shifts)
    };
    (!logs.iter().any(moves))
        .then(|| "the body never moves along an axis that every log has; log a move".into())
}

/// The axis and the time of a move that a log has only outside the common part. That is one far faster
/// than any inside it; or, if much of the log is outside, any that starts there.
fn move_outside(log: &Log, [from, to]: [f64; 2]) -> Option<(usize, f64)> {
    let rows = &log.rows;
    let duration = log.end() - rows[0].time;
    let stride = ((SPAN * rows.len() as f64 / duration) as usize).clamp(1, rows.len() - 1);
    let spans = || rows.windows(stride + 1).map(move |span| [&span[0], &span[stride]]);
    let speed =
        |[a, b]: [&Row; 2]| log.position.distance(a.position, b.position) / (b.time - a.time);
    let wobble = least_visible_at(spans().map(speed).fold(0.0, f64::max));
    // A row or two of difference is only where the frames fall.
    let slack = SPAN / 2.0;
    let is_inside = |[a, b]: &[&Row; 2]| a.time >= from - slack && b.time <= to + slack;
    let is_much_outside = to - from < WHOLE_RUN * duration;

    let mut directions = log.position.axes().flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
    directions.find_map(|(axis, sign)| {
        let moved = |[a, b]: [&Row; 2]| sign * (b.position[axis] - a.position[axis]);
        let inside = spans().filter(is_inside).map(moved).fold(0.0, f64::max);
        // A body that scrolls through a longer wait has made no further move.
        let mut was_moving = rows[0].time < 0.0;
        let found = spans().find(|&span| {
            let least = wobble + 2.0 * log.position.print_error(span[1].position);
            let has_started = !was_moving && moved(span) > least;
            was_moving = moved(span) > if was_moving { 0.0 } else { least };
            let starts_outside = span[0].time > to - slack || span[1].time < from - slack;
            !is_inside(&span)
                && (moved(span) > FASTER * inside + least
                    || is_much_outside && has_started && starts_outside)
        });
        found.map(|[_, end]| (axis, end.time))
    })
}

/// The quantities and the stretches of time that some log has, and another lacks.
pub(super) fn not_judged(logs: &[Log], lowest_rate: f64) -> Vec<String> {
    type Part = fn(&Log) -> &Columns;
    let quantities: [(&str, Part); 3] =
        [("", |log| &log.position), ("v", |log| &log.velocity), ("spin_", |log| &log.spin)];
    let mut parts = Vec::new();
    for (prefix, part) in quantities {
        let count = |axis: usize| logs.iter().filter(|log| part(log).present[axis]).count();
        let lacking = (0..3).filter(|&axis| (1..logs.len()).contains(&count(axis)));
        parts.extend(lacking.map(|axis| format!("{prefix}{}", AXIS_NAMES[axis])));
    }
    let [from, to] = common_part(logs);
    let first = logs.iter().map(|log| log.rows[0].time).fold(f64::MAX, f64::min);
    let last = logs.iter().map(Log::end).fold(f64::MIN, f64::max);
    let ends = [[first, from], [to, last]].into_iter();
    // A wait in which the body only stands is no loss.
    let moves = |log: &Log, [start, end]: [f64; 2]| {
        let rows = &log.rows[log.rows.partition_point(|it| it.time < start)
            ..log.rows.partition_point(|it| it.time <= end)];
        rows.iter().any(|it| it.position != rows[0].position)
    };
    let ends = ends.filter(|&span| {
        span[1] - span[0] > SPAN.max(2.0 / lowest_rate) && logs.iter().any(|log| moves(log, span))
    });
    parts.extend(ends.map(|[start, end]| match start < 0.0 {
        true => format!("the first {} s of the log that starts earliest", brief(end - start)),
        false => format!("t = {} to {}", brief(start), brief(end)),
    }));
    parts
}

/// How far a log gets on each axis.
pub(super) fn extents(log: &Log) -> [f64; 3] {
    [0, 1, 2].map(|axis| {
        let values = log.finite_rows().iter().map(|row| row.position[axis]);
        (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)).max(0.0)
    })
}
