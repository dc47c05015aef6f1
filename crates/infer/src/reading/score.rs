//! The description length of a log's rows.
//!
//! A number that a model predicts to within `miss`, where without the model it is known to within
//! `spread`, takes `log2(spread / miss)` fewer bits to state.

use truearc_log::{Columns, Log, Row};
use truearc_model::vector::difference;
use truearc_oracle::Scenario;

/// Neighbouring rows miss a model in the same way, so a whole log counts as only so many.
const INDEPENDENT_ROWS: f64 = 8.0;
/// A model is dropped where it costs more than this many bits: a loop that ignores its clock, or a
/// wrong velocity, is a finding and no reason to read the log another way.
const CLOCK_IGNORED: f64 = 2.0;
const VELOCITY_WRONG: f64 = 4.0;
const START_WRONG: f64 = 3.0;
/// The most that a model can save. A steady x explains uneven frames as well as the clock does, and
/// a first-order rule is no nearer than 1/32 to the exact move.
const CLOCK_SAVING: f64 = 6.0;
const VELOCITY_SAVING: f64 = 24.0;
const MOVE_SAVING: f64 = 5.0;
/// A first row may match by chance, since a clock and a coordinate both tend to start at 0.
const START_SAVING: f64 = 4.0;
/// What a velocity saves by being per second, to within a share of `PER_SECOND`.
const UNIT_SAVING: f64 = 3.0;
const PER_SECOND: f64 = 0.1;
/// The bit that says of each row whether it is near the exact path.
const FLAG: f64 = 1.0;
/// An `f32` loop blurs a number by this share, whatever digits it prints.
const BLUR: f64 = 1e-6;
/// A log is mostly about as long as its scenario. Each doubling or halving after the first costs this
/// many bits, up to the most.
const SPAN_BITS: f64 = 2.0;
const MOST_SPAN_BITS: f64 = 10.0;
/// The exact motion is not solved past this many durations.
const HORIZON: f64 = 10.0;

/// The bits that the rows take, less those that the same numbers take as unrelated columns. So
/// readings that use different columns can be compared. The rows' times need not rise.
pub fn description_length(log: &Log, scenario: Option<&Scenario>) -> f64 {
    let rows = log.finite_rows();
    let given = scenario.map_or(0.0, |it| given_scenario(log, rows, it));
    [given_clock(log, rows), given_moves(log, rows), given]
        .into_iter()
        .filter(|it| it.is_finite())
        .sum()
}

/// The bits that a miss takes, less those of the spread. Neither counts below `floor`.
fn bits(miss: f64, spread: f64, floor: f64) -> f64 {
    let floor = floor.max(f64::MIN_POSITIVE);
    libm::log2(miss.abs() + floor) - libm::log2(spread.abs() + floor)
}

fn floor(columns: &Columns, values: impl Iterator<Item = f64>) -> f64 {
    let largest = values.map(f64::abs).fold(0.0, f64::max);
    columns.precision.error(largest) + BLUR * largest
}

/// The position as a parabola through the three rows before: in time, against one in rows.
fn given_clock(log: &Log, rows: &[Row]) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0);
    for axis in log.position.axes() {
        let floor = floor(&log.position, rows.iter().map(|row| row.position[axis]));
        for four in rows.windows(4).filter(|it| it.is_sorted_by(|a, b| a.time < b.time)) {
            let [x, t] = [|it: &Row, axis: usize| it.position[axis], |it: &Row, _| it.time]
                .map(|of| [0, 1, 2, 3].map(|at| of(&four[at], axis)));
            let weight = |i: usize, j: usize, k: usize| {
                (t[3] - t[j]) * (t[3] - t[k]) / ((t[i] - t[j]) * (t[i] - t[k]))
            };
            let in_time = x[0] * weight(0, 1, 2) + x[1] * weight(1, 0, 2) + x[2] * weight(2, 0, 1);
            let in_rows = x[0] - 3.0 * x[1] + 3.0 * x[2];
            if x[3] != x[2] {
                (sum, count) = (sum + bits(x[3] - in_time, x[3] - in_rows, floor), count + 1.0);
            }
        }
    }
    (INDEPENDENT_ROWS * sum / f64::max(count, INDEPENDENT_ROWS)).clamp(-CLOCK_SAVING, CLOCK_IGNORED)
}

