//! What a column without a name holds, told from its numbers: a clock rises, and a velocity is the
//! rate at which a position changes.

use crate::vector::AXIS_NAMES;

fn differences(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

pub fn changes(values: &[f64]) -> bool {
    differences(values).any(|change| change != 0.0)
}

pub fn counts(values: &[f64]) -> bool {
    values.len() > 2 && values[0].fract() == 0.0 && differences(values).all(|change| change == 1.0)
}

/// The share of its changes that are upwards; NaN if there are none.
pub fn rising_share(values: &[f64]) -> f64 {
    let count = |test: fn(&f64) -> bool| differences(values).filter(test).count() as f64;
    count(|change| *change > 0.0) / count(|change| *change != 0.0)
}

/// Whether it changes by the same amount at every row, to a tenth.
pub fn is_even(values: &[f64]) -> bool {
    let mean = differences(values).sum::<f64>() / (values.len() as f64 - 1.0);
    differences(values).all(|change| (change - mean).abs() < 0.1 * mean.abs())
}

/// Whether, over pairs of columns, the second is in proportion to the first's change.
pub fn is_rate<'a>(pairs: impl Iterator<Item = (&'a [f64], &'a [f64])>) -> bool {
    let (mut product, mut moves, mut rates) = (0.0, 0.0, 0.0);
    for (change, rate) in pairs.flat_map(|(of, rate)| differences(of).zip(rate.iter().skip(1))) {
        (product, moves, rates) =
            (product + change * rate, moves + change * change, rates + rate * rate);
    }
    product > 0.9 * (moves * rates).sqrt()
}

/// Names for columns in the order that nearly everyone prints: time, position, velocity. `axes` is
/// the scenario's count, and `has_clock` says that the time is elsewhere.
pub fn name(columns: &[&[f64]], axes: Option<usize>, has_clock: bool) -> Option<Vec<String>> {
    let first = columns.first()?;
    // Rows in reverse order, or of several runs, still have a clock: its reader will say so.
    let is_clock = first.len() < 3 || rising_share(first) > 0.7 || is_even(first);
    let lead = usize::from(is_clock && !has_clock);
    let motion = &columns[lead..];
    let has_rates = |&count: &usize| {
        let rates = motion.iter().skip(count).take(count).copied();
        motion.len() >= 2 * count && is_rate(motion.iter().copied().zip(rates))
    };
    let (count, has_velocity) = match (motion.len(), axes) {
        (2, None) if has_rates(&1) => (1, true),
        (count @ 1..=3, _) if axes.is_none_or(|axes| axes == count) => (count, false),
        (2, Some(1)) => (1, true),
        (4, Some(2 | 3) | None) => (2, true),
        (6, _) => (3, true),
        _ => ([3, 2, 1].into_iter().find(has_rates)?, true),
    };
    Some(names(columns.len(), lead == 1, count, has_velocity))
}

/// `width` names, with `_` for the columns that are left over.
pub fn names(width: usize, has_time: bool, axes: usize, has_velocity: bool) -> Vec<String> {
    let position = AXIS_NAMES[..axes].iter().map(|&axis| axis.to_owned());
    let velocity =
        AXIS_NAMES[..axes].iter().filter(|_| has_velocity).map(|axis| format!("v{axis}"));
    let names = has_time.then(|| "t".to_owned()).into_iter().chain(position).chain(velocity);
    names.chain(std::iter::repeat("_".to_owned())).take(width).collect()
}
