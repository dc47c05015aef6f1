//! What a column without a name holds, told from its numbers: a clock rises, and a velocity is the
//! rate at which a position changes.

use std::cmp::Reverse;

use truearc_model::vector::AXIS_NAMES;

use super::counter::{self, FRAME_SECONDS, Likeness};
use super::options::Hints;
use super::series::{changes, counts, differences, is_even, is_rate, mean_step, rising_share};

/// What a first column counts, if it is a clock: `t`, or `dt` for the lengths of frames.
fn clock(values: &[f64]) -> Option<&'static str> {
    // Rows in reverse order, or of several runs, still have a clock: its reader will say so.
    let is_time = values.len() < 3 || rising_share(values) > 0.7 || is_even(values);
    let is_step = values.iter().skip(1).all(|value| FRAME_SECONDS.contains(value));
    is_time.then_some("t").or(is_step.then_some("dt"))
}

/// Whether a list's first number is a clock, as in `[t, x, y]`, and not its x. The others must then
/// move as the scenario's axes do. Where one is still, or there is no scenario, the clock must also
/// keep the pace of the frames.
pub fn leads_with_time(list: &[Vec<f64>], hz: Option<f64>, hints: Option<&Hints>) -> bool {
    let (step, moves) = (mean_step(&list[0]), list[1..].iter().map(|values| changes(values)));
    let is_near = |pace: f64| [1.0, 1e3].iter().any(|unit| (pace / unit - 1.0).abs() < 0.05);
    let hz = hz.or(hints.map(|hints| hints.hz));
    let keeps_pace = hz.is_some_and(|hz| is_near(step * hz) || counts(&list[0]));
    let suits = |hints: &Hints| {
        moves.clone().eq((0..hints.axes).map(|axis| hints.moves_along(axis)))
            && (keeps_pace || moves.clone().all(|it| it))
    };
    differences(&list[0]).all(|change| change > step / 4.0)
        && hints.map_or(keeps_pace && list.len() == 3 && changes(&list[2]), suits)
}

/// Names for columns in the order that nearly everyone prints: time, position, velocity. `has_clock`
/// says that a clock is elsewhere on the line.
pub fn name(columns: &[Vec<f64>], hints: Option<&Hints>, has_clock: bool) -> Option<Vec<String>> {
    let axes = hints.map(|hints| hints.axes);
    let plainly = || name_with_one_clock(columns, axes, has_clock);
    let Some((clocks, likeness)) = clocks(columns, has_clock) else { return plainly() };
    let motion = columns.iter().zip(&clocks).filter(|(_, clock)| clock.is_none());
    let motion: Vec<Vec<f64>> = motion.map(|(values, _)| values.clone()).collect();

    // A steady x is much like a clock, so the other columns must be the better fit for the motion.
    let has_velocity = |motion: &[Vec<f64>]| {
        let count = motion.len() / 2;
        motion.len() == 2 * count
            && (matches!(count, 2 | 3) || axes == Some(count))
            && has_rates(motion, count)
    };
    let x = usize::from(!has_clock);
    let is_x = clocks[x].is_some()
        && (has_velocity(&columns[x..]) || hints.is_some_and(|it| is_steady_x(&columns[x], it)));
    let is_position = match axes {
        Some(axes) => motion.len() == axes,
        // A last column that is still may be the unused z of `frame, x, y, z`.
        None => {
            likeness >= Likeness::Strong
                && (2..=3).contains(&motion.len())
                && changes(&motion[motion.len() - 1])
        }
    };
    let ignores_time = axes.is_some() && likeness == Likeness::Plain && clocks[0] != Some("t");
    if is_x || !(is_position || has_velocity(&motion) || ignores_time) {
        return plainly();
    }
    let mut motion = name_with_one_clock(&motion, axes, true)?.into_iter();
    clocks.into_iter().map(|clock| clock.map(str::to_owned).or_else(|| motion.next())).collect()
}

/// Whether a column starts and moves as the scenario's x does, to a factor of two.
fn is_steady_x(values: &[f64], hints: &Hints) -> bool {
    let step = mean_step(values);
    (0.5..2.0).contains(&(step * hints.hz / hints.velocity[0]))
        && (values[0] - hints.position[0]).abs() < 2.0 * step
}