/// The velocity as a multiple of the position's rate of change, against a constant.
fn given_moves(log: &Log, rows: &[Row]) -> f64 {
    let (mut pairs, mut spread, mut least) = (Vec::new(), 0.0, 0.0);
    for axis in log.velocity.within(&log.position).axes() {
        let steps = || rows.windows(2).filter(|pair| pair[0].time < pair[1].time);
        let mean = steps().map(|pair| pair[1].velocity[axis]).sum::<f64>() / steps().count() as f64;
        least += floor(&log.velocity, rows.iter().map(|row| row.velocity[axis]));
        for pair in steps() {
            let [a, b] = [&pair[0], &pair[1]];
            pairs.push((
                (b.position[axis] - a.position[axis]) / (b.time - a.time),
                b.velocity[axis],
            ));
            spread += (b.velocity[axis] - mean).abs();
        }
    }
    let dot = |of: fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>();
    let factor = dot(|(rate, velocity)| rate * velocity) / dot(|(rate, _)| rate * rate);
    let miss: f64 = pairs.iter().map(|(rate, velocity)| (velocity - factor * rate).abs()).sum();
    let unit = if (factor - 1.0).abs() < PER_SECOND { UNIT_SAVING } else { 0.0 };
    let fit = INDEPENDENT_ROWS * bits(miss, spread, least * pairs.len() as f64);
    if !factor.is_finite() {
        // There is no velocity, or no move.
        0.0
    } else if factor > 0.0 {
        fit.clamp(-VELOCITY_SAVING, VELOCITY_WRONG) - unit
    } else {
        VELOCITY_WRONG
    }
}

/// The first row as the exact state, and the moves since as the exact ones. Rows 1, 2, 4 and so on
/// stand for the rest: a loop with a bug is still near the exact path at first. A miss is a distance,
/// so one axis that fits does not make up for another.
fn given_scenario(log: &Log, rows: &[Row], scenario: &Scenario) -> f64 {
    let (Some(first), duration) = (rows.first(), scenario.duration()) else { return 0.0 };
    let doublings = libm::log2((rows[rows.len() - 1].time - first.time) / duration).abs();
    let mut sum = (SPAN_BITS * (doublings - 1.0).max(0.0)).min(MOST_SPAN_BITS);
    let end = (duration + first.time).min(HORIZON * duration);
    let exact = |row: &Row| {
        let state = (0.0..=end).contains(&row.time).then(|| scenario.state_at(row.time))?.ok()?;
        Some([state.position, state.velocity])
    };
    let Some(start) = exact(first) else { return sum + START_WRONG };
    let later = std::iter::successors(Some(1), |row| Some(2 * row)).map_while(|row| rows.get(row));
    let later: Vec<_> = later.filter_map(|row| Some((row.motion(), exact(row)?))).collect();
    for (part, columns) in [log.position, log.velocity].iter().enumerate() {
        let (own, start) = (first.motion()[part], start[part]);
        let floor = columns.print_error(own) + BLUR * columns.distance(own, [0.0; 3]);
        let frames = |next: &Row| ((next.time - first.time) * scenario.hz()).max(1.0);
        let step =
            rows.get(1).map_or(0.0, |it| columns.distance(it.motion()[part], own) / frames(it));
        let miss = (columns.distance(own, start) - floor).max(0.0);
        if !columns.is_empty() {
            sum += bits(miss, step + floor, 0.0).clamp(-START_SAVING, START_WRONG);
        }
        // A velocity beside a position may be per frame, so it only helps to place the first row.
        for (logged, exact) in later.iter().filter(|_| part == 0 || log.position.is_empty()) {
            let moved = difference(logged[part], own);
            let miss = columns.distance(moved, difference(exact[part], start));
            let axes = columns.axes().filter(|&axis| moved[axis] != 0.0).count() as f64;
            let each = FLAG + bits(miss, columns.distance(moved, [0.0; 3]), floor);
            sum += axes * each.clamp(-MOVE_SAVING, 0.0);
        }
    }
    sum
}