/// Which columns could be clocks, if a row has more than one, and how surely one is a time.
fn clocks(columns: &[Vec<f64>], has_clock: bool) -> Option<(Vec<Option<&'static str>>, Likeness)> {
    let mut names = vec![None; columns.len()];
    let leading = columns.first().and_then(|it| counter::frames_a_row(it)).map(|rise| (0, rise));
    let by_ones = columns.iter().position(|it| counts(it)).map(|at| (at, 1.0));
    let count = by_ones.or(leading.filter(|_| !has_clock));
    let frames_a_row = count.map(|it| it.1).or(has_clock.then_some(1.0))?;
    count.iter().for_each(|it| names[it.0] = Some("frame"));
    let free = (0..columns.len()).filter(|&at| names[at].is_none());
    let times = free.filter_map(|at| Some((counter::as_time(&columns[at], frames_a_row)?, at)));
    let time = times.filter(|it| it.0 > Likeness::Faint).min_by_key(|it| (Reverse(it.0), it.1));
    time.iter().for_each(|it| names[it.1] = Some("t"));
    // After the motion, a constant is as likely to be a radius or a mass.
    let first_free = names.iter().position(Option::is_none)?;
    if counter::are_steps(&columns[first_free]) {
        names[first_free] = Some("dt");
    }
    let found = names.iter().flatten().count() + usize::from(has_clock);
    (found > 1).then(|| (names, time.map_or(Likeness::Strong, |it| it.0)))
}

/// Whether the first `count` columns are followed by their rates.
fn has_rates(motion: &[Vec<f64>], count: usize) -> bool {
    motion.len() >= 2 * count && is_rate(motion.iter().zip(&motion[count..2 * count]))
}

fn name_with_one_clock(
    columns: &[Vec<f64>],
    axes: Option<usize>,
    has_clock: bool,
) -> Option<Vec<String>> {
    let lead = clock(columns.first()?)
        .filter(|it| !has_clock && (*it == "t" || columns.len() > axes.unwrap_or(1)));
    let motion = &columns[lead.iter().len()..];
    let has_rates = |&count: &usize| has_rates(motion, count);
    let (count, vectors) = match (motion.len(), axes) {
        (2, None) if has_rates(&1) => (1, 2),
        (count @ 1..=3, _) if axes.is_none_or(|axes| axes == count) => (count, 1),
        (2, Some(1)) => (1, 2),
        (4, Some(2 | 3) | None) => (2, 2),
        (6, _) => (3, 2),
        // Any y far from zero is roughly in proportion to the steps of a steady x.
        (_, Some(2 | 3)) => ([3, 2].into_iter().find(has_rates)?, 2),
        _ => ([3, 2, 1].into_iter().find(has_rates)?, 2),
    };
    Some(names(columns.len(), lead, count, vectors))
}

/// The names to suggest where the numbers settle none.
pub fn usual_names(columns: &[Vec<f64>], axes: Option<usize>) -> Vec<String> {
    let axes = axes.unwrap_or(2);
    if let Some((clocks, Likeness::Plain)) = clocks(columns, false) {
        // Where an axis is missing, it is seldom the height.
        let left = clocks.iter().filter(|clock| clock.is_none()).count();
        let mut motion = AXIS_NAMES[axes.saturating_sub(left)..axes].iter().copied();
        let name = |clock: Option<&str>| clock.or_else(|| motion.next()).unwrap_or("_").to_owned();
        return clocks.into_iter().map(name).collect();
    }
    names(
        columns.len(),
        columns.first().and_then(|it| clock(it)).filter(|_| columns.len() > axes),
        axes,
        1,
    )
}

/// `width` names, with `_` for the columns that are left over.
fn names(width: usize, clock: Option<&str>, axes: usize, vectors: usize) -> Vec<String> {
    let vector = |prefix| AXIS_NAMES[..axes].iter().map(move |axis| format!("{prefix}{axis}"));
    let motion = ["", "v"].into_iter().take(vectors).flat_map(vector);
    let names = clock.map(str::to_owned).into_iter().chain(motion);
    names.chain(std::iter::repeat("_".to_owned())).take(width).collect()
}
